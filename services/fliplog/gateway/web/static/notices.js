// Asking what has become of the visitor's seeks, for as long as one of them is open.

import { pause, read } from "./server.js";
import { showNotices } from "./view.js";

const POLL_SECONDS = 2;

async function poll() {
  for (;;) {
    await pause(POLL_SECONDS);
    const url = document.getElementById("notices")?.dataset.poll;
    const answer = url && (await read(url));
    if (answer) showNotices(answer.page);
  }
}

poll();
