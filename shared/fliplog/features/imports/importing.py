"""Importing files of games. The new ones become commands, a batch at a time."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec import Struct

from fliplog.domain.commands import AnnulMatch, ImportMatch
from fliplog.domain.decision import reject_bad_reason
from fliplog.domain.match.create import import_match
from fliplog.features.imports.duplicates import FileDuplicates
from fliplog.ledger.execute import Answered, Incoming, Ledger, trusted
from fliplog.projections.follow import catch_up
from fliplog.records.reading import read_source
from fliplog.records.reading.errors import (
    MAX_BAD_IN_A_ROW,
    NoGamesError,
    RecordError,
    Warn,
    ignore,
    quoted,
)
from fliplog.records.reading.fields.dates import DateOrder
from fliplog.records.reading.files import InputFile, files_at, sources_in
from fliplog.records.record import ANNULLED, Parsed, Record
from fliplog.rules import transcript
from fliplog.runtime.clock import now
from fliplog.runtime.pacing import ActivityTracker, Throttle
from fliplog.store.queries import log, turns

BATCH_SIZE = 50
"""Small enough that live matches never wait long for a partition's head."""
BATCH_SIZE_DURING_PLAY = 3
"""A turn waits for the projector to finish the batch in hand."""
MAX_BATCHES_UNDER_WAY = 2
"""One is decided while the database writes the one before it."""
PLAY_MS = 10_000
"""Matches count as being played while an open turn is no older than this."""
MAX_PROBLEMS = 1000


class ImportProblem(Struct, frozen=True):
    """Why a game, or a whole file, was not imported; or a warning about one that was."""

    file: str
    place: str | None
    problem: str


class ImportReport(Struct):
    """An import's counts so far, with its first `MAX_PROBLEMS` problems and warnings."""

    imported: int = 0
    duplicates: int = 0
    rejected: int = 0
    problems: list[ImportProblem] = []
    warnings: list[ImportProblem] = []


class _FileGame(Struct, frozen=True):
    """A game of the file, with the id that its match would get."""

    match_id: str
    place: str
    record: Record


class _Batch(Struct, frozen=True):
    """A stretch of the file whose new games are being stored. `faults` gives those of bad ones."""

    found: Sequence[_FileGame | ImportProblem]
    faults: asyncio.Task[dict[str, str]]


