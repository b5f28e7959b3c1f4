"""Judging agents' moves with the engine, over many matches."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from fliplog.engine import bots
from fliplog.engine.analysis import analyze
from fliplog.features.matches.replay import Frame, imposed_moves, placements
from fliplog.features.stats.figures import MoveQuality

BLUNDER_DISCS = 8
"""A move that loses this many discs or more is a blunder."""


class MoveJudge:
    """A tally of the discs that each agent's moves lost, over the matches that are added to it."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._prepared_sizes = say, set[int]()
        self._lost: dict[str, list[float]] = defaultdict(list)

    def add(self, frames: Sequence[Frame]) -> None:
        """Analyse a finished match, for both its players."""
        final = frames[-1].match
        if final.board.size not in self._prepared_sizes:
            bots.prepare("master", final.board.size, self._say)
            self._prepared_sizes.add(final.board.size)
        for review in analyze(final.board.size, placements(frames), imposed_moves(frames)).moves:
            if review.unit == "discs" and not review.opening:
                self._lost[final.players[review.mark]].append(review.lost)

    def quality(self, agent_id: str) -> MoveQuality:
        lost = self._lost[agent_id]
        return MoveQuality(
            moves=len(lost),
            discs_lost=round(sum(lost), 1),
            discs_lost_per_move=round(sum(lost) / len(lost), 2) if lost else None,
            blunders=sum(discs >= BLUNDER_DISCS for discs in lost),
        )
