"""Our own export: an event on each line, with the streams in any interleaving."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
from lru import LRU

from fliplog.domain.events import (
    DiscPlaced,
    Event,
    MatchAnnulled,
    MatchCreated,
    MatchEnded,
    MatchLost,
)
from fliplog.errors import NewerEventError
from fliplog.protocol.envelope import Envelope, UnreadableEventError, read_event
from fliplog.records.reading.errors import GameError, RecordError, game_or_problem
from fliplog.records.reading.fields.assembly import read_board
from fliplog.records.reading.fields.moves import WrittenPly, placements
from fliplog.records.reading.lines import Line
from fliplog.records.record import Parsed, Record
from fliplog.rules import SIZES
from fliplog.rules.squares import MARKS, Square

MAX_OPEN_MATCHES = 20_000
_STREAM_ID = re.compile(r'"streamId"\s*:\s*"([^"]*)"')
_PLIES = {
    (row, col, mark): WrittenPly(Square(row, col), mark)
    for row in range(SIZES[-1])
    for col in range(SIZES[-1])
    for mark in MARKS
}


class _StreamId(msgspec.Struct, rename="camel"):
    stream_id: str


_read_stream_id = msgspec.json.Decoder(_StreamId).decode


@dataclass
class _OpenMatch:
    place: str
    created: MatchCreated
    details: dict[str, str]
    version: int = 0
    plies: list[WrittenPly] = field(default_factory=list)
    ended: MatchEnded | None = None
    annulled: str | None = None
    last_line: int = 0

    def add(self, version: int, event: Event) -> None:
        """Apply an event. A repeat, as the events topic may deliver, changes nothing."""
        if version <= self.version:
            return
        if version > self.version + 1:
            raise GameError(f"event {self.version + 1} is missing.")
        self.version = version
        if isinstance(event, MatchEnded):
            self.ended = event
        elif isinstance(event, DiscPlaced):
            ply = _PLIES.get((event.row, event.col, event.mark))
            if ply is None or len(self.plies) > len(_PLIES):
                raise GameError(f"move {len(self.plies) + 1} is off the board.")
            self.plies.append(ply)

    def record(self) -> Record:
        created, ended = self.created, self.ended
        position = "".join((*created.start.board, created.start.to_move)) if created.start else ""
        size, start = read_board(str(created.size), position)
        seats = (created.seats.get(mark) for mark in MARKS)
        black, white = ((seat and (seat.name or seat.agent_id)) or "?" for seat in seats)
        reason, winner = (ended.reason, ended.winner_mark) if ended else ("unfinished", None)
        moves = placements(self.plies, size, start)
        return Record(black, white, moves, size, start, reason, winner, self.details, self.annulled)


def begins(text: str) -> bool:
    return text.startswith("{") and '"streamId"' in text


def annulments(lines: Iterable[Line]) -> dict[str, str | None]:
    """The reason for each annulled match, by id; None where that event cannot be read."""
    reasons: dict[str, str | None] = {}
    with suppress(RecordError):  # Reading the games reports it.
        for _, text in lines:
            if "MatchAnnulled" in text and (stream := _STREAM_ID.search(text)):
                try:
                    if isinstance(data := read_event(text).data, MatchAnnulled):
                        reasons[stream[1]] = data.reason
                except (UnreadableEventError, NewerEventError):
                    reasons.setdefault(stream[1], None)
    return reasons


def games(lines: Iterable[Line], annulled: Mapping[str, str | None]) -> Iterator[Parsed]:
    """Each match as it ends, and last those that the file leaves unfinished."""
    playing: dict[str, _OpenMatch] = {}
    closed: LRU[str, None] = LRU(MAX_OPEN_MATCHES)
    last_unreadable = 0
    for number, text in lines:
        try:
            if not text.strip() or text.startswith("#") or not _may_be_of_a_match(text):
                continue
            event = read_event(text)
        except (UnreadableEventError, NewerEventError) as error:
            last_unreadable = number
            yield Parsed(f"line {number}", problem=f"{ascii(str(error)[:200])[1:-1]}.")
            continue
        match_id, data = event.stream_id, event.data
        if match_id in closed or isinstance(data, MatchAnnulled | MatchLost):
            continue
        if match_id not in playing and isinstance(data, MatchCreated):
            if len(playing) >= MAX_OPEN_MATCHES:
                raise RecordError(f"over {MAX_OPEN_MATCHES:,} matches are open at line {number}.")
            played = {"gameId": match_id, "date": event.at[:10]}
            details = data.origin.details if data.origin.kind == "import" else played
            playing[match_id] = _OpenMatch(_place(match_id, number), data, details)
        if found := _advance(playing.get(match_id), event, number, annulled):
            yield found
            playing.pop(match_id, None)
            closed[match_id] = None
    for match_id, match in playing.items():
        if match.last_line < last_unreadable:
            problem = f"the match has no end, which may be the unreadable line {last_unreadable}."
            yield Parsed(match.place, problem=problem)
        elif match_id in annulled:
            yield Parsed(match.place, problem="the match is annulled, but its end is missing.")
        else:
            yield game_or_problem(match.place, match.record)


def _advance(
    match: _OpenMatch | None, event: Envelope[Event], line: int, annulled: Mapping[str, str | None]
) -> Parsed | None:
    """Apply an event to its match, and return the game or its problem once that is known."""
    try:
        if match is None:
            raise GameError("the match's first event, MatchCreated, is missing.")
        match.add(event.version, event.data)
        match.last_line, match.annulled = line, annulled.get(event.stream_id)
        if event.stream_id in annulled and match.annulled is None:
            raise GameError("the match's annulment cannot be read.")
    except GameError as error:
        return Parsed(_place(event.stream_id, line), problem=str(error))
    return game_or_problem(match.place, match.record) if match.ended else None


def _may_be_of_a_match(text: str) -> bool:
    try:
        return ":" not in _read_stream_id(text).stream_id
    except (ValueError, RecursionError):
        return True


def _place(match_id: str, line: int) -> str:
    return f"match {ascii(match_id[:64])[1:-1]}, line {line}"
