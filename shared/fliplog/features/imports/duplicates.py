"""Finding which games of a file the log already has."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from lru import LRU

from fliplog.domain.events import MatchCreated
from fliplog.features.imports.fingerprints import (
    MOVES_PREFIX_LENGTH,
    MatchIds,
    NearDuplicateIndex,
    is_export_of,
)
from fliplog.protocol.envelope import UnreadableEventError, read_event
from fliplog.records.reading.errors import RecordError
from fliplog.records.record import Record
from fliplog.records.writing.game import game_of
from fliplog.store.contract import Store
from fliplog.store.queries import log

MAX_CACHED_GROUPS = 512
"""Games whose moves a file keeps repeating are read once, and not again with each batch."""
_MAY_BE_A_MATCH_ID = re.compile(r"[\w.-]+", re.ASCII)


class _SameMoves:
    """The first events of the stored games that have the same moves, by match id."""

    def __init__(self) -> None:
        self.bodies: dict[str, str] = {}
        self.index: NearDuplicateIndex | None = None


class FileDuplicates:
    """Gives one file's games their match ids, and finds those that the log has.

    A stored game stands for one record of the file at most, and first for its exact duplicate.
    `read_again` gives the file's records from the start. It is called once at most, when a record
    first resembles a stored game inexactly.
    """

    def __init__(self, store: Store, read_again: Callable[[], Iterable[Record]]) -> None:
        self._store, self._read_again = store, read_again
        self._ids = MatchIds()
        self._groups: LRU[str, _SameMoves] = LRU(MAX_CACHED_GROUPS)
        self._taken: set[str] = set()

    def match_id(self, record: Record) -> str:
        """The id for the file's next record. Call it once for each, in order."""
        return self._ids.next(record)

    async def already_stored(self, games: Sequence[tuple[str, Record]]) -> dict[str, str | None]:
        """Find which of these games the log had before this file.

        Each maps to the id of its earlier import, or to None if it was played in this arena.
        """
        groups = await self._read_groups({match_id[:MOVES_PREFIX_LENGTH] for match_id, _ in games})
        found: dict[str, str | None]
        found = {id_: id_ for id_, _ in games if id_ in groups[id_[:MOVES_PREFIX_LENGTH]].bodies}
        found |= dict.fromkeys(await self._exported_here([g for g in games if g[0] not in found]))
        for match_id, record in games:
            group = groups[match_id[:MOVES_PREFIX_LENGTH]]
            may_repeat = group.bodies and match_id not in found
            if may_repeat and (alike := await self._take_near_duplicate(record, group)):
                found[match_id] = alike
        return found

    async def _read_groups(self, wanted: set[str]) -> dict[str, _SameMoves]:
        kept = {key: self._groups[key] for key in wanted if key in self._groups}
        fresh = {key: _SameMoves() for key in wanted - kept.keys()}
        if fresh:
            for match_id, body in (
                await self._store.read(log.first_bodies_by_prefix, fresh)
            ).items():
                fresh[match_id[:MOVES_PREFIX_LENGTH]].bodies[match_id] = body
            self._groups.update(fresh)
        return kept | fresh

    async def _exported_here(self, games: Sequence[tuple[str, Record]]) -> set[str]:
        """The games whose source's id names the same match in this log."""
        named = [
            (match_id, record, source)
            for match_id, record in games
            if _MAY_BE_A_MATCH_ID.fullmatch(source := record.details.get("gameId", ""))
        ]
        if not named:
            return set()
        lines = await self._store.read(log.lines_of, {source for _, _, source in named})
        found = set()
        for match_id, record, source in named:
            with suppress(ValueError):  # There is no such match, or its log is damaged.
                if is_export_of(record, game_of(lines[source])):
                    found.add(match_id)
        return found

    async def _take_near_duplicate(self, record: Record, group: _SameMoves) -> str | None:
        if group.index is None:
            group.index = _index(group.bodies)
        best = group.index.best_for(record, self._taken)
        if best and not self._taken:
            self._reserve_exact_duplicates()
            best = group.index.best_for(record, self._taken)
        if best:
            self._taken.add(best)
        return best

    def _reserve_exact_duplicates(self) -> None:
        ids = MatchIds()
        with suppress(RecordError):  # The import reports it, when it gets that far.
            self._taken.update(ids.next(record) for record in self._read_again())


def _index(bodies: Mapping[str, str]) -> NearDuplicateIndex:
    index = NearDuplicateIndex()
    for match_id, body in sorted(bodies.items()):
        with suppress(UnreadableEventError):
            event = read_event(body)
            if isinstance(event.data, MatchCreated) and event.data.origin.kind == "import":
                index.add(match_id, event.data)
    return index