class Importer:
    """Imports the games that the log lacks. A dry run checks and counts, but writes nothing."""

    def __init__(
        self,
        ledger: Ledger,
        actor: str,
        dry_run: bool = False,
        encoding: str | None = None,
        date_order: DateOrder | None = None,
    ) -> None:
        self._ledger, self._actor, self._dry_run, self._encoding = ledger, actor, dry_run, encoding
        self._date_order = date_order
        self._dry_run_ids: set[str] = set()
        self._throttle = Throttle(ActivityTracker())
        self.tally = ImportReport()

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
        without_games: list[tuple[InputFile, NoGamesError]] = []
        try:
            with sources_in(path) as sources:
                for source in sources:
                    try:
                        async for _ in self._load(source):
                            yield
                    except NoGamesError as error:
                        without_games.append((source, error))
                    except RecordError as error:
                        self._reject_rest(source, str(error))
        except RecordError as error:
            self._reject(path, None, str(error))
            return
        if len(without_games) == len(sources):
            first, cause = without_games.pop(0)
            self._reject(first, None, str(cause))
        for source, cause in without_games:
            self._warn(source, None, str(cause))

    def _files(self, paths: Sequence[Path]) -> Iterator[Path]:
        for path in paths:
            yield from files_at(path)
            for folder in sorted(path.glob("[!.]*/")) if path.is_dir() else ():
                self._warn(folder, None, "is a subfolder, and is not read unless you name it.")

    async def _load(self, source: InputFile) -> AsyncIterator[None]:
        """Import a file a batch at a time. It is throttled while matches are being played."""
        duplicates = FileDuplicates(self._ledger.store, partial(self._records, source))
        found_all, bad_in_a_row = self._games(source, duplicates), 0
        under_way: deque[_Batch] = deque()
        try:
            while True:
                self._throttle.begin()
                while self._may_read_on(under_way, bad_in_a_row) and (
                    found := await self._next_batch(found_all)
                ):
                    under_way.append(await self._begin(source, found, duplicates))
                if not under_way:
                    return
                batch = under_way.popleft()
                bad_in_a_row = await self._finish(source, batch, bad_in_a_row)
                yield
                self._throttle.end()
                await self._throttle.rest()
                if bad_in_a_row >= MAX_BAD_IN_A_ROW:
                    raise RecordError(
                        f"has {bad_in_a_row:,} bad games in a row, up to {batch.found[-1].place}, "
                        "so the rest is not read."
                    )
        finally:
            # A batch that has begun is seen through, so that no write outlives the import.
            await asyncio.gather(*(each.faults for each in under_way), return_exceptions=True)

    def _may_read_on(self, under_way: Sequence[_Batch], bad_in_a_row: int) -> bool:
        """Whether to begin another batch. None follows one that may prove to be the file's last."""
        if not under_way:
            return True
        may_be_bad = bad_in_a_row + sum(len(batch.found) for batch in under_way)
        has_room = len(under_way) < MAX_BATCHES_UNDER_WAY and not self._throttle.activity.is_on
        return has_room and may_be_bad < MAX_BAD_IN_A_ROW

    async def _next_batch(
        self, games: Iterator[_FileGame | ImportProblem]
    ) -> list[_FileGame | ImportProblem]:
        play, read = self._throttle.activity, self._ledger.store.read
        if not self._dry_run and await read(turns.any_offered_since, now() - PLAY_MS):
            play.notice()
        return list(islice(games, BATCH_SIZE_DURING_PLAY if play.is_on else BATCH_SIZE))

    def _games(
        self, source: InputFile, duplicates: FileDuplicates
    ) -> Iterator[_FileGame | ImportProblem]:
        try:
            for found in _merged_if_all_bad(self._read(source, partial(self._warn, source))):
                if found.record:
                    yield _FileGame(duplicates.match_id(found.record), found.place, found.record)
                else:
                    yield ImportProblem(str(source), found.place, found.problem or "")
        except NoGamesError:
            raise
        except RecordError as error:  # The games before it, in this batch, still count.
            yield ImportProblem(str(source), None, str(error))

    def _records(self, source: InputFile) -> Iterator[Record]:
        with suppress(RecordError):
            yield from (found.record for found in self._read(source, ignore) if found.record)

    def _read(self, source: InputFile, warn: Warn) -> Iterator[Parsed]:
        return read_source(source, warn, self._encoding, self._date_order)

    async def _begin(
        self,
        source: InputFile,
        found: Sequence[_FileGame | ImportProblem],
        duplicates: FileDuplicates,
    ) -> _Batch:
        """Count a batch's duplicates, and start to store its other games."""
        games = [each for each in found if isinstance(each, _FileGame)]
        stored = await duplicates.already_stored([(g.match_id, g.record) for g in games])
        new = [g for g in games if g.match_id not in stored and g.match_id not in self._dry_run_ids]
        self.tally.duplicates += len(games) - len(new)
        await self._annul_stored(source, games, stored)
        return _Batch(found, asyncio.create_task(self._add(new)))

    async def _finish(self, source: InputFile, batch: _Batch, bad_in_a_row: int) -> int:
        """Wait for a batch and report its bad games. Returns how many in a row are bad by now."""
        faults = await batch.faults
        for each in batch.found:
            fault = faults.get(each.match_id) if isinstance(each, _FileGame) else each.problem
            if fault and each.place:
                self._reject(source, each.place, fault)
            elif fault:
                self._reject_rest(source, fault)
            bad_in_a_row = bad_in_a_row + 1 if fault else 0
        return bad_in_a_row

    async def _add(self, new: Sequence[_FileGame]) -> dict[str, str]:
        """Store and count new games, and give the fault of each bad one, by its id."""
        faults = {
            g.match_id: _ambiguous_date_message(g.record) for g in new if g.record.slashed_date
        }
        new = [game for game in new if game.match_id not in faults]
        for game, (code, message) in zip(new, await self._submit(new), strict=True):
            if code is None:
                self.tally.imported += 1
            elif code == "command_id_reused":  # Another import has just made this match.
                self.tally.duplicates += 1
            else:
                faults[game.match_id] = message or code
        return faults

    async def _submit(self, games: Sequence[_FileGame]) -> list[tuple[str | None, str | None]]:
        """Import each game, with any annulment, and give its rejection's code and message."""
        actions = [_action(game) for game in games]
        if self._dry_run:
            rejections = [import_match(action).rejection for action in actions]
            self._dry_run_ids.update(
                a.match_id for a, r in zip(actions, rejections, strict=True) if not r
            )
            return [(r.code, r.message) if r else (None, None) for r in rejections]
        commands = [trusted(self._actor, action, now()) for action in actions]
        commands += [self._annulment(g.match_id, g.record) for g in games if g.record.annulled]
        # No two games of a file have one id, so its batches write to different streams.
        outcomes = (await self._ledger.execute(commands, overlap=True))[: len(games)]
        self._ledger.streams.forget(game.match_id for game in games)
        return [(o.receipt.code, o.receipt.message) for o in outcomes if type(o) is Answered]

    async def _annul_stored(
        self, source: InputFile, games: Sequence[_FileGame], stored: Mapping[str, str | None]
    ) -> None:
        """Annul the earlier imports of games that their arena has annulled since."""
        annulled = {id_: g for g in games if g.record.annulled and (id_ := stored.get(g.match_id))}
        lasts = await self._ledger.store.read(log.last_events, annulled) if annulled else {}
        for match_id, (_, kind) in lasts.items():
            if kind != "MatchAnnulled":
                game = annulled[match_id]
                self._warn(source, game.place, f"annuls its earlier import, {match_id}.")
                if not self._dry_run:
                    await self._ledger.execute([self._annulment(match_id, game.record)])

    def _annulment(self, match_id: str, record: Record) -> Incoming:
        reason = record.annulled or ""
        action = AnnulMatch(ANNULLED if reject_bad_reason(reason) else reason)
        return trusted(self._actor, action, now(), match_id)

    def _reject(self, file: InputFile | Path, place: str | None, problem: str) -> None:
        self.tally.rejected += 1
        if len(self.tally.problems) < MAX_PROBLEMS:
            self.tally.problems.append(ImportProblem(str(file), place, problem))

    def _reject_rest(self, file: InputFile, problem: str) -> None:
        """Reject the rest of a file. This is reported even beyond `MAX_PROBLEMS`."""
        self.tally.rejected += 1
        self.tally.problems.append(ImportProblem(str(file), None, problem))

    def _warn(self, file: InputFile | Path, place: str | None, warning: str) -> None:
        if len(self.tally.warnings) < MAX_PROBLEMS:
            self.tally.warnings.append(ImportProblem(str(file), place, warning))


def _merged_if_all_bad(found_all: Iterator[Parsed]) -> Iterator[Parsed]:
    """Pass on a file's games and problems; but if it has only problems, make them one."""
    problems: list[Parsed] = []
    try:
        for found in islice(found_all, MAX_BAD_IN_A_ROW):
            if found.record:
                break
            problems.append(found)
        else:
            yield from _merged(problems)
            return
    except RecordError:
        yield from _merged(problems)
        raise
    yield from (*problems, found)
    yield from found_all


def _merged(problems: Sequence[Parsed]) -> Sequence[Parsed]:
    if len(problems) < 2:
        return problems
    first, more = problems[0], len(problems) - 1
    rest = ", and the rest is not read" if len(problems) == MAX_BAD_IN_A_ROW else ""
    others = f"The next {more:,} are bad too{rest}." if more > 1 else "The next one is bad too."
    return [Parsed(first.place, problem=f"{first.problem} {others}")]


def _ambiguous_date_message(record: Record) -> str:
    return (
        f"the date {quoted(record.slashed_date)} is ambiguous, and the file's other dates do not "
        "settle it. Add --date-order dmy (day first) or --date-order mdy (month first)."
    )


def _action(game: _FileGame) -> ImportMatch:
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
