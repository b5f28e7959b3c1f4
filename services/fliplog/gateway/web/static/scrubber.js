// Stepping through a match. The slider and the address hold the move and the view that were last
// asked for, which may be ahead of the page. Each click changes one of the two, so none is lost.

import { askedAddress, beforeShown, go, isNavigating, main, onShown } from "./view.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

const findSlider = () => main.querySelector("[type=range]");
let hasStepped = true;
let place = null;

// Goes to the address that was last asked for, with one parameter changed or, if null, left out.
function visit(name, value) {
  const url = askedAddress();
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, value);
  hasStepped = true;
  go(url.pathname + url.search);
}

function scrub(slider, steps = 0) {
  slider.value = Math.max(0, Math.min(slider.max, slider.valueAsNumber + steps));
  visit("at", main.dataset.events && slider.value === slider.max ? null : slider.value);
}

main.addEventListener("click", (event) => {
  const [link, slider] = [event.target.closest("a[data-in-place]"), findSlider()];
  if (!link || !slider || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.step) return scrub(slider, Number(link.dataset.step));
  const query = new URL(link.getAttribute("href"), location.href).searchParams;
  if (link.hasAttribute("data-view")) return visit("as", query.get("as"));
  slider.value = query.get("at") ?? slider.max;
  visit("at", query.get("at"));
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

function findList() {
  const list = main.querySelector("[data-follow]");
  return { list, step: list?.querySelector("[aria-current]") };
}

// The visitor's place in the list of events: the move on show, or else the first row in sight.
beforeShown(() => {
  const { list, step } = findList();
  if (!step) return (place = null);
  const offset = (row) => row.offsetTop - list.scrollTop;
  const isInSight = (row) => offset(row) + row.offsetHeight > 0 && offset(row) < list.clientHeight;
  const row = [step, ...list.querySelectorAll("a")].find(isInSight);
  place = row && { row, offset: offset(row), isFollowing: row === step };
});

// The list follows the move on show, unless the visitor has scrolled away from it. Otherwise it
// keeps its place, though notes may have made its rows taller, or the analysis made it shorter.
function followInList() {
  const { list, step } = findList();
  if (!step) return;
  const hasLostStep = place?.isFollowing && (step !== place.row || place.offset >= list.clientHeight);
  const mustCentre = hasStepped || hasLostStep || !place?.row.isConnected;
  const top = mustCentre ? step.offsetTop - list.clientHeight / 2 : place.row.offsetTop - place.offset;
  if (Math.abs(top - list.scrollTop) >= 1) list.scrollTop = top;
}

onShown(() => {
  followInList();
  if (isNavigating()) return;
  hasStepped = false;
  const slider = findSlider();
  if (slider) slider.value = slider.defaultValue;
});
