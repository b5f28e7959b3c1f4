// Every page works without this. It fetches the server's next rendering and patches it in,
// so that a match moves by itself and the focus stays where it was.

import "./analysis.js";
import "./clocks.js";
import "./following.js";
import "./forms.js";
import "./lobby.js";
import "./notices.js";
import "./scrubber.js";
import { pause } from "./server.js";
import { main, refresh } from "./view.js";

// A page that answers an upload is at the form's address, where a refresh would find another.
if (main.dataset.address) history.replaceState(null, "", main.dataset.address);

function catchUp() {
  if (!document.hidden && (main.dataset.refresh || main.dataset.events)) refresh();
}

document.addEventListener("visibilitychange", catchUp);
addEventListener("online", catchUp);
addEventListener("offline", catchUp);
// A page that Back restores from memory is old, and its forms' command ids are spent.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const kept of main.querySelectorAll("[data-keep]")) kept.removeAttribute("data-keep");
  refresh();
});

for (;;) {
  await pause(main.dataset.refresh ?? 1);
  if (main.dataset.refresh && !document.hidden) await refresh();
}
