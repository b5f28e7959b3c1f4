"""Tables at each of which one match follows another, and one tournament after another."""

import asyncio
import itertools
import time
from functools import partial
from random import Random

OPERATOR = "operator"
AGENTS = tuple(f"{way}-{n}" for way in ("kafka", "http", "socket", "inbox") for n in (1, 2))
PAIRINGS = (
    ("kafka-1", "kafka-2"),
    ("http-1", "http-2"),
    ("kafka-1", "http-1"),
    ("http-2", "kafka-2"),
    ("kafka-2", "random"),
    ("greedy", "http-1"),
    ("positional", "kafka-1"),
    ("http-2", "classic"),
    ("socket-1", "socket-2"),
    ("inbox-1", "inbox-2"),
    ("socket-1", "inbox-1"),
    ("inbox-2", "socket-2"),
)
SIZE = 6
PER_MOVE_MS = 8000
"""Less than a restart of the broker takes, and enough to try every gateway."""
OCCUPIED = {"type": "move", "row": SIZE // 2, "col": SIZE // 2}


class Load:
    """Its agents also repeat commands, send illegal moves and resign."""

    def __init__(self, lines, seen, seed):
        self._lines, self._http, self._seen, self._seed = lines, lines[OPERATOR], seen, seed
        self._jobs = asyncio.TaskGroup()
        self.closing = False

    async def run(self):
        """Returns once `closing` is set, every match is over and every command is answered."""
        async with self._jobs:
            self._jobs.create_task(self._hold_tournaments())
            for table, players in enumerate(PAIRINGS):
                self._jobs.create_task(self._keep_table(table, players))

    async def idle_match(self):
        """The result of a match in which no one moves, which shows whether the clocks run."""
        terms = {"black": "http-1", "white": "http-2", "clock": {"perMoveMs": 100}}
        match_id = await self._http.create(OPERATOR, "idle", terms)
        return (await self._http.turn("http-2", match_id, -1))["result"]

    async def _hold_tournaments(self):
        terms = {"entrants": ["random", "greedy"], "size": 4, "clock": {"perMoveMs": PER_MOVE_MS}}
        ask = partial(self._http.request, OPERATOR)
        for number in itertools.count():
            made = await ask("POST", "/v1/tournaments", f"tournament-{number}", json=terms)
            shown = {"status": "running"}
            while shown["status"] == "running":
                await asyncio.sleep(0.5)
                shown = await ask("GET", f"/v1/tournaments/{made['tournamentId']}")
            self._seen.tournaments[made["tournamentId"]] = shown
            if self.closing:
                return

    async def _keep_table(self, table, players):
        black, white = players
        terms = {"black": black, "white": white, "size": SIZE, "clock": {"perMoveMs": PER_MOVE_MS}}
        for number in itertools.count():
            name = f"table-{table}-{number}"
            self._seen.sent[OPERATOR, name] = terms
            match_id = await self._http.create(OPERATOR, name, terms)
            if match_id is None:
                return
            self._seen.receipts[OPERATOR, name].append({"status": "accepted", "matchId": match_id})
            ours = [agent_id for agent_id in players if agent_id in AGENTS]
            await asyncio.gather(*(self._play(agent_id, match_id, name) for agent_id in ours))
            if self.closing:
                return

    async def _play(self, agent_id, match_id, name):
        line = self._lines[agent_id]
        chance, number = Random(f"{self._seed} {name} {agent_id}"), -1

        def command(action, suffix=""):
            command_id = f"{name}:{number}{suffix}"
            self._seen.sent[agent_id, command_id] = action
            ids = {"commandId": command_id, "agentId": agent_id, "matchId": match_id}
            return ids | {"turnNumber": number, "action": action}

        def note(step):
            self._seen.steps[match_id].append((time.time(), f"{agent_id} {step} turn {number}"))

        while not (turn := await line.turn(agent_id, match_id, number))["result"]:
            number = turn["view"]["turnNumber"]
            note("hears of")
            row, col = chance.choice(turn["view"]["validMoves"])
            move = {"type": "move", "row": row, "col": col}
            chosen = command({"type": "resign"} if chance.random() < 0.005 else move)
            if chance.random() < 0.1:
                self._jobs.create_task(line.send(command(OCCUPIED, ":illegal")))
            await asyncio.sleep(chance.uniform(0, 0.2) * (not self.closing))
            note("begins to answer")
            await line.send(chosen)
            note("has the receipt for")
            if chance.random() < 0.15:
                self._jobs.create_task(line.send(chosen))
        self._seen.results.setdefault(match_id, []).append(turn["result"])
