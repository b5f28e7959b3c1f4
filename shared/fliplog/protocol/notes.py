"""Notes and fault reports as agents send them.

Reading is lenient on purpose: whatever is usable is kept, and nothing here can fail a move.
"""

import re
from collections.abc import Mapping
from itertools import islice
from numbers import Integral, Real
from typing import Any, Literal, get_args

import msgspec

from fliplog.domain.json_struct import JsonStruct
from fliplog.protocol.signatures import without_tokens

FaultKind = Literal[
    "crashed",
    "illegal_move",
    "unreadable",
    "too_slow",
    "out_of_memory",
    "build_failed",
    "not_started",
]
FAULT_KINDS: tuple[FaultKind, ...] = get_args(FaultKind)

MAX_TEXT_LENGTH = 256 * 1024
"""In bytes of UTF-8, as are the other lengths of text."""
MAX_DETAIL_LENGTH = 8 * 1024
MAX_LINE_LENGTH = 1024
MAX_LINES = 50
MAX_NUMBERS = 32
MAX_NAME_LENGTH = 64
MAX_NUMBER = 1e18
"""Far from where a sum of many would overflow."""
CUT = "\n[cut: the rest was too long to keep]"

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Note(JsonStruct, frozen=True, omit_defaults=True):
    """What an agent says beside a move: its reasoning, and figures such as `eval` or `tokens`."""

    text: str = ""
    numbers: dict[str, int | float] = msgspec.field(default_factory=dict)
    public: bool = False


class FaultReport(JsonStruct, frozen=True):
    """A fault of an agent's own. It is `fatal` if it ended the match.

    `said` is the program's answer, `message` explains the fault, and `lastLines` are the last
    that the program printed. These three are for the agent's owner alone.
    """

    kind: FaultKind
    fatal: bool = False
    said: str | None = None
    message: str | None = None
    last_lines: tuple[str, ...] = ()


class NoteBody(JsonStruct, frozen=True):
    """A note or a fault that is sent by itself, for the turn whose view had this `turnNumber`."""

    turn_number: int
    text: str | None = None
    numbers: dict[str, float] | None = None
    public: bool = False
    fault: FaultReport | None = None


class NoteMessage(JsonStruct, frozen=True):
    """The same on the notes topic, with all but its `turnNumber` in `sealed`.

    A `noteId` that its turn has seen stores nothing more.
    """

    agent_id: str
    match_id: str
    note_id: str
    turn_number: int
    sealed: str


def read_note(value: object) -> Note | None:
    """The usable part of a note, or None if it has none. A bare string is text. Never raises."""
    if isinstance(value, Note):
        value = msgspec.structs.asdict(value)
    elif isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, Mapping):
        return None
    text, numbers = _text(value.get("text"), MAX_TEXT_LENGTH), _numbers(value.get("numbers"))
    return Note(text or "", numbers, value.get("public") is True) if text or numbers else None


def read_fault_report(value: object) -> FaultReport | None:
    """The usable part of a fault report, or None if it names no known kind. Never raises."""
    if isinstance(value, FaultReport):
        value = {**msgspec.structs.asdict(value), "lastLines": value.last_lines}
    if not isinstance(value, Mapping) or value.get("kind") not in FAULT_KINDS:
        return None
    lines = value.get("lastLines")
    last = lines[-MAX_LINES:] if isinstance(lines, list | tuple) else ()
    return FaultReport(
        kind=value["kind"],
        fatal=value.get("fatal") is True,
        said=_text(value.get("said"), MAX_DETAIL_LENGTH),
        message=_text(value.get("message"), MAX_DETAIL_LENGTH),
        last_lines=tuple(_text(line, MAX_LINE_LENGTH) or "" for line in last),
    )


def note_body(turn_number: int, note: Note | None, fault: FaultReport | None) -> dict[str, Any]:
    """The body of `POST /v1/matches/{id}/notes`, within every limit and safe to encode."""
    body = {"turnNumber": turn_number, **(msgspec.to_builtins(read_note(note)) or {})}
    if fault:
        body["fault"] = msgspec.to_builtins(read_fault_report(fault))
    return body


def _text(value: object, max_bytes: int) -> str | None:
    """Text that both stores can hold, without tokens, and cut to `max_bytes` bytes."""
    if not isinstance(value, str):
        return None
    # Twice the limit, so that a token which straddles the cut is still recognised.
    text = without_tokens(_UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value[: 2 * max_bytes]))
    encoded = text.encode()
    if len(encoded) <= max_bytes and len(value) <= 2 * max_bytes:
        return text
    return encoded[: max_bytes - len(CUT)].decode(errors="ignore") + CUT


def _numbers(value: object) -> dict[str, int | float]:
    if not isinstance(value, Mapping):
        return {}
    usable = (
        (without_tokens(name), int(number) if isinstance(number, Integral) else float(number))
        for name, number in islice(value.items(), 8 * MAX_NUMBERS)
        if isinstance(name, str) and 0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()
        if isinstance(number, Real) and not isinstance(number, bool)
        if -MAX_NUMBER <= number <= MAX_NUMBER  # type: ignore[operator]
    )
    return dict(islice(usable, MAX_NUMBERS))
