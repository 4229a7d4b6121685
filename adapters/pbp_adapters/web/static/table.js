// Keeps a game's page live. Every form on it also works without this.
"use strict";

const page = document.body;
const scroller = document.getElementById("scroll");
const composer = document.getElementById("text");
const title = document.querySelector(".bar h1")?.textContent;
const drawnFrom = new WeakMap();
let toastTimer;

function toast(text, seconds) {
  const line = document.getElementById("toast");
  line.textContent = text;
  clearTimeout(toastTimer);
  if (seconds) toastTimer = setTimeout(() => (line.textContent = ""), seconds * 1000);
}

function showPanel(name) {
  page.dataset.showing = name;
  for (const tab of document.querySelectorAll("[data-tab]")) {
    tab.setAttribute("aria-pressed", tab.dataset.tab === name);
  }
  if (name === "story") scroller.scrollTop = scroller.scrollHeight;
}

function adopt(element) {
  drawnFrom.set(element, element.outerHTML);
  for (const time of element.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    const today = moment.toDateString() === new Date().toDateString();
    const style = { timeStyle: "short", ...(today ? {} : { dateStyle: "medium" }) };
    time.textContent = moment.toLocaleString(document.documentElement.lang, style);
  }
  return element;
}

// Only what differs is replaced, so that a screen reader hears only what is new.
function reconcile(old, fresh) {
  Object.assign(old.dataset, fresh.dataset);
  const wanted = [...fresh.children];
  const ids = new Set(wanted.map((child) => child.id));
  for (const child of [...old.children]) if (!ids.has(child.id)) child.remove();
  let previous = null;
  for (const child of wanted) {
    let current = document.getElementById(child.id);
    if (!current) {
      current = adopt(child);
      previous ? previous.after(current) : old.prepend(current);
    } else if (drawnFrom.get(current) !== child.outerHTML) {
      const controls = (element) => [...element.querySelectorAll("button")];
      const focused = controls(current).indexOf(document.activeElement);
      const open = current.open;
      current.replaceWith(adopt(child));
      if (open) child.open = true;
      controls(child)[focused]?.focus({ preventScroll: true });
      current = child;
    }
    previous = current;
  }
}

function countOwed() {
  const owed = Number(document.getElementById("now")?.dataset.owed);
  document.title = owed ? `(${owed}) ${title}` : title;
}

// Points at what is waiting for them, while it is below the screen.
function point() {
  const [jump, owed] = ["jump", "owed"].map((id) => document.getElementById(id));
  if (jump && owed) jump.hidden = owed.offsetTop + 20 < scroller.scrollTop + scroller.clientHeight;
}

function update(html) {
  const log = document.getElementById("log");
  const told = new Set([...log.children].map((child) => child.id));
  const seenTo = scroller.scrollTop + scroller.clientHeight + 120;
  const atTheEnd = seenTo > scroller.scrollHeight;
  const caughtUp = seenTo > log.offsetTop + log.offsetHeight;
  const asked = document.querySelector("[data-focus]");
  const hadFocus = scroller.contains(document.activeElement);
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const part of fresh.querySelectorAll("[data-live]")) {
    reconcile(document.getElementById(part.id), part);
  }
  countOwed();
  // The cards below the story can be taller than the screen, and must not hide what is new.
  const news = [...log.querySelectorAll("article")].filter((one) => !told.has(one.id));
  const first = caughtUp ? news[0] : news.find((one) => one.matches(".reply.private, .mine"));
  if (first) scroller.scrollTop = first.offsetTop - 8;
  else if (atTheEnd) scroller.scrollTop = scroller.scrollHeight;
  point();
  const question = document.querySelector("[data-focus]");
  if (question && question !== asked) question.focus();
  else if (hadFocus && document.activeElement === page) scroller.focus({ preventScroll: true });
}

function listen(address) {
  const source = new EventSource(address);
  source.onopen = () => document.getElementById("toast").textContent === page.dataset.offline && toast("");
  source.onmessage = (event) => update(JSON.parse(event.data));
  source.addEventListener("closed", () => location.reload());
  source.onerror = () => {
    toast(page.dataset.offline);
    // A browser gives up by itself after an error page, such as a proxy's.
    if (source.readyState === EventSource.CLOSED) setTimeout(() => listen(address), 5000);
  };
}

// A retry keeps its nonce, so that what did get through is not done twice.
async function submit(event) {
  const form = event.target;
  if (!form.matches("[data-quick]")) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const data = new FormData(form, event.submitter);
  const attempt = `${data.get("text")}${data.get("data")}`;
  if (form.attempt !== attempt) form.nonceValue = crypto.getRandomValues(new Uint32Array(3)).join("-");
  form.attempt = attempt;
  data.set("nonce", form.nonceValue);
  form.ariaBusy = "true";
  try {
    const options = { method: "POST", body: data, headers: { Accept: "application/json" } };
    const response = await fetch(form.getAttribute("action"), options);
    const answer = await response.json();
    form.attempt = null;
    // A receipt lists what the story is about to show, so its first line is enough.
    const said = answer.text.startsWith("✓") ? answer.text.split("\n")[0] : answer.text;
    if (said) toast(said, answer.refused ? 8 : 3);
    if (!response.ok) return;
    const typedSince = form.id === "composer" && composer.value !== data.get("text");
    if (!typedSince && !answer.refused) form.reset();
    if (form.id === "composer") saveDraft();
    if (!form.matches(".choices") && page.dataset.showing !== "story") showPanel("story");
  } catch {
    toast(page.dataset.failed, 8);
  } finally {
    form.ariaBusy = "false";
  }
}

const draftKey = `draft:${location.pathname}${location.search}`;

function saveDraft() {
  composer.value ? sessionStorage.setItem(draftKey, composer.value) : sessionStorage.removeItem(draftKey);
}

document.addEventListener("submit", submit);
document.addEventListener("click", async ({ target }) => {
  if (target.dataset.tab) showPanel(target.dataset.tab);
  if (target.dataset.copy) {
    const field = document.getElementById(target.dataset.copy);
    field.select();
    await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
    toast(page.dataset.copied, 3);
  }
});

if (scroller) {
  page.classList.add("scripted");
  for (const child of document.querySelectorAll("[data-live] > *")) adopt(child);
  showPanel("story");
  countOwed();
  scroller.addEventListener("scroll", point);
  const address = document.querySelector("[data-events]")?.dataset.events;
  if (address) listen(address);
}
if (composer) {
  composer.value ||= sessionStorage.getItem(draftKey) ?? "";
  composer.addEventListener("input", saveDraft);
  composer.addEventListener("keydown", (event) => {
    const sends = event.ctrlKey || event.metaKey || (composer.value.startsWith("/") && !event.shiftKey);
    if (event.key === "Enter" && sends && !event.isComposing) {
      event.preventDefault();
      composer.form.requestSubmit();
    }
  });
}
