"""Completing the id of a match or a tournament from its first characters.

Both ask the log and not a projection, so an id is found as soon as it exists.
"""

from fliplog.domain.restore import LostMatch
from fliplog.domain.tournament.state import tournament_stream
from fliplog.errors import UsageError
from fliplog.features.tournaments import programs
from fliplog.features.tournaments import queries as tournaments
from fliplog.ledger.streams import StreamCache
from fliplog.projections.follow import catch_up
from fliplog.store.contract import Store
from fliplog.store.queries import log

_MAX_NAMED = 4


async def find_match_id(store: Store, prefix: str) -> str:
    """Find the one match whose id begins with `prefix`. Raises UsageError."""
    prefix, ids = prefix.strip().lower(), []
    if prefix.isascii() and prefix.isalnum():
        ids = await store.read(log.stream_ids, prefix, "MatchCreated", _MAX_NAMED)
        if not ids:
            await _explain_if_lost(store, prefix)
    if not ids:
        raise UsageError(f"No match's id begins with {prefix[:40]!r}. See: fliplog match list")
    if len(ids) > 1:
        raise UsageError(f"Several matches' ids begin with {prefix!r}, such as {', '.join(ids)}.")
    return ids[0]


async def _explain_if_lost(store: Store, prefix: str) -> None:
    for match_id in await store.read(log.stream_ids, prefix, "MatchLost", 1):
        if isinstance(lost := (await StreamCache(store).latest(match_id)).state, LostMatch):
            raise UsageError(f"{match_id}: {lost.explanation}")


async def find_tournament_id(store: Store, prefix: str | None, prefer: str | None = None) -> str:
    """Find a tournament by id prefix. Without one, return the latest, preferring this status.

    Text that is not the beginning of exactly one id may be a name, and means its latest run.
    """
    typed, prefix, streams = prefix, (prefix or "").strip().lower(), []
    if not prefix or (prefix.isascii() and prefix.isalnum()):
        start = tournament_stream(prefix)
        streams = await store.read(log.stream_ids, start, "TournamentCreated", None)
    ids = [stream_id.removeprefix(tournament_stream("")) for stream_id in streams]
    if typed and len(ids) != 1 and (named := await store.read(tournaments.latest_named, typed)):
        return named
    if not ids:
        raise UsageError(
            f"No tournament's id begins with {prefix[:40]!r}. See: fliplog tournament list"
            if prefix
            else "There is no tournament yet. Try: fliplog tournament run greedy positional"
        )
    if len(ids) > 1 and prefix:
        raise UsageError(
            f"Several tournaments' ids begin so, such as {', '.join(ids[:_MAX_NAMED])}."
        )
    newest_first = await store.read(tournaments.list_tournaments, None)
    ranked = sorted(newest_first, key=lambda row: row.status != prefer)
    ranks = {row.tournament_id: rank for rank, row in enumerate(ranked)}
    return min(ids, key=lambda each: ranks.get(each, -1))


async def current_tournament_id(store: Store, prefix: str | None, prefer: str | None = None) -> str:
    """`find_tournament_id`, with the projections brought up to date first."""
    await catch_up(store)
    return await find_tournament_id(store, prefix, prefer)


async def named_or_given_id(store: Store, which: str) -> str:
    """The tournament of a command that cannot be undone, and so is never the latest by default."""
    if not which.strip():
        raise UsageError("Name the tournament, by its id or name. See: fliplog tournament list")
    return await current_tournament_id(store, which)


async def entrant_id(store: Store, tournament_id: str, typed: str) -> str:
    """The agent id that a hand-in's name or a student's id stands for; any other text as it is."""
    found = programs.find_entry(await store.read(programs.entries, tournament_id), typed)
    if len(found) > 1:
        some = ", ".join(f"{each.agent_id} ({each.label})" for each in found[:_MAX_NAMED])
        raise UsageError(f"Several entrants go by {typed!r}. Give one of these ids: {some}.")
    return found[0].agent_id if found else typed


async def named_tournament_id(store: Store, name: str) -> str:
    """Find the latest tournament with exactly this name. Raises UsageError."""
    await catch_up(store)
    if named := await store.read(tournaments.latest_named, name):
        return named
    raise UsageError(f"No tournament is named {name[:100]!r}. See: fliplog tournament list")
