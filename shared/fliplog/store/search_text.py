"""Normalising names, details and search words, so that a search ignores case and accents.

What is stored is compared in an audit, so a change to it needs a migration.
"""

import unicodedata

# Letters that people type as plain ones, but that Unicode does not decompose.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)
_VERSUS = {"vs", "vs.", "v", "v.", "-", "\N{EN DASH}", "\N{EM DASH}"}


def fold(text: str) -> str:
    """The text without case, accents or variant forms: `Lévy` gives `levy`."""
    decomposed = unicodedata.normalize("NFKD", text)
    bare = "".join(char for char in decomposed if not unicodedata.combining(char))
    return bare.casefold().translate(_PLAIN)


def folded_names(black: str, white: str) -> str:
    """Both players' names, folded. No word of a search can span the space between them."""
    return fold(f"{black} {white}")


def storable(detail: str | None) -> str | None:
    """A date or an event as a column holds it: None if empty, and no NUL, for Postgres's sake."""
    return detail.replace("\0", "\N{REPLACEMENT CHARACTER}") if detail else None


def search_words(text: str) -> list[str]:
    """A search's distinct words, folded, without any `vs` or dash between two of them."""
    words = fold(text).replace(",", " ").split()
    between = [word for word in words[1:-1] if word not in _VERSUS]
    return list(dict.fromkeys([*words[:1], *between, *words[-1:]]))
