// Waiting for a finished match's analysis. The body's `data-analysis` says why it has not come.

import { pause, request } from "./server.js";
import { main, onShown, refresh } from "./view.js";

const GIVE_UP_SECONDS = 60;
// Short, since the tabs share a few connections.
const MAX_WAIT_SECONDS = 2;

let isAsking = false;

async function ask() {
  if (isAsking || !main.dataset.analysis || document.hidden || document.body.dataset.analysis) return;
  isAsking = true;
  const trouble = await waitForAnalysis();
  if (trouble) document.body.dataset.analysis = trouble;
  isAsking = false;
}

async function waitForAnalysis() {
  const ends = Date.now() + 1000 * GIVE_UP_SECONDS;
  for (let tries = 1; main.dataset.analysis && !document.hidden; tries++) {
    if (Date.now() > ends) return "late";
    const wait = Math.min(tries / 2, MAX_WAIT_SECONDS);
    const status = (await request(`${main.dataset.analysis}?wait=${wait}`))?.response.status;
    if (status === 500) return "failed";
    if (status === 200) await refresh();
    await pause(1);
  }
}

main.addEventListener("click", (event) => {
  if (!event.target.closest("[data-analyse-again]")) return;
  event.preventDefault();
  delete document.body.dataset.analysis;
  ask();
});

document.addEventListener("visibilitychange", ask);
onShown(ask);
