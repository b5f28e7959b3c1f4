"""What a search concludes."""

from typing import NamedTuple


class Verdict(NamedTuple):
    """`move` is None for a pass or a finished game. `score` is in discs."""

    move: int | None
    score: float
    exact: bool
    depth: int
    nodes: int
