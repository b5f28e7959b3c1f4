"""Finding the tournament that a user means, from the beginning of its id or from its name."""

from fliplog.domain.tournament.state import tournament_stream
from fliplog.errors import UsageError
from fliplog.features.tournaments import queries
from fliplog.projections.follow import catch_up
from fliplog.store.contract import Store
from fliplog.store.queries import log

_MAX_NAMED = 4


async def find_tournament_id(store: Store, prefix: str | None, prefer: str | None = None) -> str:
    """Find a tournament by id prefix. Without one, return the latest, preferring this status.

    Text that is not the beginning of exactly one id may be a name, and means its latest run.
    """
    typed, prefix, streams = prefix, (prefix or "").strip().lower(), []
    if not prefix or (prefix.isascii() and prefix.isalnum()):
        start = tournament_stream(prefix)
        streams = await store.read(log.stream_ids, start, "TournamentCreated", None)
    ids = [stream_id.removeprefix(tournament_stream("")) for stream_id in streams]
    if typed and len(ids) != 1 and (named := await store.read(queries.latest_named, typed)):
        return named
    if not ids:
        raise UsageError(
            f"No tournament's id begins with {prefix[:40]!r}, and none has that as its whole name. "
            "See: fliplog tournament list"
            if prefix
            else "There is no tournament yet. Try: fliplog tournament run greedy positional"
        )
    if len(ids) > 1 and prefix:
        raise UsageError(
            f"Several tournaments' ids begin so, such as {', '.join(ids[:_MAX_NAMED])}."
        )
    newest_first = await store.read(queries.list_tournaments, None)
    ranked = sorted(newest_first, key=lambda row: row.status != prefer)
    ranks = {row.tournament_id: rank for rank, row in enumerate(ranked)}
    return min(ids, key=lambda each: ranks.get(each, -1))


async def current_tournament_id(store: Store, prefix: str | None, prefer: str | None = None) -> str:
    """`find_tournament_id`, with the projections brought up to date first."""
    await catch_up(store)
    return await find_tournament_id(store, prefix, prefer)


async def explicit_tournament_id(store: Store, which: str) -> str:
    """Find the tournament of a command that cannot be undone, which takes no default."""
    if not which.strip():
        raise UsageError("Name the tournament, by its id or name. See: fliplog tournament list")
    return await current_tournament_id(store, which)


async def named_tournament_id(store: Store, name: str) -> str:
    """Find the latest tournament with exactly this name. Raises UsageError."""
    await catch_up(store)
    if named := await store.read(queries.latest_named, name):
        return named
    raise UsageError(f"No tournament is named {name[:100]!r}. See: fliplog tournament list")
