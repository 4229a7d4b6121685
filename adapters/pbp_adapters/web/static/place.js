// Keeps the reader's place: what this browser has read, and where the story is scrolled to.
export const scroller = document.getElementById("scroll");

const asked = new URLSearchParams(location.search);
export const home = location.pathname + (asked.has("seat") ? `?seat=${asked.get("seat")}` : "");
const key = `read:${home}`;
const live = document.getElementById("now") !== null;
const NEARLY = 120;
let expecting = false;
let patience;
let leaving = false;

const entries = () => [...document.querySelectorAll("#log > article[id^=e]")];
const number = (entry) => Number(entry.id.slice(1));
const bottom = () => scroller.scrollTop + scroller.clientHeight;
const isAtTheEnd = (within) => bottom() + within > scroller.scrollHeight;
const isInSight = (part) => part.offsetTop >= scroller.scrollTop && part.offsetTop + part.offsetHeight <= bottom();
const watching = () => !leaving && !document.hidden && scroller.clientHeight > 0;
const lastRead = () => Number(localStorage.getItem(key) ?? Infinity);
const goTo = (part) => (scroller.scrollTop = part.offsetTop - (part.dataset.unread ? 40 : 8));
const goToTheEnd = () => (scroller.scrollTop = scroller.scrollHeight);

// Notes how far they have read, and points at what is below the screen.
function look() {
  if (!watching()) return;
  const seen = entries().findLast((entry) => entry.offsetTop + NEARLY / 4 < bottom());
  const reached = seen ? number(seen) : 0;
  if (lastRead() === Infinity || reached > lastRead()) localStorage.setItem(key, reached);
  const [jump, owed] = ["#jump", ".owed .choices"].map((one) => document.querySelector(one));
  const far = owed ?? entries().at(-1);
  if (live) jump.hidden = !far || far.offsetTop + 30 < bottom() || isAtTheEnd(2);
}

function markUnread(entry) {
  delete document.querySelector("article[data-unread]")?.dataset.unread;
  entry.dataset.unread = scroller.dataset.unread;
}

// Goes to the first thing that someone else has added since they last read, if there is one.
function goToUnread() {
  const first = entries().find((entry) => number(entry) > lastRead() && !entry.matches(".mine"));
  if (!first) return false;
  const gap = document.getElementById("earlier") && first === entries()[0];
  if (gap && number(first) > lastRead() + 1) {
    leaving = true;
    location.replace(`${home}${home.includes("?") ? "&" : "?"}after=${lastRead()}`);
  }
  markUnread(first);
  goTo(first);
  return true;
}

export function comeBack() {
  if (!goToUnread()) goToTheEnd();
  look();
}

export function open() {
  // Entries are struck, and databases restored, so the story may end before what was read.
  const newest = Math.max(0, ...entries().map(number));
  if (live && lastRead() > newest) localStorage.setItem(key, newest);
  const next = asked.has("after") && entries().find((one) => number(one) > Number(asked.get("after")));
  if (next && Number(asked.get("after")) === lastRead()) markUnread(next);
  if (next) goTo(next);
  else if (live && location.hash !== "#end") comeBack();
  else goToTheEnd();
  look();
  if (live) history.replaceState(null, "", home);
  scroller.addEventListener("scroll", look);
  document.addEventListener("visibilitychange", () => {
    if (watching() && live) goToUnread();
    look();
  });
}

// What appears next is probably the answer to what they have just sent.
export function acted() {
  expecting = true;
  clearTimeout(patience);
  patience = setTimeout(() => (expecting = false), 3000);
}

// Runs a change to the page, and brings what is new into view unless they are reading above it.
export function following(change) {
  const log = document.getElementById("log");
  const parts = () => [...scroller.querySelectorAll("article, #now > section")];
  const known = new Set(parts().map((part) => part.id));
  const atTheEnd = isAtTheEnd(NEARLY);
  const caughtUp = bottom() + NEARLY > log.offsetTop + log.offsetHeight;
  const question = log.querySelector(".asking:last-child");
  const height = question && question.offsetTop - scroller.scrollTop;
  change();
  // The cards below the story can be taller than the screen, and must not hide what is new.
  const news = parts().filter((part) => !known.has(part.id));
  const told = news.find((part) => part.matches(caughtUp ? "article" : "article.mine"));
  // A menu moves on to its next question in place.
  const next = expecting && question && !question.isConnected && document.getElementById(question.id);
  const grown = next && !next.querySelector("[aria-pressed]") && !isInSight(next) && next;
  const answer = grown || news.find((part) => part.matches(".reply.private"));
  const theirs = answer || (expecting && news.length > 0);
  const first = answer || told || (theirs && news[0]);
  if (news.length) expecting = false;
  const answering = question?.isConnected && height > -NEARLY && height < scroller.clientHeight;
  if (answering && !theirs) scroller.scrollTop = question.offsetTop - height;
  else if (first) goTo(first);
  else if (atTheEnd && !next) goToTheEnd();
  look();
}
