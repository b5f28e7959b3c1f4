"""pydantic beside msgspec on what one move reads and writes: the CPU time of each, in one run."""

import time
import timeit

import msgspec
import pydantic

from fliplog.domain.commands import Command, Move
from fliplog.domain.events import MatchCreated, Origin, Seat
from fliplog.domain.match.state import begin
from fliplog.domain.match.view import views
from fliplog.protocol.commands import CommandInput
from fliplog.protocol.messages import encode
from fliplog.rules import Mark

CALLS = 5000


class View(pydantic.BaseModel):
    """A view, as pydantic would hold it."""

    gameId: str
    you: str
    yourMark: Mark
    turnNumber: int
    board: list[list[Mark | None]]
    size: int
    currentPlayer: str | None
    isYourTurn: bool
    validMoves: list[tuple[int, int]]
    pieceCounts: dict[Mark, int]
    lastMove: None
    recentMoves: list[None]
    opponentPassed: bool
    youWerePassed: bool


def microseconds(job):
    return min(timeit.repeat(job, timer=time.process_time, number=CALLS, repeat=9)) / CALLS * 1e6


def main():
    sent = encode(Command("m:0", "alice", "m", 0, Move(2, 3)))
    seats = {"B": Seat("alice"), "W": Seat("bob")}
    view = views(begin(MatchCreated(8, seats, None, None, Origin("seek"))))["B"]
    ours, theirs = msgspec.structs.asdict(view), msgspec.to_builtins(view)
    read = msgspec.json.Decoder(Command).decode
    assert View(**theirs).model_dump_json().encode() == encode(view)
    jobs = {
        "Read a command": (lambda: CommandInput.model_validate_json(sent), lambda: read(sent)),
        "Make and write a view": (
            lambda: View(**theirs).model_dump_json(),
            lambda: encode(type(view)(**ours)),
        ),
    }
    for name, pair in jobs.items():
        slow, quick = map(microseconds, pair)
        print(f"{name}: pydantic {slow:.1f} µs, msgspec {quick:.1f} µs ({slow / quick:.1f}×)")


if __name__ == "__main__":
    main()
