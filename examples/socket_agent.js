// A complete agent on /v1/socket. It plays all its matches, until it is stopped.
//
//   npm install ws
//   FLIPLOG_TOKEN=... node socket_agent.js [OPPONENT]
//
// With an opponent, such as greedy, it also asks for one match.
"use strict";

const { randomUUID } = require("node:crypto");
const WebSocket = require("ws");

const server = process.env.FLIPLOG_URL ?? "http://127.0.0.1:8000";
const address = `${server.replace(/^http/, "ws").replace(/\/$/, "")}/v1/socket`;
const headers = { Authorization: `Bearer ${process.env.FLIPLOG_TOKEN}` };
const SILENCE_MS = 45_000; // The server pings every 20 s.

const unanswered = new Map(); // Commands with no receipt yet, by commandId.
const answeredTurn = new Map(); // The latest turn number that was answered, by matchId.
let socket, epoch;

// Take a corner if there is one, and otherwise the first legal move.
function choose(view) {
  const onEdge = (index) => index === 0 || index === view.board.length - 1;
  return view.validMoves.find(([row, col]) => onEdge(row) && onEdge(col)) ?? view.validMoves[0];
}

function submit(command) {
  const commandId = randomUUID();
  unanswered.set(commandId, JSON.stringify({ commandId, ...command }));
  send(commandId);
}

// Sending a command again under its id is always safe: it applies once.
function send(commandId) {
  if (socket.readyState === WebSocket.OPEN && unanswered.has(commandId)) {
    socket.send(unanswered.get(commandId));
  }
}

function onTurn({ matchId, view, result }) {
  if (result) {
    answeredTurn.delete(matchId);
    console.log(`${matchId}: ${result.winner ?? "nobody"} won (${result.reason})`);
  } else if (view.turnNumber > (answeredTurn.get(matchId) ?? -1)) {
    answeredTurn.set(matchId, view.turnNumber);
    const [row, col] = choose(view);
    submit({ matchId, turnNumber: view.turnNumber, action: { type: "move", row, col } });
  }
}

function onReceipt({ commandId, status, code, message }) {
  unanswered.delete(commandId);
  if (status === "rejected") console.error(`Rejected (${code}): ${message}`);
}

function onProblem({ commandId, status, code, detail }) {
  if (status === 429 || status >= 500) {
    setTimeout(send, 1000, commandId);
  } else {
    unanswered.delete(commandId);
    console.error(`Refused (${code}): ${detail}`);
  }
}

function connect() {
  const opened = (socket = new WebSocket(address, { headers }));
  const watchdog = setTimeout(() => opened.terminate(), SILENCE_MS);
  opened.on("ping", () => watchdog.refresh());
  opened.on("upgrade", (response) => {
    // After a backup was restored, turns that were answered may be open again.
    if (epoch !== response.headers["fliplog-epoch"]) answeredTurn.clear();
    epoch = response.headers["fliplog-epoch"];
  });
  opened.on("open", () => unanswered.forEach((_, commandId) => send(commandId)));
  opened.on("message", (text) => {
    const { turn, receipt, problem } = JSON.parse(text);
    if (turn) onTurn(turn);
    if (receipt) onReceipt(receipt);
    if (problem) onProblem(problem);
  });
  opened.on("unexpected-response", (_, { statusCode }) => {
    if (statusCode === 429 || statusCode >= 500) return opened.terminate();
    const advice = statusCode === 401 ? "FLIPLOG_TOKEN" : "FLIPLOG_URL, and any proxy";
    console.error(`The server answered ${statusCode}. Check ${advice}.`);
    process.exit(1);
  });
  opened.on("error", (error) => console.error(`${address}: ${error.message}`));
  opened.on("close", () => {
    clearTimeout(watchdog);
    setTimeout(connect, 250 + 500 * Math.random());
  });
}

connect();
if (process.argv[2]) submit({ action: { type: "seek", opponent: process.argv[2] } });
