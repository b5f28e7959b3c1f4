// Every page works without this. It fetches the server's next rendering and patches it in,
// so that a match moves by itself and the focus stays where it was.

const main = document.getElementById("main");
const offline = document.getElementById("offline");
const pause = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));

let wanted = null;
let loading = false;
let shownAt = performance.now();

function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (old.type === "range" && !wanted) old.value = fresh.getAttribute("value");
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((node, n) => (olds[n] ? patch(olds[n], node) : old.append(node)));
  olds.slice(news.length).forEach((node) => node.remove());
}

// One request at a time, and then only the latest that was asked for; a form is never dropped.
async function show(url, form) {
  if (form || !wanted?.form) wanted = { url, form };
  if (loading) return;
  loading = true;
  while (wanted) {
    const asked = wanted;
    wanted = null;
    try {
      await load(asked);
      offline.hidden = true;
    } catch {
      offline.hidden = false;
      await pause(1);
      wanted ??= { url: location.href };
    }
  }
  loading = false;
}

async function load({ url, form }) {
  const options = { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(15000) };
  const response = await fetch(url, form ? { ...options, method: "POST", body: form } : options);
  if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
  if (response.redirected && new URL(response.url).pathname !== location.pathname) {
    return location.assign(response.url);
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const wasOnBoard = form && !document.activeElement.matches("a, input");
  patch(main, page.getElementById("main"));
  document.title = page.title;
  if (form && response.ok) history.replaceState(null, "", response.url);
  if (wasOnBoard) main.querySelector(".felt")?.focus({ preventScroll: true });
  shownAt = performance.now();
  settle();
}

function go(url) {
  history.replaceState(null, "", url);
  show(location.href);
}

const refresh = () => show(location.href);

// Asks again by itself, as a browser gives up on a stream that a starting server refuses.
let events = null;
function listen() {
  if (events || !main.dataset.events) return;
  events = new EventSource(main.dataset.events);
  events.onmessage = refresh;
  events.onerror = async () => {
    events.close();
    await pause(1);
    events = null;
    refresh();
  };
}

let analysing = false;
async function analyse() {
  if (analysing || !main.dataset.analysis) return;
  analysing = true;
  for (let tries = 0; tries < 8 && main.dataset.analysis; tries++) {
    const response = await fetch(main.dataset.analysis).catch(() => null);
    if (response?.status === 500) return;
    if (response?.status === 200) refresh();
    await pause(2);
  }
}

function settle() {
  const list = main.querySelector("[data-follow]");
  const step = list?.querySelector("[aria-current]");
  if (step) list.scrollTop = step.offsetTop - list.clientHeight / 2;
  listen();
  analyse();
}

main.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
});

main.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place][method=post]")) return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  show(form.action, new URLSearchParams(new FormData(form, event.submitter)));
});

function scrub(slider) {
  const query = new URLSearchParams(new FormData(slider.form));
  if (main.dataset.events && slider.value === slider.max) query.delete("at");
  go(`${location.pathname}?${query}`);
}

main.addEventListener("input", ({ target }) => {
  if (target.type === "range") scrub(target);
  if (target.name === "agent") target.closest("label")?.querySelector("[type=radio]")?.click();
});

document.addEventListener("keydown", (event) => {
  const slider = main.querySelector("[type=range]");
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -1000, End: 1000 }[event.key];
  if (!slider || !step || event.altKey || event.metaKey || event.target.matches("input")) return;
  event.preventDefault();
  slider.value = slider.valueAsNumber + step;
  scrub(slider);
});

setInterval(() => {
  for (const clock of main.querySelectorAll("[data-left]")) {
    const tenths = Math.max(0, Math.floor((clock.dataset.left - performance.now() + shownAt) / 100));
    const seconds = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
    clock.firstChild.nodeValue = `${Math.floor(tenths / 600)}:${seconds}`;
  }
}, 100);

settle();
while (main.dataset.refresh) {
  await pause(main.dataset.refresh);
  if (!document.hidden) await refresh();
}
