"""A large round robin: `python -m tests.benchmarks.round_robin`. Exits 1 unless all is in order.

The entrants are quick agents on the in-process queue, which answer each turn with a signed move.
"""

import argparse
import asyncio
import resource
import sys
import time
from random import Random

from fliplog.arena.service import ArenaService
from fliplog.audit.verify import verify
from fliplog.domain.commands import Command, CreateTournament, Move, derived_id
from fliplog.domain.tournament.create import TOURNAMENT_CLOCK
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.reading import read_report
from fliplog.protocol.messages import decode_turn, encode
from fliplog.protocol.signatures import sign
from fliplog.queue.contract import Message
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.runtime.process import run_loop
from tests.benchmarks.speed.__main__ import POSTGRES
from tests.benchmarks.speed.scenes import in_process
from tests.support.servers import private_postgres
from tests.support.tournaments import terms


async def answer(agents, life):
    chance = Random(1)
    async with agents.queue.subscribe("turns", None) as turns:
        while life.running:
            due = []
            for message in await turns.take(1000, wait=0.5):
                turn = decode_turn(message.value)
                if not turn.result:
                    match_id, number = turn.match_id, turn.view.turn_number
                    move = Move(*chance.choice(turn.view.valid_moves))
                    value = encode(
                        Command(f"{match_id}:{number}", turn.agent_id, match_id, number, move)
                    )
                    signature = sign(agents.tokens[turn.agent_id], "command", value)
                    due.append(Message(match_id, value, {"signature": signature}))
            turns.done()
            await agents.queue.publish("commands", due)


async def hold(url, entrants, concurrency):
    async with in_process(url) as agents:
        database, life = agents.database, Lifetime()
        names = list(agents.tokens)[:entrants]
        asked = terms(*names, size=8, clock=TOURNAMENT_CLOCK, concurrency=concurrency)
        began, receipt = (
            time.perf_counter(),
            await database.ledger.submit("@bench", CreateTournament(asked)),
        )
        tournament_id = derived_id(receipt.agent_id, receipt.command_id)

        async def watch():
            while not (await find_tournament(database.ledger, tournament_id)).ended:
                await asyncio.sleep(1)
            life.stop()

        arena = ArenaService(database.store, database.identity)
        await together(answer(agents, life), arena.run(life), watch())
        ended = time.perf_counter()
        shown = await read_report(database.ledger, tournament_id)
        rated, late = time.perf_counter(), sum(row.forfeits for row in shown.standings)
        print(f"{shown.played:,} games in {ended - began:.0f} s; {late} lost on time")
        print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
        print(f"Standings and ratings: {rated - ended:.2f} s", flush=True)
        audit = await verify(database.store, database.identity, url=url)
        seconds = time.perf_counter() - rated
        print(f"Audit: {audit.fault_count} faults in {audit.events:,} events, in {seconds:.0f} s")
        return audit.ok and shown.played == audit.matches == entrants * (entrants - 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, choices=range(2, 201), default=150, metavar="N")
    parser.add_argument("--concurrency", type=int, default=300)
    options = parser.parse_args()
    with private_postgres(**POSTGRES) as postgres:
        url = postgres.create_database("class")
        sys.exit(not run_loop(hold(url, options.entrants, options.concurrency)))
