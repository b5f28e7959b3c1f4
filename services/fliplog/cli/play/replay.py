"""`fliplog replay`: a match turn by turn, from the log alone, printed or stepped through."""

import os
import re
import select
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import Annotated

import typer
from msgspec import to_builtins
from rich.console import Console
from rich.segment import Segments
from rich.text import Text

from fliplog.cli.options import JsonFlag, MatchArgument
from fliplog.cli.running import read_match
from fliplog.display.board import PLAIN_LEGEND, draw, outcome
from fliplog.display.note_text import note_lines
from fliplog.display.terminal import console, print_json, printable, shortened
from fliplog.domain import events
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import views
from fliplog.domain.restore import why_aborted
from fliplog.errors import UsageError
from fliplog.features.command_history import queries
from fliplog.features.command_history.queries import Tries
from fliplog.features.matches.replay import Frame, replay
from fliplog.features.notes.by_move import by_frame, by_turn
from fliplog.features.notes.reading import OPERATOR, ShownNote, read_notes
from fliplog.rules import Mark, Square
from fliplog.rules.squares import COLOURS
from fliplog.store.contract import Store

MAX_TRIES_SHOWN = 10
_ENDED_WITHOUT_ACTION = ("timeout", "forfeit", "aborted")
DEFAULT_MOVES_PER_SECOND = 2.0
_KEY_HELP = "Left/Right step   Home/End   Space play or pause   q quit"
_STDIN = 0
_KEY = re.compile(rb"\x1b(?:\[[0-9;]*|O)[@-~]|.", re.DOTALL)
_KEYS = {
    key: name
    for name, keys in {
        "next": b"\x1b[C \x1bOC \x1b[B \x1bOB \n",
        "back": b"\x1b[D \x1bOD \x1b[A \x1bOA",
        "first": b"\x1b[H \x1bOH \x1b[1~ \x1b[7~",
        "last": b"\x1b[F \x1bOF \x1b[4~ \x1b[8~",
        "quit": b"q Q \x04",
    }.items()
    for key in keys.split(b" ")
} | {b" ": "play"}


def _check_speed(speed: float | None) -> float | None:
    if speed is not None and not 0.01 <= speed <= 1000:
        raise typer.BadParameter("it must be from 0.01 to 1000")
    return speed


