// Keeping lists still while the visitor aims at one of their rows.

import { patch, patchRows } from "./patch.js";

const LISTS = ".matches, .tiles, #offers";
const ROWS = `:is(${LISTS}) > [data-key]`;
// A pointer that has rested for this long is not aiming.
const AIMING_SECONDS = 10;

let aimsUntil = 0;

function notePointer({ target }) {
  aimsUntil = target.closest?.(LISTS) ? Date.now() + 1000 * AIMING_SECONDS : 0;
}

document.addEventListener("pointermove", notePointer);
document.addEventListener("pointerdown", notePointer);

export function patchSteadily(old, fresh) {
  if (Date.now() < aimsUntil) patchRows(old, fresh, ROWS);
  else patch(old, fresh);
}
