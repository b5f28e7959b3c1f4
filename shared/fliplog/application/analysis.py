"""Preparing a finished match for the engine's analysis."""

from collections.abc import Sequence
from itertools import pairwise

from fliplog.application.replay import Frame
from fliplog.domain.events import DiscPlaced
from fliplog.engine.analysis import Placement
from fliplog.rules import Square


def placements(frames: Sequence[Frame]) -> list[Placement]:
    """Each disc that was placed, with the board before it."""
    return [
        Placement(before.match.board, placed.mark, Square(placed.row, placed.col))
        for before, after in pairwise(frames)
        if isinstance(placed := after.events[0].data, DiscPlaced)
    ]
