"""Taking a note out of an action's JSON, and parsing it apart.

A note is often a model's raw output, and may hold what a strict parser refuses: NaN, half a
surrogate pair, stray bytes, deep nesting. So its extent is found by quotes and brackets alone, and
the rest of the action goes on, byte for byte, to be validated as if it had come without one.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

MAX_BYTES_WITH_NOTE = 8 * 1024 * 1024
"""The most bytes that a body or a message may have with its note."""
NOTE_KEY = b'"note"'

_MAX_MEMBERS = 1000
_MAX_BRACKET_RUNS = 50_000
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\{")
_KEY = re.compile(rb"\s*+(" + _STRING + rb")\s*+:\s*+", re.DOTALL)
_SCALAR = re.compile(_STRING + rb'|[^\s",{}\[\]]++', re.DOTALL)
_NEXT_BRACKETS = re.compile(
    rb'(?:[^"{}\[\]]++|' + _STRING + rb")*+(?:([{\[]++)|([}\]]++))", re.DOTALL
)
_SEPARATOR = re.compile(rb"\s*+([,}])")
# `int` refuses thousands of digits, and no usable number has a hundred.
_decode = json.JSONDecoder(strict=False, parse_int=lambda digits: int(digits[:100])).decode


class _Member(NamedTuple):
    """A key of an object, with the offsets of its start, its value's start, and its end."""

    key: bytes
    start: int
    value: int
    end: int


def split_action(action: bytes) -> tuple[bytes, bytes | None]:
    """An action without its note, and the note's JSON. Any other input comes back unchanged."""
    if NOTE_KEY in action:
        with suppress(ValueError):
            return _split(action, 0)
    return action, None


def split_command(command: bytes) -> tuple[bytes, bytes | None]:
    """The same for a whole command, whose `action` has the note."""
    if NOTE_KEY in command and len(command) <= MAX_BYTES_WITH_NOTE:
        with suppress(ValueError):
            if actions := [each for each in _members(command, 0) if each.key == b'"action"']:
                return _split(command, actions[-1].value)
    return command, None


def parse_leniently(sent: bytes) -> object:
    """The value of a note's JSON, or None if it has none. Bytes that are no UTF-8 are replaced."""
    try:
        _end_of_value(b"[" + sent + b"]", 0)  # Refuses what would make millions of lists.
        return _decode(sent.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None


def _split(sent: bytes, start: int) -> tuple[bytes, bytes | None]:
    members = list(_members(sent, start))
    notes = [each for each in members if each.key == NOTE_KEY]
    if not notes:
        return sent, None
    kept = b",".join(sent[each.start : each.end] for each in members if each.key != NOTE_KEY)
    note = sent[notes[-1].value : notes[-1].end]
    rest = sent[: members[0].start] + kept + sent[members[-1].end :]
    return rest, None if note == b"null" else note


def _members(sent: bytes, start: int) -> Iterator[_Member]:
    """The members of the object at an offset. Raises ValueError if there is no such object."""
    at, runs = _expect(_OPENING, sent, start).end(), iter(range(_MAX_BRACKET_RUNS))
    for _ in range(_MAX_MEMBERS):
        key = _expect(_KEY, sent, at)
        end = _end_of_value(sent, key.end(), runs)
        yield _Member(key[1], at, key.end(), end)
        separator = _expect(_SEPARATOR, sent, end)
        if separator[1] == b"}":
            return
        at = separator.end()
    raise ValueError("too many keys")


def _end_of_value(sent: bytes, at: int, runs: Iterator[int] | None = None) -> int:
    """Where the value at an offset ends. Each run of brackets uses up one of `runs`."""
    if not sent.startswith((b"{", b"["), at):
        return _expect(_SCALAR, sent, at).end()
    depth = 0
    for _ in runs or range(_MAX_BRACKET_RUNS):
        found = _expect(_NEXT_BRACKETS, sent, at)
        depth += len(found[1]) if found[1] else -len(found[2])
        at = found.end()
        if depth <= 0:
            return at + depth
    raise ValueError("too many brackets")


def _expect(pattern: re.Pattern[bytes], sent: bytes, at: int) -> re.Match[bytes]:
    if found := pattern.match(sent, at):
        return found
    raise ValueError("not JSON")
