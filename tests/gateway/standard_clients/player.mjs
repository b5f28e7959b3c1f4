// Plays greedy on 6x6 with Node's own fetch, and prints the match's id.

async function ask(path, body) {
  const response = await fetch(process.env.FLIPLOG_URL + path, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${process.env.FLIPLOG_TOKEN}` },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.json();
}

const { matchId } = await ask("/v1/seeks", { opponent: "greedy", size: 6 });
for (;;) {
  const [turn] = (await ask(`/v1/turns?wait=30&match=${matchId}`)).turns;
  if (!turn) continue;
  if (turn.result) break;
  const [row, col] = turn.view.validMoves[0];
  const path = `/v1/matches/${matchId}/actions?turnNumber=${turn.view.turnNumber}`;
  await ask(path, { type: "move", row, col });
}
console.log(matchId);
