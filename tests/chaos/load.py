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
PER_MOVE_MS, LONG_MOVE_MS = 1000, 8000
"""A tournament's default clock; and that of every fourth match."""
LATE_SHARE = 0.03
"""Of the turns on the short clock, an agent dawdles over this share."""
OCCUPIED = {"type": "move", "row": SIZE // 2, "col": SIZE // 2}


class Load:
    """Its agents also repeat commands, send illegal moves, resign and answer too late."""

    def __init__(self, lines, seen, seed, journal):
        self._journal = journal
        self._lines, self._http, self._seen, self._seed = lines, lines[OPERATOR], seen, seed
        self._jobs = asyncio.TaskGroup()
        self.closing = False

    async def run(self):
        """Returns once `closing` is set, every match is over and every command is answered."""
        async with self._jobs:
            self._jobs.create_task(self._hold_tournaments())
            for table, players in enumerate(PAIRINGS):
                self._jobs.create_task(self._keep_table(table, players))

    async def abandon_match(self):
        """Make a match in which no one moves. Gives the seconds until it has ended."""
        terms = {"black": "http-1", "white": "http-2", "clock": {"perMoveMs": PER_MOVE_MS}}
        began, name = time.monotonic(), f"abandoned-{len(self._seen.abandoned)}"
        match_id = await self._http.create(OPERATOR, name, terms)
        self._seen.abandoned.append(match_id)
        self._seen.sent[OPERATOR, name] = terms
        self._seen.receipts[OPERATOR, name].append({"status": "accepted", "matchId": match_id})
        self._seen.results[match_id] = [(await self._http.turn("http-2", match_id, -1))["result"]]
        return time.monotonic() - began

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
        for number in itertools.count():
            clock = {"perMoveMs": LONG_MOVE_MS if (table + number) % 4 == 3 else PER_MOVE_MS}
            terms = {"black": black, "white": white, "size": SIZE, "clock": clock}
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
            self._seen.steps[match_id].append(
                (self._journal.now(), f"{agent_id} {step} turn {number}")
            )

        while not (turn := await line.turn(agent_id, match_id, number))["result"]:
            number = turn["view"]["turnNumber"]
            note("hears of")
            heard_at = time.monotonic()
            row, col = chance.choice(turn["view"]["validMoves"])
            move = {"type": "move", "row": row, "col": col}
            chosen = command({"type": "resign"} if chance.random() < 0.005 else move)
            if chance.random() < 0.1:
                self._jobs.create_task(line.send(command(OCCUPIED, ":illegal")))
            is_late = chance.random() < LATE_SHARE
            seconds = chance.uniform(1.05, 2.5) if is_late else chance.uniform(0, 0.3)
            await asyncio.sleep(seconds * (not self.closing))
            self._seen.thought_ms[match_id, number] = 1000 * (time.monotonic() - heard_at)
            note("begins to answer")
            await line.send(chosen)
            note("has the receipt for")
            if chance.random() < 0.15:
                self._jobs.create_task(line.send(chosen))
        self._seen.results.setdefault(match_id, []).append(turn["result"])
