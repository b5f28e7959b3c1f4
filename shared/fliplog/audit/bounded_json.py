"""Reading a stranger's large JSON, a value at a time, within a fixed amount of memory.

A library's decoder builds every value before anything can be counted, and a text of small values
takes many times its size. So the library is only shown a window of the text. An array or an object
that does not end within the window is taken apart, and its members are counted as they are built.
"""

import json
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple, TextIO

import msgspec

MAX_DEPTH = 8
"""Of the arrays and objects that are taken apart."""
MAX_STRING_CHARACTERS = 4 << 20
MIN_CHARACTERS_PER_VALUE = 32
"""On average. A proof's shortest strings are hashes of 44 characters, and most are far longer."""
WINDOW_CHARACTERS = 128 << 10
"""How much of the text, at least, lies ahead in the window."""
_UNCOUNTED_VALUES = 100_000
_SLOT_BYTES = 16
"""A value's place in its list, and in the copy of the list that validation makes."""
_MAX_BYTES_PER_CHARACTER = 50
"""What the values of an array or an object may take, as in `[[[]]]`."""
_SPACE = re.compile(r"[ \t\r\n]*")
_decode = json.JSONDecoder().raw_decode


class SizeLimits(NamedTuple):
    """How long a text may be, and how many bytes of memory any one value from it may take."""

    max_characters: int
    max_memory: int


class JsonReader:
    """A place in a JSON text. Each method raises ValueError, which names the fault or the limit.

    The place is `_at` in a `_window` of the text, and `_passed` characters came before the window.
    """

    def __init__(self, file: TextIO, limits: SizeLimits, window: int = WINDOW_CHARACTERS) -> None:
        self._file, self._limits, self._min_ahead = file, limits, window
        self.rewind()

    def rewind(self) -> None:
        """Go to the beginning of the text."""
        self._file.seek(0)
        self._window, self._at, self._passed, self._has_more = "", 0, 0, True
        self._depth = self._values = self._memory = 0

    def value(self) -> object:
        """Read the next value whole."""
        self._memory = 0
        return self._value()

    def items(self) -> Iterator[None]:
        """Go through an array, stopping before each item. The caller must read that item."""
        return self._members("[", "]")

    def keys(self) -> Iterator[str]:
        """Go through an object, yielding each key. The caller must read that key's value."""
        for _ in self._members("{", "}"):
            if self._peek() != '"':
                raise self._fault("a key is missing")
            key = str(self._value())
            self._expect(":")
            yield key

    def expect_end(self) -> None:
        if self._peek():
            raise self._fault("more follows the JSON")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        if self._depth == MAX_DEPTH:
            raise self._fault(f"it nests over {MAX_DEPTH} levels deep")
        self._expect(opening)
        self._depth += 1
        if not self._take(closing):
            yield
            while not self._take(closing):
                self._expect(",")
                yield
        self._depth -= 1

    def _value(self) -> object:
        first = self._peek()
        value = self._container(first) if first in ("[", "{") else self._scalar()
        self._values += 1
        self._memory += sys.getsizeof(value) + _SLOT_BYTES
        if (self._values - _UNCOUNTED_VALUES) * MIN_CHARACTERS_PER_VALUE > self._passed + self._at:
            raise self._fault("it has too many tiny values")
        if self._memory > self._limits.max_memory:
            raise self._fault(f"its values take over {self._limits.max_memory >> 20} MiB of memory")
        return value

    def _container(self, opening: str) -> object:
        try:
            value, end = _decode(self._window, self._at)
        except (json.JSONDecodeError, RecursionError):
            if opening == "[":
                return [self._value() for _ in self.items()]
            return {key: self._value() for key in self.keys()}
        self._memory += (end - self._at) * _MAX_BYTES_PER_CHARACTER
        return self._accept(value, end)

    def _scalar(self) -> object:
        too_long = f"a string has over {MAX_STRING_CHARACTERS:,} characters"
        while True:
            try:
                value, end = _decode(self._window, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or self._is_near_edge(error.pos)
                if not (is_cut and self._has_more):
                    raise self._fault("the JSON is broken") from None
                end = len(self._window)
            else:
                is_cut = self._has_more and self._is_near_edge(end)
            if end - self._at > MAX_STRING_CHARACTERS:
                raise self._fault(too_long)
            if not is_cut:
                return self._accept(value, end)
            self._slide()

    def _is_near_edge(self, place: int) -> bool:
        """Whether the window may end within an escape, a word or a number that reaches here."""
        return len(self._window) - place < len(r"\ud83d\ude00")

    def _accept(self, value: object, end: int) -> object:
        """Move past a value, unless it has half of a surrogate pair, which `json` lets through."""
        try:
            msgspec.msgpack.encode(value)
        except (UnicodeError, OverflowError, RecursionError):
            raise self._fault("a value has broken Unicode, or is out of range") from None
        self._at = end
        return value

    def _peek(self) -> str:
        """The next character that is no space, or none at the end."""
        while True:
            space = _SPACE.match(self._window, self._at)
            assert space
            self._at = space.end()
            if len(self._window) - self._at >= self._min_ahead or not self._has_more:
                return self._window[self._at : self._at + 1]
            self._slide()

    def _take(self, character: str) -> bool:
        if found := self._peek() == character:
            self._at += 1
        return found

    def _expect(self, character: str) -> None:
        if not self._take(character):
            raise self._fault(f"a {character!r} is missing")

    def _slide(self) -> None:
        more = self._file.read(2 * self._min_ahead)
        self._passed += self._at
        self._window, self._at, self._has_more = self._window[self._at :] + more, 0, bool(more)
        if self._passed + len(self._window) > self._limits.max_characters:
            raise ValueError(f"it has over {self._limits.max_characters >> 20} MiB")

    def _fault(self, cause: str) -> ValueError:
        return ValueError(f"{cause}, at character {self._passed + self._at:,}")