def replay_match(
    match: MatchArgument,
    at: Annotated[
        int | None, typer.Option(min=0, help="Show only the turn with this number.")
    ] = None,
    viewer: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="AGENT",
            help="Show the match as this player saw it, with its legal moves.",
        ),
    ] = None,
    speed: Annotated[
        float | None,
        typer.Option(callback=_check_speed, help="On a terminal, play this many moves a second."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Replay a match from its log. On a terminal, step through it with the arrow keys.

    In piped output, square brackets mark the last move and round ones a flipped
    disc. With --json it prints one event on each line, or with --as one view,
    together with any notes.
    """

    async def read(store: Store, match_id: str) -> tuple[list[Frame], Tries, list[ShownNote]]:
        frames = await replay(store, match_id)
        players = list(frames[0].match.players.values())
        tries = await store.read(queries.tries, match_id, players, MAX_TRIES_SHOWN)
        return frames, tries, await read_notes(store, match_id, OPERATOR, frames[-1].match)

    frames, tries, notes = read_match(match, read)
    last, out = len(frames) - 1, console()
    if at is not None and at > last:
        raise UsageError(f"This match's turns run from 0 to {last}.")
    mark = _seat_of(viewer, frames[0].match) if viewer else None
    if mark:
        notes = [note for note in notes if note.agent_id == frames[0].match.players[mark]]
    notes_by_turn = _by_view(notes) if mark and as_json else by_frame(notes, last)

    def render_turn(turn: int) -> Text:
        return render_frame(
            frames[turn], mark, out, tries, notes_by_turn.get(turn, ()), folded=True
        )

    is_interactive = sys.stdout.isatty() and not out.is_dumb_terminal and not as_json and at is None
    if is_interactive and (speed or _has_keyboard()):
        _step_through(render_turn, last, speed, out)
    else:
        shown = frames if at is None else frames[at : at + 1]
        print_frames(shown, mark, as_json, tries, notes_by_turn)


def _by_view(notes: Sequence[ShownNote]) -> dict[int, list[ShownNote]]:
    """One player's notes, by the turn number of the view that they answered."""
    return {turn_number: turn for (_, turn_number), turn in by_turn(notes).items()}


def _seat_of(viewer: str, match: Match) -> Mark:
    """The mark of an agent, of an imported name, or of `B` or `W` themselves."""
    seats = match.setup.seats.items()
    named = [m for m, seat in seats if viewer.lower() == (seat.agent_id or seat.name or "").lower()]
    if marks := named or [mark for mark, _ in seats if mark == viewer]:
        return marks[0]
    raise UsageError(
        f"{viewer[:64]!r} has no seat here: {' and '.join(match.players.values())} do."
    )


def print_frames(
    frames: Sequence[Frame],
    mark: Mark | None,
    as_json: bool,
    tries: Tries | None = None,
    notes_by_turn: Mapping[int, Sequence[ShownNote]] | None = None,
) -> None:
    out = console()
    for frame in frames:
        notes = (notes_by_turn or {}).get(frame.match.turn_number, ())
        if not as_json:
            drawn = render_frame(frame, mark, out, tries, notes)
            out.print(Segments(drawn.render(out, end="\n\n")))  # No line is wrapped: skip that.
        elif mark:
            _print_with_notes(views(frame.match)[mark], notes)
        else:
            action, *consequences = frame.events
            _print_with_notes(action, notes)
            for event in consequences:
                print_json(event)
    if not (as_json or out.color_system):
        print(PLAIN_LEGEND + ("   * legal" if mark else ""))


def _print_with_notes(line: object, notes: Sequence[ShownNote]) -> None:
    print_json({**to_builtins(line), "notes": notes} if notes else line)


def render_frame(
    frame: Frame,
    mark: Mark | None,
    out: Console,
    tries: Tries | None = None,
    notes: Sequence[ShownNote] = (),
    folded: bool = False,
) -> Text:
    """Draw one turn, and tell what happened in it. `mark` adds that player's legal moves."""
    match = frame.match
    view, counts = views(match)[mark or "B"], match.piece_counts
    heading = f"Turn {match.turn_number}   Black {counts['B']}   White {counts['W']}"
    board = draw(view, out, view.valid_moves if mark else ())
    lines = [
        *_event_lines(frame, tries or {}),
        *(line for n in notes for line in note_lines(n, folded)),
    ]
    told = Text("\n".join(map(printable, lines)))
    return Text("\n").join([Text(heading, "bold"), board, told])


def _event_lines(frame: Frame, tries: Tries) -> Iterator[str]:
    """Tell a turn's events. Rejected tries come before the move or the ending that followed."""
    match = frame.match
    yield from _rejected(tries, match.turn_number - 1)
    for event in (envelope.data for envelope in frame.events):
        if isinstance(event, events.MatchEnded) and event.reason in _ENDED_WITHOUT_ACTION:
            yield from _rejected(tries, match.turn_number)
        yield _describe(event, match)
        if isinstance(event, events.MatchEnded) and event.lost_result:
            yield why_aborted(event.lost_result)
        if isinstance(event, events.DiscPlaced) and match.setup.clock and not event.opening:
            yield f"The move took {event.charged_ms} ms."


def _rejected(tries: Tries, turn_number: int) -> Iterator[str]:
    first, count = tries.get(turn_number, ([], 0))
    for each in first:
        yield f"{each.agent_id} was rejected ({each.code}): {shortened(each.message or '')}"
    if count > len(first):
        yield f"...and {count - len(first)} more rejected tries."


def _describe(event: events.Event, match: Match) -> str:
    def who(mark: Mark) -> str:
        return f"{match.players[mark]} ({COLOURS[mark]})"

    match event:
        case events.MatchCreated():
            return f"{who('B')} against {who('W')}."
        case events.DiscPlaced(mark, row, col, flipped):
            flips, kind = ", ".join(map(str, flipped)), " (opening)" if event.opening else ""
            return f"{who(mark)} plays {Square(row, col)}{kind}, flipping {flips}."
        case events.TurnSkipped(mark):
            return f"{who(mark)} has no legal move, and is skipped."
        case events.PlayerResigned(mark):
            return f"{who(mark)} resigns."
        case events.MoveRejected(mark, code):
            return f"{who(mark)} sends an illegal move: {code}."
        case events.MatchEnded() if match.result:
            return outcome(match.result, match.players["B"], match.players["W"])
        case events.MatchAnnulled(reason):
            return f"The result is annulled: {reason}"
    return type(event).__name__


def _has_keyboard() -> bool:
    return sys.platform != "win32" and os.isatty(_STDIN)


def _step_through(
    render_turn: Callable[[int], Text], last: int, speed: float | None, out: Console
) -> None:
    """Show one turn at a time. With a `speed`, play to the end unless a key takes over."""
    turn = 0
    playing = unattended = speed is not None
    with suppress(KeyboardInterrupt), _keys_unbuffered(), out.screen() as screen:
        while not (unattended and turn == last):
            footer = Text(f"\n{turn}/{last}   {_KEY_HELP}", "dim")
            screen.update(Text("\n").join([render_turn(turn), footer]))
            keys = _read_keys(1 / (speed or DEFAULT_MOVES_PER_SECOND) if playing else None)
            unattended = unattended and not keys
            for key in takewhile(lambda key: key != "quit", keys or ["tick"]):
                match key:
                    case "tick":
                        turn, playing = min(turn + 1, last), turn + 1 < last
                    case "play":
                        turn, playing = 0 if turn == last else turn, not playing
                    case "next":
                        turn, playing = min(turn + 1, last), False
                    case "back":
                        turn, playing = max(turn - 1, 0), False
                    case "first" | "last":
                        turn, playing = 0 if key == "first" else last, False
            if "quit" in keys:
                break
    out.print(render_turn(turn))


def _read_keys(seconds: float | None) -> list[str]:
    """Wait for the next keys; none if the time runs out first."""
    if not _has_keyboard():
        time.sleep(seconds or 0)
        return []
    if not select.select([_STDIN], [], [], seconds)[0]:
        return []
    typed = b""
    with suppress(OSError):
        typed = os.read(_STDIN, 4096)
    return [_KEYS.get(key, "other") for key in _KEY.findall(typed)] or ["quit"]


@contextmanager
def _keys_unbuffered() -> Iterator[None]:
    if not _has_keyboard():
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(_STDIN)
    tty.setcbreak(_STDIN)
    try:
        yield
    finally:
        with suppress(termios.error):  # The terminal may have closed.
            termios.tcsetattr(_STDIN, termios.TCSAFLUSH, before)
