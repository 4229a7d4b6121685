// A line at the top of the page. With no seconds, it stays until it is replaced.
export const line = document.getElementById("toast");
let timer;

export function toast(text, seconds) {
  line.textContent = text;
  clearTimeout(timer);
  if (seconds) timer = setTimeout(() => (line.textContent = ""), seconds * 1000);
}
