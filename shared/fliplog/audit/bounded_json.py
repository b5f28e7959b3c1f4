"""Decoding a stranger's large JSON within a fixed amount of memory.

A library's decoder builds every value before anything can be counted, and a text of small values
takes many times its size. So this one reads a window at a time, and counts as it builds.
"""

import json
import re
import sys
from typing import NamedTuple, TextIO

MAX_DEPTH = 8
MAX_STRING_CHARACTERS = 4 << 20
MIN_CHARACTERS_PER_VALUE = 32
"""On average. A proof's shortest strings are hashes of 44 characters, and most are far longer."""
_UNCOUNTED_VALUES = 100_000
_SLOT_BYTES = 16
"""A value's place in its list, and in the copy of the list that validation makes."""
_SPACE = re.compile(r"[ \t\r\n]*")
_decode_scalar = json.JSONDecoder().raw_decode


class SizeLimits(NamedTuple):
    """How long a text may be, and how many bytes of memory its values may take."""

    max_characters: int
    max_memory: int


def decode_bounded(file: TextIO, limits: SizeLimits) -> object:
    """Decode all of a file. Raises ValueError, which names the fault or the limit."""
    decoder = _Decoder(file, limits)
    value = decoder.value(depth=1)
    if decoder.peek():
        raise decoder.fault("more follows the JSON")
    return value


class _Decoder:
    """A place `_at` in a `_window` of the text. `_passed` characters came before the window."""

    def __init__(self, file: TextIO, limits: SizeLimits) -> None:
        self._file, self._limits = file, limits
        self._window, self._at, self._passed, self._has_more = "", 0, 0, True
        self._values = self._memory = 0

    def value(self, depth: int) -> object:
        value: object
        first = self.peek()
        if first not in ("[", "{"):
            value = self._scalar()
        elif depth > MAX_DEPTH:
            raise self.fault(f"it nests over {MAX_DEPTH} levels deep")
        else:
            self._at += 1
            value = self._array(depth) if first == "[" else self._object(depth)
        self._count(value)
        return value

    def peek(self) -> str:
        """The next character that is no space, or none at the end. The window holds its value."""
        while True:
            space = _SPACE.match(self._window, self._at)
            assert space
            self._at = space.end()
            if len(self._window) - self._at > MAX_STRING_CHARACTERS or not self._has_more:
                return self._window[self._at : self._at + 1]
            self._slide()

    def fault(self, cause: str) -> ValueError:
        return ValueError(f"{cause}, at character {self._passed + self._at:,}")

    def _array(self, depth: int) -> list[object]:
        items: list[object] = []
        while not self._take("]"):
            if items:
                self._expect(",")
            items.append(self.value(depth + 1))
        return items

    def _object(self, depth: int) -> dict[object, object]:
        items: dict[object, object] = {}
        while not self._take("}"):
            if items:
                self._expect(",")
            if self.peek() != '"':
                raise self.fault("a key is missing")
            key = self.value(depth + 1)
            self._expect(":")
            items[key] = self.value(depth + 1)
        return items

    def _scalar(self) -> object:
        too_long = f"a string has over {MAX_STRING_CHARACTERS:,} characters"
        try:
            value, end = _decode_scalar(self._window, self._at)
        except json.JSONDecodeError as error:
            is_cut = self._has_more and error.msg.startswith("Unterminated")
            raise self.fault(too_long if is_cut else "the JSON is broken") from None
        if end - self._at > MAX_STRING_CHARACTERS:
            raise self.fault(too_long)
        if isinstance(value, str) and not value.isascii():
            value.encode()  # It refuses half of a surrogate pair, which `json` lets through.
        self._at = end
        return value

    def _take(self, character: str) -> bool:
        if found := self.peek() == character:
            self._at += 1
        return found

    def _expect(self, character: str) -> None:
        if not self._take(character):
            raise self.fault(f"a {character!r} is missing")

    def _count(self, value: object) -> None:
        self._values += 1
        self._memory += sys.getsizeof(value) + _SLOT_BYTES
        if (self._values - _UNCOUNTED_VALUES) * MIN_CHARACTERS_PER_VALUE > self._passed + self._at:
            raise self.fault("it has too many tiny values")
        if self._memory > self._limits.max_memory:
            raise self.fault(f"its values take over {self._limits.max_memory >> 20} MiB of memory")

    def _slide(self) -> None:
        more = self._file.read(MAX_STRING_CHARACTERS)
        self._passed += self._at
        self._window, self._at, self._has_more = self._window[self._at :] + more, 0, bool(more)
        if self._passed + len(self._window) > self._limits.max_characters:
            raise ValueError(f"it has over {self._limits.max_characters >> 20} MiB")
