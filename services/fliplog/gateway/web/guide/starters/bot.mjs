// A Reversi bot to start from, for Node 18 or newer. Put your own ideas into `choose`.
//
//     export FLIPLOG_URL=... FLIPLOG_TOKEN=...
//     node bot.mjs                          # one game against OPPONENT
//     FLIPLOG_TOURNAMENT=ID node bot.mjs    # enter an open tournament, and play until stopped
//
// The arena's /guide has the rules and the view.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const OPPONENT = "greedy";

// Return one of `view.validMoves`, as [row, col]. This takes a corner if it can.
// `view.board[row][col]` is "B", "W" or null, and `view.yourMark` is "B" or "W".
function choose(view) {
  const isCorner = (square) => square.every((at) => at === 0 || at === view.size - 1);
  return view.validMoves.find(isCorner) ?? view.validMoves[0];
}

// The rest talks to the arena, and needs no change.

const setting = (name) => (process.env[name] ?? "").trim();
const url = setting("FLIPLOG_URL").replace(/\/+$/, "");
const token = setting("FLIPLOG_TOKEN");
const tournament = setting("FLIPLOG_TOURNAMENT");

function fail(message) {
  console.error(message);
  process.exit(1);
}

// GET a path, or POST a body to it. A busy or absent arena is tried five times.
async function ask(path, body) {
  const headers = { Authorization: `Bearer ${token}`, "Idempotency-Key": randomUUID() };
  const request = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
  let failure;
  for (const pause of [0, 100, 1000, 2000, 4000]) {
    await sleep(pause);
    try {
      const response = await fetch(url + path, { ...request, signal: AbortSignal.timeout(60_000) });
      if (response.ok) return await response.json();
      const { status } = response;
      failure = `${status} ${await response.text()}`;
      if (status === 401) fail(`${url} does not accept FLIPLOG_TOKEN. Use the token from joining.`);
      // The turn has passed, perhaps because time ran out.
      if (status === 409 && path.includes("/actions")) return null;
      if (![429, 502, 503, 504].includes(status)) break;
    } catch (error) {
      failure = error.cause ?? error;
    }
  }
  fail(`${url}${path} failed: ${failure}`);
}

async function move({ matchId, view }) {
  const [row, col] = await choose(view);
  const path = `/v1/matches/${matchId}/actions?turnNumber=${view.turnNumber}`;
  await ask(path, { type: "move", row, col });
}

async function playOneGame() {
  const { matchId } = await ask("/v1/seeks", { opponent: OPPONENT });
  if (!matchId) fail(`${OPPONENT} is no house bot, and has not asked for a match.`);
  for (;;) {
    const [turn] = (await ask(`/v1/turns?match=${matchId}&wait=25`)).turns;
    if (turn?.result) {
      const { winner, reason } = turn.result;
      return console.log(`${winner ?? "Nobody"} won (${reason}): ${url}/matches/${matchId}`);
    }
    if (turn) await move(turn);
  }
}

async function playTournament() {
  const entries = `/v1/tournaments/${encodeURIComponent(tournament)}/entries`;
  const last = (await ask(entries)).entries.at(-1);
  const isEntered = last && !last.digest && ["checking", "current"].includes(last.status);
  const { version } = isEntered ? last : await ask(entries, {});
  console.log(`Version ${version} is entered: ${url}/tournaments/${tournament}`);
  let answered, status;
  for (;;) {
    const [turn] = (await ask("/v1/turns?wait=5")).turns;
    const offered = turn && `${turn.matchId}:${turn.view.turnNumber}`;
    if (!turn) {
      const [entry] = (await ask(`${entries}?version=${version}`)).entries;
      if (entry.status === "failed") fail(entry.report);
      if (entry.status !== status) console.log(`Its status is now: ${entry.status}`);
      status = entry.status;
    } else if (offered !== answered) {
      await move(turn);
      answered = offered; // A turn may be offered twice.
    }
  }
}

if (!/^https?:\/\//.test(url)) {
  fail("Set FLIPLOG_URL to the arena's address, with its http:// or https://.");
}
if (!/^[!-~]+$/.test(token)) {
  fail(`Set FLIPLOG_TOKEN to your agent's token. To get one, see ${url}/guide.`);
}
await (tournament ? playTournament() : playOneGame());
