"""Words for people: counts with their nouns, and the check of a line that someone typed."""

import unicodedata

_JOINERS = "\u200b\u200c\u200d\u2060"
"""Spaces of no width. Pasted text has them, and Persian and emoji need them."""
_CONTROLS = {"\n": "a line break", "\r": "a line break", "\t": "a tab"}


def plural(count: int, one: str, many: str = "") -> str:
    """A count with its noun, as "1 game" or "1,200 games". Give `many` unless it only adds an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def is_space(char: str) -> bool:
    """Whether a character is a space of any width, such as a no-break space."""
    return char in _JOINERS or unicodedata.category(char) == "Zs"


def is_blank(text: str) -> bool:
    """Whether a text has nothing to see."""
    return all(char.isspace() or is_space(char) for char in text)


def line_fault(what: str, text: str, max_length: int) -> str | None:
    """Why a text is not one short line, in a sentence about `what` it is. None if it is one."""
    if len(text) > max_length:
        return f"{what} may have at most {max_length} characters, and this has {len(text):,}."
    for place, char in enumerate(text, 1):
        if not (char.isprintable() or is_space(char)):
            found = _CONTROLS.get(char, f"U+{ord(char):04X}, which cannot be shown")
            return f"{what} is one line of plain text, but character {place} is {found}."
    return None
