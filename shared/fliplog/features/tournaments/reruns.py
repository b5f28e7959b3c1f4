"""Playing an entrant's games again, and keeping its program's digest with its games."""

import asyncio
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from fliplog.domain.commands import AbortMatch, AnnulMatch, RerunEntrant, SetPrograms
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.decide import digests_of, rerun_entrant
from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.errors import UsageError
from fliplog.features.tournaments import queries as tournament_queries
from fliplog.features.tournaments.standings.programs import SHORT_DIGEST, program_versions
from fliplog.ledger.execute import Ledger, RejectedError
from fliplog.runtime.clock import now
from fliplog.store.queries import instances


async def check_rerun(ledger: Ledger, tournament_id: str, name: str) -> str:
    """The entrant's id as it was registered. Raises UsageError if it cannot be rerun now."""
    state = await _read(ledger, tournament_id)
    if rejection := rerun_entrant(state, name).rejection:
        raise UsageError(f"{rejection.message} See: fliplog tournament show {tournament_id[:8]}")
    agent = await ledger.agent(name)
    if agent is None or agent.revoked:
        raise UsageError(f"{name} is revoked, and would forfeit every game. Its results stand.")
    await wait_until_unhosted(ledger, tournament_id)
    return agent.agent_id


async def rerun(ledger: Ledger, actor: str, tournament_id: str, name: str) -> int:
    """Strike out an entrant's games, to be played again. Returns how many had a match.

    One event strikes them all. If we stop after it, the arena service annuls the matches.
    """
    entrant = await check_rerun(ledger, tournament_id, name)
    before = await _read(ledger, tournament_id)
    await ledger.submit(actor, RerunEntrant(tournament_id, entrant))
    state = await _read(ledger, tournament_id)
    await annul_superseded(ledger, actor, state)
    return len(state.superseded) - len(before.superseded)


async def annul_superseded(ledger: Ledger, actor: str, state: Tournament) -> None:
    """Annul the matches that a rerun struck out, and that the leaderboard still counts."""
    if not state.superseded:
        return
    annulled = await ledger.store.read(tournament_queries.annulled)
    for match_id, agent_id in state.superseded.items():
        if match_id not in annulled:
            reason = f"The games of {agent_id} were struck out, to be played again"
            await annul(ledger, actor, match_id, reason)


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
    state = await _read(ledger, tournament_id)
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
        state = await _read(ledger, tournament_id)
    for match_id, stream in (await ledger.streams.fresh(list(state.live.values()))).items():
        if isinstance(match := stream.state, Match) and not match.result:
            for mark, digest in digests_of(match).items():
                if digest != state.digests.get(player := match.players[mark]):
                    reason = f"The program of {player} changed during the game"
                    await annul(ledger, actor, match_id, reason)
    return lines


async def wait_until_unhosted(ledger: Ledger, tournament_id: str) -> None:
    """Wait until a host that was killed no longer counts. Raises UsageError if one is alive.

    It would go on playing its own copies of the programs, under our digests.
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
                f"from {before[:SHORT_DIGEST]} to {digest[:SHORT_DIGEST]}."
            )
            if any(v.agent_id == name and v.digest != digest and v.games for v in versions):
                line += " Its results so far stand, unless you rerun it; the new one plays on."
            yield line


async def annul(ledger: Ledger, actor: str, match_id: str, reason: str) -> None:
    """Annul a match, ending it first if it is in play. Another process may get there first."""
    if not (await ledger.streams.latest(match_id)).ended:
        with suppress(RejectedError):
            await ledger.submit(actor, AbortMatch(), match_id)
    match = (await ledger.streams.latest(match_id)).state
    if isinstance(match, Match) and not match.annulled:
        with suppress(RejectedError):
            await ledger.submit(actor, AnnulMatch(reason), match_id)


async def _read(ledger: Ledger, tournament_id: str) -> Tournament:
    stream = await ledger.streams.latest(tournament_stream(tournament_id))
    if not isinstance(stream.state, Tournament):
        raise UsageError(f"The log of tournament {tournament_id} is damaged at {stream.damage}.")
    return stream.state
