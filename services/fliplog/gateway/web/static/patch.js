// Patching: making an element like its new rendering, while what stays is left in place.
// So the focus, typed text, open rows and scroll positions remain with what they belong to.

// These say what the visitor has done, which the server does not know.
const CLIENT_SIDE_ATTRIBUTES = ["open", "aria-busy"];
const LANDMARKS = "[id], [data-key], [name]:not([type=hidden])";

// `data-keep` marks what only a form's answer has, such as a refusal, which later renderings lack.
// `data-partial` marks an element that comes with only those of its rows or fields that changed.
export function patch(old, fresh) {
  if (fresh.hasAttribute("data-partial")) return patchChanged(old, fresh);
  if (old.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  patchAttributes(old, fresh);
  patchChildren(old, fresh);
}

function patchChanged(old, fresh) {
  const changed = new Map([...fresh.querySelectorAll(LANDMARKS)].map((each) => [identity(each), each]));
  for (const each of old.querySelectorAll(LANDMARKS)) {
    if (changed.has(identity(each))) patch(each, changed.get(identity(each)));
  }
}

// Brings rows up to date, but adds, removes and moves nothing. A row that would go is marked.
export function patchRows(old, fresh, selector) {
  const rows = new Map([...fresh.querySelectorAll(selector)].map((row) => [identity(row), row]));
  for (const row of old.querySelectorAll(selector)) {
    if (rows.has(identity(row))) patch(row, rows.get(identity(row)));
    else row.classList.add("gone");
  }
}

// Makes an element like its new rendering, and keeps nothing of what was there.
export function replace(old, fresh) {
  patchAttributes(old, fresh);
  old.replaceChildren(...fresh.childNodes);
}

function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !CLIENT_SIDE_ATTRIBUTES.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !CLIENT_SIDE_ATTRIBUTES.includes(name)) old.setAttribute(name, value);
  }
}

function patchChildren(old, fresh) {
  const partners = pair([...old.children], [...fresh.children]);
  const kept = new Set(partners.values());
  for (const child of [...old.children]) if (!kept.has(child)) child.remove();
  let next = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    const partner = partners.get(node);
    if (partner) {
      while (next && next.nodeType !== Node.ELEMENT_NODE) next = next.nextSibling;
      // An element that moves loses the focus, so the others move around the one that has it.
      if (partner === next || partner.contains(document.activeElement)) next = partner.nextSibling;
      else old.insertBefore(partner, next);
      patch(partner, node);
    } else if (node.nodeType === Node.TEXT_NODE && next?.nodeType === Node.TEXT_NODE) {
      if (next.data !== node.data) next.data = node.data;
      kept.add(next);
      next = next.nextSibling;
    } else {
      kept.add(old.insertBefore(node, next));
    }
  }
  for (const child of [...old.childNodes]) if (!kept.has(child)) child.remove();
}

// An element's identity. One is never patched into another whose identity differs.
function identity(element) {
  const key = element.getAttribute("data-key") ?? element.getAttribute("id");
  const isChoice = element.matches("button, option, [type=radio], [type=checkbox]");
  const traits = key === null ? ["name", "type", "action", ...(isChoice ? ["value"] : [])] : [];
  return JSON.stringify([element.nodeName, key, ...traits.map((name) => element.getAttribute(name))]);
}

// For each new element, the old one that it continues: of those with its identity, one that
// holds the same row or field, or else the first that is left.
function pair(olds, news) {
  const partners = new Map();
  const groups = new Map(news.map((node) => [identity(node), { olds: new Set(), news: [] }]));
  for (const node of news) groups.get(identity(node)).news.push(node);
  for (const node of olds) groups.get(identity(node))?.olds.add(node);
  for (const group of groups.values()) {
    const join = (node, old) => group.olds.delete(old) && partners.set(node, old);
    if (group.olds.size > 1 || group.news.length > 1) {
      const holders = soleHolders(group.olds);
      for (const [landmark, node] of soleHolders(group.news)) {
        if (node && !partners.has(node)) join(node, holders.get(landmark));
      }
    }
    const left = group.olds.values();
    for (const node of group.news) if (!partners.has(node)) join(node, left.next().value);
  }
  return partners;
}

// For each landmark within these elements, the one that holds it; null if several do.
function soleHolders(elements) {
  const holders = new Map();
  for (const element of elements) {
    for (const landmark of new Set([...element.querySelectorAll(LANDMARKS)].map(identity))) {
      holders.set(landmark, holders.has(landmark) ? null : element);
    }
  }
  return holders;
}
