// Running clocks. Each `data-left` has the milliseconds that were left when the page was made.

import { main, onShown } from "./view.js";

const FIGURE = /(\d+ d )?\d+:\d\d[.:]\d+/;

let shownAt;
onShown(() => (shownAt = performance.now()));

// The time as the server writes it: 9:58.7, 1:59:58 or 2 d 23:59:58.
function figure(ms) {
  const count = (unit, wrap) => Math.floor(ms / unit) % wrap;
  const padded = (number) => String(number).padStart(2, "0");
  const [days, hours, minutes] = [count(86_400_000, Infinity), count(3_600_000, 24), count(60_000, 60)];
  const seconds = padded(count(1000, 60));
  if (!days && !hours) return `${minutes}:${seconds}.${count(100, 10)}`;
  return `${days ? `${days} d ` : ""}${hours}:${padded(minutes)}:${seconds}`;
}

setInterval(() => {
  for (const clock of main.querySelectorAll("[data-left]")) {
    const left = Math.max(0, clock.dataset.left - performance.now() + shownAt);
    const text = [...clock.childNodes].find((node) => FIGURE.test(node.nodeValue));
    if (text) text.data = text.data.replace(FIGURE, figure(left));
  }
}, 100);
