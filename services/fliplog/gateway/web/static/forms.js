// Forms that make a command. Each is sent once, and then again under the same command id until
// the server answers, so it is neither dropped nor applied twice.

import { pause, request } from "./server.js";
import { hasLeft, main, onShown, showAnswer } from "./view.js";

const OUTCOME_UNKNOWN = [408, 502, 503, 504];
// A 429 may pass in a second, as a rate limit does, or last, as too many matches do.
const TRIES_WHEN_LIMITED = 3;
const MAX_PAUSE_SECONDS = 3;

const unconfirmed = document.getElementById("unconfirmed");
const actionsWhenBegun = new WeakMap();
let outbox = Promise.resolve();

// A double click's second half may land on the next page, or on the row that has moved up.
document.addEventListener("click", (event) => {
  const button = event.target.closest("form[method=post] button");
  if (button && event.detail > 1 && !button.closest(".felt")) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[method=post]")) return;
  const fields = new URLSearchParams(new FormData(form, submitter));
  const question = submitter?.dataset.confirm ?? form.dataset.confirm ?? questionIfChanged(form);
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) return event.preventDefault();
  // The browser sends files itself: it shows how far they are, and says if one cannot be read.
  if (form.enctype === "multipart/form-data") return form.setAttribute("aria-busy", "true");
  if (!fields.has("commandId") && !form.matches("[data-in-place]")) return;
  event.preventDefault();
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  for (const element of [form, submitter]) element?.setAttribute("aria-busy", "true");
  outbox = outbox.then(() => deliver(url, fields)).then((answer) => finish(form, answer)).catch(reportError);
});

// A new rendering may change what a form does while it is being filled in.
main.addEventListener("input", ({ target: { form } }) => {
  if (form && !actionsWhenBegun.has(form)) actionsWhenBegun.set(form, form.getAttribute("action"));
});

function questionIfChanged(form) {
  const hasChanged = actionsWhenBegun.has(form) && actionsWhenBegun.get(form) !== form.getAttribute("action");
  return hasChanged ? form.dataset.confirmIfChanged : undefined;
}

async function deliver(url, body) {
  for (let tries = 1, limited = 0; ; tries++) {
    const answer = await request(url, { method: "POST", body });
    const status = answer?.response.status;
    const isWorthRetrying = status === 429 && ++limited < TRIES_WHEN_LIMITED;
    if (answer && !isWorthRetrying && !OUTCOME_UNKNOWN.includes(status)) {
      unconfirmed.hidden = true;
      return answer;
    }
    unconfirmed.hidden = false;
    await pause(Math.min(tries / 2, MAX_PAUSE_SECONDS));
  }
}

function finish(form, answer) {
  if (!answer.page.getElementById("main")) answer.page = foreignAnswerPage(answer.response);
  const inPlace = form.matches("[data-in-place]");
  const wasOnBoard = inPlace && !document.activeElement.matches("a, input, textarea, select");
  showAnswer(answer, inPlace);
  if (hasLeft()) return;
  release(form);
  if (!answer.response.ok) return;
  form.reset();
  if (wasOnBoard) main.querySelector(".felt")?.focus({ preventScroll: true });
}

// A page for an answer that is none of ours, such as a proxy's.
function foreignAnswerPage({ status }) {
  const text = `The form got an answer with status ${status} that is not this site's. Load the page again to see what came of it.`;
  const html = `<title>No answer</title><main id="main"><p class="notice warn" role="alert">${text}</p></main>`;
  return new DOMParser().parseFromString(html, "text/html");
}

function release(form) {
  for (const element of [form, ...form.querySelectorAll("[aria-busy]")]) element.removeAttribute("aria-busy");
}

addEventListener("pageshow", ({ persisted }) => persisted && [...document.forms].forEach(release));
addEventListener("beforeunload", (event) => {
  if (!unconfirmed.hidden) event.preventDefault();
});

// Files that are too large are refused before they are sent. Choosing anew ends a stopped upload.
main.addEventListener("change", ({ target }) => {
  if (!target.files) return;
  const most = Number(target.dataset.maxBytes);
  const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(size > most ? `An upload may have at most ${most / 2 ** 20} MiB.` : "");
  target.reportValidity();
  release(target.form);
});

onShown(() => main.querySelectorAll("[data-copies]").forEach((button) => (button.hidden = false)));

// Over plain HTTP there is no `navigator.clipboard`, so the selection is copied instead.
main.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copies]")) return;
  const source = document.getElementById(target.dataset.copies);
  getSelection().selectAllChildren(source);
  const written = await navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
  target.textContent = written || document.execCommand("copy") ? "Copied" : "Selected: copy it";
});

// Typing beside a choice, as an opponent's id, makes that choice.
main.addEventListener("input", ({ target }) => {
  if (target.type === "text") target.closest("label")?.querySelector("[type=radio]")?.click();
});
