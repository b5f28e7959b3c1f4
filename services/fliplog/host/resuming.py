"""Resuming a hosted tournament, playing one entrant's games again, and logging who plays them."""

from collections.abc import Collection, Iterable, Mapping

from fliplog.domain.commands import SetPrograms
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.decide import digests_of
from fliplog.domain.tournament.state import Tournament
from fliplog.features.tournaments.loading import load_as_logged
from fliplog.features.tournaments.rerunning import rerun, wait_until_unhosted
from fliplog.features.tournaments.rulings import ARENA_ACTOR
from fliplog.features.tournaments.standings.programs import SHORT_DIGEST_LENGTH, program_versions
from fliplog.features.tournaments.voiding import annul_match
from fliplog.host.entries.entering import Lineup
from fliplog.host.entries.finding import Say
from fliplog.host.entries.stored import with_labels
from fliplog.ledger.execute import Ledger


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
