"""Restores from a backup: the stream that lists them, and the match ids that they retire."""

from msgspec import Struct

from fliplog.domain.events import LogRestored, LostResult, MatchLost
from fliplog.rules.squares import COLOURS

RESTORES_STREAM = "log:restores"


class Restores(Struct, frozen=True, gc=False):
    """The state of `log:restores`: the epoch that the latest restore began."""

    epoch: str


class LostMatch(Struct, frozen=True, gc=False):
    """The state of a match id that a restore lost. It takes no further event."""

    result: LostResult | None

    @property
    def explanation(self) -> str:
        shown = describe(self.result) if self.result else "no result"
        return (
            "The match was lost when a backup was restored, and its id is never used again. "
            f"The feed had shown {shown}."
        )


def begin_lost_match(event: MatchLost) -> LostMatch:
    return LostMatch(event.result)


def evolve(state: Restores | None, event: LogRestored) -> Restores:
    return Restores(event.epoch)


def why_aborted(result: LostResult) -> str:
    return f"Its ending was lost when a backup was restored. The feed had shown {describe(result)}."


def describe(result: LostResult) -> str:
    """A lost result as a phrase, such as `a win for White (bob), 13-51, completed`."""
    if result.winner_mark:
        agent = f" ({result.winner})" if result.winner else ""
        outcome = f"a win for {COLOURS[result.winner_mark]}{agent}"
    else:
        outcome = "a draw" if result.reason == "completed" else "no winner"
    discs = f"{result.piece_counts.get('B', 0)}-{result.piece_counts.get('W', 0)}"
    return f"{outcome}, {discs}, {result.reason}" + (", annulled" if result.annulled else "")
