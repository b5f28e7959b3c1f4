"""Starting a match from a turn of another."""

from msgspec.structs import replace

from fliplog.domain.commands import CreateMatch
from fliplog.domain.events import Origin
from fliplog.errors import UsageError
from fliplog.features.matches.replay import placements, replay
from fliplog.rules import transcript
from fliplog.store.contract import Store


async def branch(store: Store, action: CreateMatch, match_id: str, turn: int) -> CreateMatch:
    """Make the action start where a match stood at a turn. Raises UsageError.

    The moves until then become its opening, so turns keep their numbers, and an engine that
    takes only moves can follow.
    """
    frames = await replay(store, match_id)
    if not frames:
        raise UsageError(f"The log holds no position of {match_id}.")
    squares = [square for _, _, square in placements(frames)]
    board, setup = frames[-1].match.board, frames[0].match.setup
    # A match that was resigned, or lost on time, can go on from its last position.
    last = len(squares) if board.can_move("B") or board.can_move("W") else len(squares) - 1
    if not 0 <= turn <= last:
        fault = "is over at turn" if turn == len(squares) else "has no position at turn"
        advice = f"Choose a turn from 0 to {last}." if last >= 0 else "No one ever had a move."
        raise UsageError(f"Match {match_id} {fault} {turn}. {advice}")
    return replace(
        action,
        size=setup.size,
        start=setup.start,
        opening=transcript(squares[:turn]),
        origin=Origin("practice", {"fromMatch": match_id, "atTurn": str(turn)}),
        unrated=True,
    )
