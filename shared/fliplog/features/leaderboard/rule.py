"""Which finished matches count for the leaderboard. An annulled match never does."""

from typing import NamedTuple

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.clock import DEFAULT_CLOCK
from fliplog.domain.events import Reason


class RatingRule(NamedTuple):
    """The matches that are left out of the ratings."""

    # A game that one side never played says nothing of either's strength, and costs nothing to
    # repeat. The discs of an imposed opening are nobody's moves.
    both_must_move: bool = True
    # An aborted match has no result.
    unrated_reasons: tuple[Reason, ...] = ("aborted",)
    # An import was played elsewhere. Practice is any match that was created as unrated.
    unrated_origins: tuple[str, ...] = ("import", "practice")
    # A house bot's loss on time is left out where its opponent asked for the match: that player
    # picked the clock, and could pick one too short to keep.
    excused_agents: tuple[str, ...] = HOUSE_BOTS
    excused_origins: tuple[str, ...] = ("challenge", "seek")
    # A player could finish the games that it wins, and stall in the others. It is stalling while
    # its move may take longer than `max_move_ms`, or the game is older than `max_game_ms`. Its wins
    # then do not count yet, from one move's time before that game began.
    max_move_ms: int = DEFAULT_CLOCK.allowance(0)
    max_game_ms: int = 30 * 60 * 1000


RATING_RULE = RatingRule()
