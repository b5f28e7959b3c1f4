// Running clocks. Each `data-left` has the milliseconds that were left when the page was made.

import { main, onShown } from "./view.js";

const FIGURE = /\d+:\d\d\.\d/;

let shownAt;
onShown(() => (shownAt = performance.now()));

setInterval(() => {
  for (const clock of main.querySelectorAll("[data-left]")) {
    const tenths = Math.max(0, Math.floor((clock.dataset.left - performance.now() + shownAt) / 100));
    const seconds = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
    const text = [...clock.childNodes].find((node) => FIGURE.test(node.nodeValue));
    if (text) text.data = text.data.replace(FIGURE, `${Math.floor(tenths / 600)}:${seconds}`);
  }
}, 100);
