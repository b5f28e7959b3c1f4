"""Notes and faults as lines for a terminal. Agents' text in these lines is not escaped yet."""

from collections.abc import Iterator

from fliplog.display.terminal import shortened
from fliplog.domain.wording import plural
from fliplog.features.notes.reading import ShownNote
from fliplog.protocol.notes import FaultReport

MAX_FOLDED_LINES = 4
_DROPPED = {"over_quota": "was not kept: the agent was over its quota", "erased": "was erased"}


def note_lines(note: ShownNote, folded: bool = False) -> Iterator[str]:
    """A note with its fault, if it has one. A `folded` one keeps to a few short lines."""
    if fault := note.fault:
        kind = fault.kind if fault.fatal else f"{fault.kind} (forgiven)"
        yield f"Fault of {note.agent_id} on turn {note.turn_number}: {kind}"
    else:
        yield f"Note of {note.agent_id} on turn {note.turn_number}:"
    lines = list(note_details(note))
    if folded:
        yield from map(shortened, lines[:MAX_FOLDED_LINES])
        if len(lines) > MAX_FOLDED_LINES:
            more = plural(len(lines) - MAX_FOLDED_LINES, "more line")
            yield f"  ...and {more}, which --at prints."
    else:
        yield from lines


def note_details(note: ShownNote) -> Iterator[str]:
    """All of a note but its heading, indented."""
    if note.numbers:
        yield "  " + ", ".join(f"{name} {number}" for name, number in note.numbers.items())
    if note.fault:
        yield from _fault_details(note.fault)
    if note.text:
        if note.fault:
            yield "  Its note:"
        yield from quoted(note.text)
    if note.dropped:
        yield f"  Its text {_DROPPED[note.dropped]}."


def _fault_details(fault: FaultReport) -> Iterator[str]:
    if fault.message:
        yield from quoted(fault.message)
    if fault.said is not None:
        yield "  It said:"
        yield from quoted(fault.said)
    if fault.last_lines:
        yield "  Its last lines:"
        yield from quoted("\n".join(fault.last_lines))


def quoted(text: str) -> Iterator[str]:
    """Put a bar before each line, so that none can pass for the arena's own."""
    return (f"  | {line.expandtabs(4)}" for line in text.splitlines())
