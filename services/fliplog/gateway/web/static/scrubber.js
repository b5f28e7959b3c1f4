// Stepping through a match. The slider holds the move that was last asked for, which may be
// ahead of the page, so steps count from it and none is lost.

import { go, isNavigating, main, onShown } from "./view.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

const findSlider = () => main.querySelector("[type=range]");
let hasStepped = true;
let current = null;

function visit(url) {
  hasStepped = true;
  go(url);
}

function scrub(slider, steps = 0) {
  slider.value = Math.max(0, Math.min(slider.max, slider.valueAsNumber + steps));
  const query = new URLSearchParams(new FormData(slider.form));
  if (main.dataset.events && slider.value === slider.max) query.delete("at");
  visit(`${location.pathname}${query.size === 0 ? "" : `?${query}`}`);
}

main.addEventListener("click", (event) => {
  const [link, slider] = [event.target.closest("a[data-in-place]"), findSlider()];
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.step) return scrub(slider, Number(link.dataset.step));
  const url = new URL(link.getAttribute("href"), location.href);
  if (slider) slider.value = url.searchParams.get("at") ?? slider.max;
  visit(url.href);
});

main.addEventListener("input", ({ target }) => {
  if (target.type === "range") scrub(target);
});

document.addEventListener("keydown", (event) => {
  const [slider, steps] = [findSlider(), KEYS[event.key]];
  if (!slider || !steps || event.altKey || event.metaKey) return;
  if (event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  scrub(slider, steps);
});

// The list of events follows the move on show, unless the visitor has scrolled away from it.
function followInList() {
  const list = main.querySelector("[data-follow]");
  const step = list?.querySelector("[aria-current]");
  if (!step) return;
  const [top, bottom] = [list.scrollTop, list.scrollTop + list.clientHeight];
  const wasInSight = !current?.isConnected || (current.offsetTop + current.offsetHeight > top && current.offsetTop < bottom);
  if (hasStepped || (step !== current && wasInSight)) list.scrollTop = step.offsetTop - list.clientHeight / 2;
  current = step;
}

onShown(() => {
  followInList();
  if (isNavigating()) return;
  hasStepped = false;
  const slider = findSlider();
  if (slider) slider.value = slider.defaultValue;
});
