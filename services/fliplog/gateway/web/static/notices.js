// Asking for a signed-in visitor's notices, and dismissing one without leaving the page.

import { pause, read, request } from "./server.js";
import { onShown, showNotices } from "./view.js";

const POLL_SECONDS = 2;
const HIDDEN_POLL_SECONDS = 5;

const notices = document.getElementById("notices");
// Counts whatever makes an answer that is on its way out of date.
let changes = 0;
onShown(() => changes++);

async function ask() {
  const [url, before] = [notices.dataset.poll, ++changes];
  const answer = url && (await read(`${url}?${new URLSearchParams({ on: location.pathname })}`));
  if (answer && before === changes) showNotices(answer.page);
}

notices.addEventListener("submit", async (event) => {
  event.preventDefault();
  event.stopPropagation();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  await request(event.target.action, { method: "POST", body, redirect: "manual" });
  await ask();
});

async function poll() {
  for (;;) {
    const before = changes;
    await pause(document.hidden ? HIDDEN_POLL_SECONDS : POLL_SECONDS);
    if (before === changes) await ask(); // Otherwise a rendering has just brought them.
  }
}

poll();
