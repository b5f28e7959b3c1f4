"""Importing files of games. The new ones become commands, a batch at a time."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from fliplog.domain.commands import ImportMatch
from fliplog.domain.events import MatchCreated
from fliplog.domain.match.create import import_match
from fliplog.ledger.execute import Answered, Ledger, trusted
from fliplog.projections.follow import catch_up
from fliplog.protocol.envelope import read_event
from fliplog.records.deduplication import LINE_LETTERS, MatchIds, is_reissued, shared_players
from fliplog.records.reading import RecordError, read_records
from fliplog.records.record import Record
from fliplog.rules import transcript
from fliplog.runtime.pacing import Pace, Play
from fliplog.runtime.wallclock import now
from fliplog.store.queries import log, turns

GAMES_A_BATCH = 50
"""Small enough that live matches never wait long for a partition's head."""
GAMES_A_BATCH_BESIDE_PLAY = 3
"""A turn waits for the projector to finish the batch in hand."""
PLAY_MS = 10_000
"""There is play while an open turn is no older than this."""
MOST_PROBLEMS = 1000


class Problem(Struct, frozen=True):
    """Why a game, or a whole file, was not imported."""

    file: str
    place: str | None
    problem: str


class Tally(Struct):
    """An import's counts so far, with its first `MOST_PROBLEMS` problems."""

    imported: int = 0
    duplicates: int = 0
    rejected: int = 0
    problems: list[Problem] = []


class _Game(Struct, frozen=True):
    match_id: str
    place: str
    record: Record


class Importer:
    """Imports the games that the log lacks. A dry run checks and counts, but writes nothing."""

    def __init__(self, ledger: Ledger, actor: str, dry_run: bool = False) -> None:
        self._ledger, self._actor, self._dry_run = ledger, actor, dry_run
        self._rehearsed: set[str] = set()
        self._pace = Pace(Play())
        self.tally = Tally()

    async def load_all(self, paths: Sequence[Path], on_batch: Callable[[Path], object]) -> None:
        """Import files, and folders of them, and project the new matches along the way."""
        projecting = asyncio.ensure_future(asyncio.sleep(0))
        for path in [file for each in paths for file in _files_at(each)]:
            async for _ in self.load(path):
                on_batch(path)
                # Never getting far ahead of the projector keeps live matches' turns prompt.
                await projecting
                if not self._dry_run:
                    projecting = asyncio.ensure_future(catch_up(self._ledger.store))
        await projecting

    async def load(self, path: Path) -> AsyncIterator[None]:
        """Import one file, yielding after each batch. Beside play it rests between batches."""
        games = self._games(path)
        batch = await self._next_batch(games)
        # A stored game stands for one record of this file at most, and first for its exact twin.
        claimed = _ids_in(path) if batch and is_reissued(batch[0].record) else set()
        while batch:
            self._pace.begin()
            await self._add(path, await self._new_among(batch, claimed))
            yield
            self._pace.end()
            await self._pace.rest()
            batch = await self._next_batch(games)

    async def _next_batch(self, games: Iterator[_Game]) -> list[_Game]:
        play, read = self._pace.play, self._ledger.store.read
        if not self._dry_run and await read(turns.any_offered_since, now() - PLAY_MS):
            play.notice()
        return list(islice(games, GAMES_A_BATCH_BESIDE_PLAY if play.is_on else GAMES_A_BATCH))

    def _games(self, path: Path) -> Iterator[_Game]:
        ids = MatchIds()
        try:
            for found in read_records(path):
                if found.record:
                    yield _Game(ids.next(found.record), found.place, found.record)
                else:
                    self._reject(path, found.place, found.problem or "")
        except RecordError as error:
            self._reject(path, None, str(error))

    async def _new_among(self, batch: Sequence[_Game], claimed: set[str]) -> list[_Game]:
        wanted = {g.match_id[:LINE_LETTERS] if is_reissued(g.record) else g.match_id for g in batch}
        stored = await self._ledger.store.read(log.beginning_with, wanted)
        new = []
        for game in batch:
            if game.match_id in stored or game.match_id in self._rehearsed:
                self.tally.duplicates += 1
            elif is_reissued(game.record) and (earlier := _earlier_edition(game, stored, claimed)):
                claimed.add(earlier)
                self.tally.duplicates += 1
            else:
                new.append(game)
        return new

    async def _add(self, path: Path, games: Sequence[_Game]) -> None:
        actions = [_action(game) for game in games]
        faults: list[tuple[str | None, str | None]]
        if self._dry_run:
            rejections = [import_match(action).rejection for action in actions]
            faults = [(r.code, r.message) if r else (None, None) for r in rejections]
            self._rehearsed.update(
                a.match_id for a, r in zip(actions, rejections, strict=True) if not r
            )
        else:
            outcomes = await self._ledger.execute([trusted(self._actor, a, now()) for a in actions])
            faults = [(o.receipt.code, o.receipt.message) for o in outcomes if type(o) is Answered]
        for game, (code, message) in zip(games, faults, strict=True):
            if code is None:
                self.tally.imported += 1
            elif code == "command_id_reused":  # Another import has just made this match.
                self.tally.duplicates += 1
            else:
                self._reject(path, game.place, message or code)

    def _reject(self, path: Path, place: str | None, problem: str) -> None:
        self.tally.rejected += 1
        if len(self.tally.problems) < MOST_PROBLEMS:
            self.tally.problems.append(Problem(str(path), place, problem))


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(p for p in path.glob("*") if p.is_file() and not p.name.startswith("."))


def _ids_in(path: Path) -> set[str]:
    ids = MatchIds()
    found_ids: set[str] = set()
    with suppress(RecordError):
        found_ids.update(ids.next(found.record) for found in read_records(path) if found.record)
    return found_ids


def _earlier_edition(game: _Game, stored: Mapping[str, str], claimed: set[str]) -> str | None:
    line, alike = game.match_id[:LINE_LETTERS], [(0, "")]
    for match_id, body in stored.items():
        if match_id.startswith(line) and match_id not in claimed:
            created = read_event(body).data
            if isinstance(created, MatchCreated):
                alike.append((shared_players(game.record, created), match_id))
    players, match_id = max(alike)
    return match_id if players else None


def _action(game: _Game) -> ImportMatch:
    record = game.record
    return ImportMatch(
        match_id=game.match_id,
        black=record.black,
        white=record.white,
        moves=transcript(record.moves),
        size=record.size,
        start=record.start,
        reason=record.reason,
        winner=record.winner,
        details=record.details,
    )
