"""Importing files of games. The new ones become commands, a batch at a time."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec import Struct

from fliplog.application.import_duplicates import FileDuplicates
from fliplog.domain.commands import ImportMatch
from fliplog.domain.match.create import import_match
from fliplog.ledger.execute import Answered, Ledger, trusted
from fliplog.projections.follow import catch_up
from fliplog.records.reading import read_source
from fliplog.records.reading.errors import NoGamesError, RecordError, ignore
from fliplog.records.reading.files import Source, files_at, sources_in
from fliplog.records.record import Parsed, Record
from fliplog.rules import transcript
from fliplog.runtime.clock import now
from fliplog.runtime.pacing import ActivityTracker, Throttle
from fliplog.store.queries import turns

GAMES_A_BATCH = 50
"""Small enough that live matches never wait long for a partition's head."""
GAMES_A_BATCH_BESIDE_PLAY = 3
"""A turn waits for the projector to finish the batch in hand."""
PLAY_MS = 10_000
"""There is play while an open turn is no older than this."""
MOST_PROBLEMS = 1000
MOST_BAD_GAMES = 1000
"""A file that begins with so many, and no good one, is given up."""


class Problem(Struct, frozen=True):
    """Why a game, or a whole file, was not imported; or a warning about one that was."""

    file: str
    place: str | None
    problem: str


class Tally(Struct):
    """An import's counts so far, with its first `MOST_PROBLEMS` problems and warnings."""

    imported: int = 0
    duplicates: int = 0
    rejected: int = 0
    problems: list[Problem] = []
    warnings: list[Problem] = []


class _Game(Struct, frozen=True):
    match_id: str
    place: str
    record: Record


class Importer:
    """Imports the games that the log lacks. A dry run checks and counts, but writes nothing."""

    def __init__(
        self, ledger: Ledger, actor: str, dry_run: bool = False, encoding: str | None = None
    ) -> None:
        self._ledger, self._actor, self._dry_run, self._encoding = ledger, actor, dry_run, encoding
        self._rehearsed: set[str] = set()
        self._pace = Throttle(ActivityTracker())
        self.tally = Tally()

    async def load_all(self, paths: Sequence[Path], on_batch: Callable[[Path], object]) -> None:
        """Import files, and folders of them, and project the new matches along the way."""
        projecting = asyncio.ensure_future(asyncio.sleep(0))
        for path in self._files(paths):
            async for _ in self.load(path):
                on_batch(path)
                # Never getting far ahead of the projector keeps live matches' turns prompt.
                await projecting
                if not self._dry_run:
                    projecting = asyncio.ensure_future(catch_up(self._ledger.store))
        await projecting

    async def load(self, path: Path) -> AsyncIterator[None]:
        """Import one file or archive, yielding after each batch.

        An archive's members that hold no games, such as a README, get only a warning.
        """
        gameless: list[tuple[Source, NoGamesError]] = []
        try:
            with sources_in(path) as sources:
                for source in sources:
                    try:
                        async for _ in self._load(source):
                            yield
                    except NoGamesError as error:
                        gameless.append((source, error))
                    except RecordError as error:
                        self._reject(source, None, str(error))
        except RecordError as error:
            self._reject(path, None, str(error))
            return
        if len(gameless) == len(sources):
            first, cause = gameless.pop(0)
            self._reject(first, None, str(cause))
        for source, cause in gameless:
            self._warn(source, None, str(cause))

    def _files(self, paths: Sequence[Path]) -> Iterator[Path]:
        for path in paths:
            yield from files_at(path)
            for folder in sorted(path.glob("[!.]*/")) if path.is_dir() else ():
                self._warn(folder, None, "is a subfolder, and is not read unless you name it.")

    async def _load(self, source: Source) -> AsyncIterator[None]:
        """Import a file a batch at a time. Beside play it rests between batches."""
        duplicates = FileDuplicates(self._ledger.store, partial(self._records, source))
        games, tally = self._games(source, duplicates), self.tally
        known_before, rejected_before = tally.imported + tally.duplicates, tally.rejected
        while batch := await self._next_batch(games):
            self._pace.begin()
            stored = await duplicates.already_stored([(g.match_id, g.record) for g in batch])
            stored |= self._rehearsed.intersection(game.match_id for game in batch)
            tally.duplicates += len(stored)
            await self._add(source, [game for game in batch if game.match_id not in stored])
            yield
            self._pace.end()
            await self._pace.rest()
            is_fruitless = tally.imported + tally.duplicates == known_before
            if is_fruitless and (bad := tally.rejected - rejected_before) >= MOST_BAD_GAMES:
                raise RecordError(f"its first {bad:,} games are all bad, so the rest is not read.")

    async def _next_batch(self, games: Iterator[_Game]) -> list[_Game]:
        play, read = self._pace.activity, self._ledger.store.read
        if not self._dry_run and await read(turns.any_offered_since, now() - PLAY_MS):
            play.notice()
        return list(islice(games, GAMES_A_BATCH_BESIDE_PLAY if play.is_on else GAMES_A_BATCH))

    def _games(self, source: Source, duplicates: FileDuplicates) -> Iterator[_Game]:
        found_all = read_source(source, partial(self._warn, source), self._encoding)
        try:
            for found in _with_a_game(found_all):
                if found.record:
                    yield _Game(duplicates.match_id(found.record), found.place, found.record)
                else:
                    self._reject(source, found.place, found.problem or "")
        except NoGamesError:
            raise
        except RecordError as error:  # The games before it, in this batch, still count.
            self._reject(source, None, str(error))

    def _records(self, source: Source) -> Iterator[Record]:
        with suppress(RecordError):
            found_all = read_source(source, ignore, self._encoding)
            yield from (found.record for found in found_all if found.record)

    async def _add(self, source: Source, games: Sequence[_Game]) -> None:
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
                self._reject(source, game.place, message or code)

    def _reject(self, file: Source | Path, place: str | None, problem: str) -> None:
        self.tally.rejected += 1
        if len(self.tally.problems) < MOST_PROBLEMS:
            self.tally.problems.append(Problem(str(file), place, problem))

    def _warn(self, file: Source | Path, place: str | None, warning: str) -> None:
        if len(self.tally.warnings) < MOST_PROBLEMS:
            self.tally.warnings.append(Problem(str(file), place, warning))


def _with_a_game(found_all: Iterator[Parsed]) -> Iterator[Parsed]:
    """Pass on a file's games and problems; but if it has only problems, make them one."""
    problems: list[Parsed] = []
    try:
        for found in islice(found_all, MOST_BAD_GAMES):
            if found.record:
                break
            problems.append(found)
        else:
            yield from _as_one(problems)
            return
    except RecordError:
        yield from _as_one(problems)
        raise
    yield from (*problems, found)
    yield from found_all


def _as_one(problems: Sequence[Parsed]) -> Sequence[Parsed]:
    if len(problems) < 2:
        return problems
    first, more = problems[0], len(problems) - 1
    rest = ", and the rest is not read" if len(problems) == MOST_BAD_GAMES else ""
    others = f"The next {more:,} are bad too{rest}." if more > 1 else "The next one is bad too."
    return [Parsed(first.place, problem=f"{first.problem} {others}")]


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
