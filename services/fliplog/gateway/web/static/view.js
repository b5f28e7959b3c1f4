// The page on show: fetching its next rendering, and putting that in place.

import { patch, replace } from "./patch.js";
import { pause, read } from "./server.js";
import { patchSteadily } from "./steady.js";

export const main = document.getElementById("main");

const listeners = [];
const earlyListeners = [];
let destination = null; // Where `go` leads, until that is on show.
let isDue = false;
let loading = null;
let answersShown = 0;
let isLeaving = false;

// Calls `listener` now, and after each rendering.
export function onShown(listener) {
  listeners.push(listener);
  listener();
}

// Calls `listener` just before each rendering is put in place.
export const beforeShown = (listener) => earlyListeners.push(listener);

// The address that the visitor last asked for, which may be ahead of the page.
export const askedAddress = () => new URL(destination ?? location.href, location.href);

// Whether the visitor has asked for an address that is not on show yet.
export const isNavigating = () => destination !== null;

export function go(url) {
  destination = url;
  refresh();
}

// One request at a time, and then only the latest that was asked for.
export function refresh() {
  isDue = true;
  return (loading ??= loadWhileDue().finally(() => (loading = null)));
}

async function loadWhileDue() {
  let mayStep = true;
  while (isDue && !isLeaving) {
    isDue = false;
    const [asked, before] = [destination, answersShown];
    const step = mayStep && asked && stepTo(asked);
    const answer = await read(step || (asked ?? location.href));
    if (isLeaving) return;
    if (!answer?.page.getElementById("main")) {
      await pause(1);
      isDue = true;
    } else if (before !== answersShown) {
      isDue = isNavigating(); // A form's answer came meanwhile, and may be the newer.
    } else if (leadsElsewhere(answer.response)) {
      leave(answer.response.url);
    } else if (step && answer.page.getElementById("main").dataset.digest !== main.dataset.digest) {
      mayStep = false; // More than the turn has changed, so the whole page is needed.
      isDue = true;
    } else {
      mayStep = true;
      if (asked) history.replaceState(null, "", asked);
      if (asked === destination) destination = null;
      show(answer.page, patchSteadily);
    }
  }
}

// Where to ask for only what differs from the turn on show. Null if `address` has another view.
function stepTo(address) {
  const [url, here] = [new URL(address, location.href), new URL(location.href)];
  if (!main.dataset.digest || url.searchParams.get("as") !== here.searchParams.get("as")) return null;
  url.searchParams.set("from", main.dataset.turn);
  return url;
}

// Shows what a form was answered with: in place, or else as a browser would.
export function showAnswer({ response, page }, inPlace) {
  answersShown++;
  destination = null;
  if (leadsElsewhere(response) || (response.redirected && !inPlace)) return leave(response.url);
  if (response.redirected) history.replaceState(null, "", response.url);
  if (inPlace && response.ok) return show(page, patch);
  show(page, replace);
  const news = main.querySelector("[autofocus], [role=alert], h1") ?? main;
  if (news.tabIndex < 0) news.tabIndex = -1;
  news.focus();
}

export const hasLeft = () => isLeaving;
addEventListener("pageshow", () => (isLeaving = false));

function leave(url) {
  isLeaving = true;
  location.assign(url);
}

function leadsElsewhere(response) {
  return response.redirected && new URL(response.url).pathname !== location.pathname;
}

function show(page, put) {
  for (const listener of earlyListeners) listener();
  put(main, page.getElementById("main"));
  patchPart("body > header", page); // It says who is signed in, which may have changed.
  showNotices(page);
  document.title = page.title;
  for (const listener of listeners) listener();
}

// The tab's title begins with the notices' headline.
export function showNotices(page) {
  const { dataset } = document.getElementById("notices");
  const title = document.title.slice(dataset.headline.length);
  patchPart("#notices", page);
  document.title = dataset.headline + title;
}

function patchPart(selector, page) {
  const [old, fresh] = [document, page].map((each) => each.querySelector(selector));
  if (old && fresh) patch(old, fresh);
}
