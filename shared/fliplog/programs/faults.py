"""The ways in which a program fails to give a move."""

from typing import Literal

Kind = Literal["crash", "hang", "flood", "unreadable", "illegal", "unsupported"]


class ProgramError(Exception):
    """`str()` completes "The program …". It is bounded, and safe to print on a terminal."""

    def __init__(self, kind: Kind, what: str) -> None:
        super().__init__(what)
        self.kind = kind


def shown(text: str, most: int = 160) -> str:
    """A program's words, cut short and with each control character spelled out."""
    cut = text if len(text) <= most else f"{text[:most]}…"
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in cut)
