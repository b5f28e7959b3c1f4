// The versions of live matches, over one connection for any number of listeners.
// A browser opens at most six connections to a server, so a stream for each tab would freeze it.

const MAX_MATCHES = 32; // As many as the server takes.
const SILENCE_SECONDS = 15;

const matches = new Map();
let source = null;
let asked = "";
let versions = {};
let timer = null;

// Tells `listener` this match's version every few seconds and when it changes, or null when that
// is not known. Without a match, it is told no more.
export function follow(listener, matchId) {
  matches.delete(listener);
  if (matchId) matches.set(listener, matchId);
  if (query() !== asked) connect();
  else if (matchId in versions) listener(versions[matchId]);
}

function query() {
  const newest = [...new Set([...matches.values()].reverse())].slice(0, MAX_MATCHES);
  return new URLSearchParams(newest.sort().map((id) => ["match", id])).toString();
}

function connect() {
  disconnect();
  asked = query();
  if (!asked) return;
  source = new EventSource(`/changes?${asked}`);
  source.onerror = reconnect;
  source.onmessage = ({ data }) => {
    versions = JSON.parse(data);
    after(SILENCE_SECONDS, reconnect);
    notifyListeners();
  };
  after(SILENCE_SECONDS, reconnect);
}

function disconnect() {
  source?.close();
  clearTimeout(timer);
  versions = {};
}

// A browser gives up on a stream that a starting server refuses, so this asks again by itself.
function reconnect() {
  disconnect();
  after(1, connect);
  notifyListeners();
}

function after(seconds, action) {
  clearTimeout(timer);
  timer = setTimeout(action, 1000 * seconds);
}

function notifyListeners() {
  for (const [listener, matchId] of matches) listener(versions[matchId] ?? null);
}
