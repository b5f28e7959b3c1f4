// Following a live match: the page is fetched again whenever the match has a newer version.

import { follow } from "./changes.js";
import { main, onShown, refresh } from "./view.js";

const SILENCE_SECONDS = 40;

let worker = null;
let canShare = "SharedWorker" in self;
let followed = null;
let latest = 0;
let watchdog = null;

function shown() {
  const [, matchId = null, version] = main.dataset.events?.match(/matches\/(.+)\/events\?after=(\d+)/) ?? [];
  return { matchId, version: Number(version) };
}

function onVersion(version) {
  if (!followed) return;
  latest = version ?? 0;
  resetWatchdog();
  if (version === null || version > shown().version) refresh();
}

// A browser that is short of memory ends a worker without raising any event.
function resetWatchdog() {
  clearTimeout(watchdog);
  if (followed && worker) watchdog = setTimeout(restartWorker, 1000 * SILENCE_SECONDS);
}

function restartWorker() {
  subscribe(null);
  worker = null;
  update();
}

function startWorker() {
  const started = new SharedWorker(new URL("changes_worker.js", import.meta.url), { type: "module" });
  started.port.onmessage = ({ data }) => onVersion(data);
  started.onerror = () => {
    canShare = false;
    restartWorker();
  };
  return started;
}

function subscribe(matchId) {
  if (matchId === followed) return;
  [followed, latest] = [matchId, 0];
  if (matchId && canShare) worker ??= startWorker();
  if (worker) worker.port.postMessage(matchId);
  else follow(onVersion, matchId);
  resetWatchdog();
}

// With no shared worker, as on some phones, only a tab that is on show holds a connection.
function update() {
  const { matchId, version } = shown();
  subscribe(canShare || !document.hidden ? matchId : null);
  if (latest > version) refresh();
}

onShown(update);
document.addEventListener("visibilitychange", update);
addEventListener("pagehide", () => subscribe(null));
