// The shared worker through which all of a browser's tabs follow their matches.

import { follow } from "./changes.js";

addEventListener("connect", ({ ports: [tab] }) => {
  const listener = (version) => tab.postMessage(version);
  tab.onmessage = ({ data: matchId }) => follow(listener, matchId);
});
