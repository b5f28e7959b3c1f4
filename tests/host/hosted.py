"""A tournament's host inside a test's own process."""

from contextlib import closing

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.audit.verify import verify
from fliplog.features.tournaments.loading import find_tournament
from fliplog.host.house_bots import HouseBots
from fliplog.host.tournament import TournamentHost
from tests.audit.proving import Prover
from tests.support.tournaments import create, events


async def enter(arena, programs, *others, **wishes):
    """Create a tournament of these programs, by name, and of other players."""
    for name in programs.keys() - arena.tokens.keys():
        await arena.add(name)
    return await create(arena, *programs, *others, hosted=list(programs), **wishes)


async def host(arena, tournament_id, programs, **options):
    """Host a tournament to its end, with a ledger of its own. Gives the faults that it reported."""
    incidents, quota = [], arena.database.settings.note_quota
    with closing(HouseBots(1, print)) as bots:
        given = arena.another_ledger(), tournament_id, programs, bots, quota, incidents.append
        await TournamentHost(*given, **options).run()
    return incidents


async def play(arena, programs, *others, **wishes):
    """Create and host a tournament. Gives its games' results, in the order of their numbers."""
    tournament_id = await enter(arena, programs, *others, **wishes)
    await host(arena, tournament_id, programs)
    return await results(arena, tournament_id)


async def results(arena, tournament_id):
    assert (await find_tournament(arena.ledger, tournament_id)).ended
    return sorted(await events(arena, tournament_id, "GameEnded"), key=lambda each: each["game"])


async def assert_provable(arena, tournament_id):
    prover = Prover(arena, Ed25519PrivateKey.generate())
    assert prover.check(await prover.proof(f"tournament:{tournament_id}")).faults == []
    assert (await verify(arena.store, arena.database.identity)).faults == []


def loser(result):
    return result["white" if result["winnerMark"] == "B" else "black"]
