"""Judging agents' moves with the engine, over many matches."""

from collections import defaultdict
from collections.abc import Sequence

from fliplog.engine.analysis import analyze
from fliplog.features.matches.replay import Frame, imposed_moves, placements
from fliplog.features.stats.figures import MoveQuality

BLUNDER_DISCS = 8
"""A move that loses this many discs or more is a blunder."""


class MoveJudge:
    """The discs that each agent's chosen moves lost, in the matches that it has been shown."""

    def __init__(self) -> None:
        self._lost: dict[str, list[float]] = defaultdict(list)

    def add(self, frames: Sequence[Frame]) -> None:
        """Analyse a finished match, for both its players."""
        final = frames[-1].match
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
