"""Finding the games of a comparison that repeat an earlier one, move for move."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from hashlib import blake2b
from typing import NamedTuple

from fliplog.domain.events import DiscPlaced, Event, GameEnded
from fliplog.domain.tournament.state import Tournament

MAX_CHANCE_REPEATS = 0.1
"""The share of pairs that may repeat unremarked. Players that vary also meet a game twice."""
MAX_CHANCE_MIRRORS = 0.5
"""The same for mirrored pairs, which do no harm, and are common where few moves are possible."""

Pair = tuple[GameEnded, GameEnded]
MoveDigests = Mapping[str, bytes]
"""The `move_digest` of matches, by id. It must have those of `possible_repeats`."""


class Repeats(NamedTuple):
    """A comparison's pairs that repeat games. A list is empty if chance could explain its pairs.

    A `repeated` pair has a game that an earlier pair had, with the same colours. In a `mirrored`
    one both entrants chose the same moves, so it is one game with the colours swapped.
    """

    repeated: list[Pair]
    mirrored: list[Pair]

    @property
    def repeated_games(self) -> set[int]:
        return {result.game for pair in self.repeated for result in pair}


def move_digest(size: int, events: Iterable[Event]) -> bytes:
    """A digest of a match's moves, which is the same if the board is turned or reflected."""
    last = size - 1
    squares = [(each.row, each.col) for each in events if isinstance(each, DiscPlaced)]
    turned = [(last - row, last - col) for row, col in squares]
    # The starting position has four symmetries: each of these two, and its transpose.
    images = (
        bytes(number for square in image for number in square[::order])
        for image in (squares, turned)
        for order in (1, -1)
    )
    return blake2b(min(images), digest_size=16).digest()


def possible_repeats(state: Tournament) -> list[str]:
    """The matches that have the same opening and result as another, and so may repeat it."""
    summaries = {
        result.match_id: _opening_and_result(state, result)
        for pair in state.tested_pairs()
        for result in pair
        if result.match_id
    }
    counts = Counter(summaries.values())
    return [match_id for match_id, summary in summaries.items() if counts[summary] > 1]


def find_repeats(state: Tournament, digests: MoveDigests) -> Repeats:
    """Find a comparison's repeats. Any other tournament has none."""
    pairs, repeated, mirrored = state.tested_pairs(), [], []
    seen: set[tuple[str, Hashable]] = set()
    for pair in pairs:
        one, other = (
            (_opening_and_result(state, each), digests.get(each.match_id or "")) for each in pair
        )
        games = {(pair[0].black, one), (pair[1].black, other)}
        if games & seen:
            repeated.append(pair)
        if one == other:
            mirrored.append(pair)
        seen |= games
    return Repeats(
        repeated if len(repeated) > MAX_CHANCE_REPEATS * len(pairs) else [],
        mirrored if len(mirrored) > MAX_CHANCE_MIRRORS * len(pairs) else [],
    )


def _opening_and_result(state: Tournament, result: GameEnded) -> Hashable:
    """What a tournament's own events tell of a game: its opening and its ending."""
    opening, discs = state.opening(result.game), result.piece_counts
    return opening, result.winner_mark, result.reason, discs["B"], discs["W"]
