"""Finding a match from the beginning of its id.

This asks the log and not a projection, so a match is found as soon as it exists.
"""

from fliplog.domain.restore import LostMatch
from fliplog.errors import UsageError
from fliplog.ledger.streams import StreamCache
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
