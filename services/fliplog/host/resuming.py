"""Resuming a hosted tournament, playing one entrant's games again, and logging who plays them."""

import asyncio
from collections.abc import Collection, Iterable, Mapping

from fliplog.domain.commands import RerunEntrant, SetPrograms
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.decide import digests_of, rerun_entrant
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UsageError
from fliplog.features.tournaments.loading import load_as_logged
from fliplog.features.tournaments.rulings import ARENA_ACTOR
from fliplog.features.tournaments.standings.programs import SHORT_DIGEST_LENGTH, program_versions
from fliplog.features.tournaments.voiding import annul_match, annul_superseded
from fliplog.host.entries.entering import Lineup
from fliplog.host.entries.finding import Say
from fliplog.host.entries.stored import with_labels
from fliplog.ledger.execute import Ledger
from fliplog.runtime.clock import now
from fliplog.store.queries import instances


async def take_over(ledger: Ledger, tournament_id: str, lineup: Lineup, say: Say) -> None:
    """Make these the programs that play the rest of a tournament. Raises UsageError."""
    if lineup.candidates:
        await wait_until_unhosted(ledger, tournament_id)
        await lineup.store(ledger, tournament_id)
        await record_lineup(ledger, tournament_id, lineup, say)


async def resubmit(
    ledger: Ledger, actor: str, tournament_id: str, entrant: str, lineup: Lineup
) -> int:
    """Store an entrant's new program, and `rerun` its games."""
    if lineup.candidates:
        # Stored first, so that after an interruption it is the replacement that plays.
        await lineup.store(ledger, tournament_id)
    return await rerun(ledger, actor, tournament_id, entrant)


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


async def rerun(ledger: Ledger, actor: str, tournament_id: str, name: str) -> int:
    """Annul an entrant's games, to be played again. Returns how many had a match.

    One event voids them all. If we stop after it, the arena service annuls the matches.
    """
    entrant = await check_rerun(ledger, tournament_id, name)
    _, before = await load_as_logged(ledger, tournament_id)
    await ledger.submit(actor, RerunEntrant(tournament_id, entrant))
    _, state = await load_as_logged(ledger, tournament_id)
    await annul_superseded(ledger, actor, state)
    return len(state.superseded) - len(before.superseded)


async def record_lineup(ledger: Ledger, tournament_id: str, lineup: Lineup, say: Say) -> None:
    """Record in the log which programs play from now on, and report each that has changed."""
    digests = {agent_id: each.digest for agent_id, each in lineup.programs.items()}
    changes = await record_programs(
        ledger, ARENA_ACTOR, tournament_id, digests, lineup.without_openings
    )
    for change in changes:
        say(with_labels(change, lineup.entries))


async def record_programs(
    ledger: Ledger,
    actor: str,
    tournament_id: str,
    digests: Mapping[str, str | None],
    without_openings: Collection[str] = (),
) -> list[str]:
    """Record the digests of the programs that are about to play. Returns a line for each change.

    A game that an earlier program left in play is annulled, so that no game has two authors.
    """
    _, state = await load_as_logged(ledger, tournament_id)
    if state.status == "cancelled":
        return []
    changed = {
        name: digest
        for name, digest in digests.items()
        if digest
        and (digest, name in without_openings)
        != (state.digests.get(name), name in state.without_openings)
    }
    lines = list(_changes(state, changed))
    if lines:
        await wait_until_unhosted(ledger, tournament_id)
    if changed:
        plain = tuple(name for name in changed if name in without_openings)
        await ledger.submit(actor, SetPrograms(tournament_id, changed, plain))
        _, state = await load_as_logged(ledger, tournament_id)
    for match_id, stream in (await ledger.streams.fresh(list(state.live.values()))).items():
        if isinstance(match := stream.state, Match) and not match.result:
            for mark, digest in digests_of(match).items():
                if digest != state.digests.get(player := match.players[mark]):
                    reason = f"The program of {player} changed during the game"
                    await annul_match(ledger, actor, match_id, reason)
    return lines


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


def _changes(state: Tournament, changed: Mapping[str, str]) -> Iterable[str]:
    versions = program_versions(state)
    for name, digest in changed.items():
        if (before := state.digests.get(name)) and before != digest:
            line = (
                f"The program of {name} has changed, "
                f"from {before[:SHORT_DIGEST_LENGTH]} to {digest[:SHORT_DIGEST_LENGTH]}."
            )
            if any(v.agent_id == name and v.digest != digest and v.games for v in versions):
                line += " Its results so far stand, unless you rerun it; the new one plays on."
            yield line
