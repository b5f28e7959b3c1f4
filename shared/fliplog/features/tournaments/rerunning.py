"""Rerunning an entrant: striking out its games, so that they are played again."""

import asyncio

from fliplog.domain.commands import RerunEntrant
from fliplog.domain.tournament.decide import rerun_entrant
from fliplog.errors import UsageError
from fliplog.features.tournaments.loading import load_as_logged
from fliplog.features.tournaments.voiding import annul_superseded
from fliplog.ledger.execute import Ledger
from fliplog.runtime.clock import now
from fliplog.store.queries import instances


async def check_rerun(ledger: Ledger, tournament_id: str, name: str) -> str:
    """Check that an entrant can be rerun now, and return its registered id. Raises UsageError."""
    _, state = await load_as_logged(ledger, tournament_id)
    if rejection := rerun_entrant(state, name).rejection:
        raise UsageError(f"{rejection.message} See: fliplog tournament show {tournament_id[:8]}")
    agent = await ledger.agent(name)
    if agent is None or agent.revoked:
        raise UsageError(f"{name} is revoked, and would forfeit every game. Its results stand.")
    await wait_until_unhosted(ledger, tournament_id)
    return agent.agent_id


async def rerun(
    ledger: Ledger, actor: str, tournament_id: str, name: str, command_id: str | None = None
) -> int:
    """Annul an entrant's games, to be played again. Returns how many had a match.

    One event voids them all. If we stop after it, the arena service annuls the matches.
    """
    entrant = await check_rerun(ledger, tournament_id, name)
    _, before = await load_as_logged(ledger, tournament_id)
    await ledger.submit(actor, RerunEntrant(tournament_id, entrant), None, command_id)
    _, state = await load_as_logged(ledger, tournament_id)
    await annul_superseded(ledger, actor, state)
    return len(state.superseded) - len(before.superseded)


async def wait_until_unhosted(ledger: Ledger, tournament_id: str) -> None:
    """Wait for a killed host's registration to expire. Raises UsageError if a host is alive.

    A live host would go on playing its own copies of the programs, under the new digests.
    """
    began = now()
    while tournament_id in await ledger.store.read(instances.hosts, now()):
        if now() - began > instances.SILENT_MS:
            raise UsageError(
                f"Another command is playing tournament {tournament_id[:8]}. "
                "Let it finish, or stop it."
            )
        await asyncio.sleep(0.1)
