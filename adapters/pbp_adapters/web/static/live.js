// Redraws the parts of a game's page that change, from the server's stream of them.
import { following, scroller } from "./place.js";
import { line, toast } from "./toast.js";

const page = document.body;
const title = document.querySelector(".bar h1")?.textContent;
const drawnFrom = new WeakMap();

export function adopt(element) {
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

function update(html) {
  const asked = document.querySelector("[data-focus]");
  const hadFocus = scroller.contains(document.activeElement);
  const fresh = new DOMParser().parseFromString(html, "text/html");
  following(() => {
    for (const part of fresh.querySelectorAll("[data-live]")) {
      reconcile(document.getElementById(part.id), part);
    }
  });
  const owed = Number(document.getElementById("now").dataset.owed);
  document.title = owed ? `(${owed}) ${title}` : title;
  const question = document.querySelector("[data-focus]");
  if (question && question !== asked) question.focus();
  else if (hadFocus && document.activeElement === page) scroller.focus({ preventScroll: true });
}

export function listen(address) {
  const source = new EventSource(address);
  source.onopen = () => line.textContent === page.dataset.offline && toast("");
  source.onmessage = (event) => update(JSON.parse(event.data));
  source.addEventListener("closed", () => location.reload());
  source.onerror = () => {
    toast(page.dataset.offline);
    // A browser gives up by itself after an error page, such as a proxy's.
    if (source.readyState === EventSource.CLOSED) setTimeout(() => listen(address), 5000);
  };
}
