"""A leaderboard of made-up games."""

from collections import Counter

from fliplog.features.leaderboard import ranking
from fliplog.features.leaderboard.outcomes import Outcome


def rank(games, in_tournaments=()):
    """Rank games that are given as Black, White, the winner's mark, and how many there were."""
    return ranking.rank(
        [
            Outcome(black, winner, is_paired, False, Counter({white: count}), Counter())
            for is_paired, some in ((False, games), (True, in_tournaments))
            for black, white, winner, count in some
        ]
    )
