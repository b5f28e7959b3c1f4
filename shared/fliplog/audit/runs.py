"""Following a run of ordinary moves at once, which is most of the work on a played match.

Once the referee has accepted a move of each side, it is known who may send that side's moves. While
the sides go on moving in turn, nobody is skipped and nothing ends. That leaves each move's flips
and its time to check. Nothing is refused here: whatever does not fit is left to the referee.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from fliplog.domain.events import DiscPlaced, Event
from fliplog.domain.match.state import Match
from fliplog.protocol.envelope import Envelope
from fliplog.rules import other


def follow_run(
    match: Match, events: Sequence[Envelope[Event]], digests: Sequence[bytes], first: int
) -> tuple[Match, int]:
    """Follow the ordinary moves from `events[first]` on. Gives the state then, and their number.

    The events before that one must have been accepted, and have led to `match`.
    """
    if not (clock := match.setup.clock):
        return match, 0
    # The last is left to the referee, since a skip or the end may follow from it.
    moves = _moves_in_turn(events, digests, first, first + match.board.size**2)[:-1]
    if not moves or moves[0].mark != match.to_move:
        return match, 0
    banks = dict(match.banks_ms)
    for move in moves:
        if not 0 <= move.charged_ms <= clock.allowance(banks[move.mark]):
            return match, 0
        banks[move.mark] = clock.bank_after(banks[move.mark], move.charged_ms)
    board, flips = match.board.play_in_turn(moves[0].mark, [(m.row, m.col) for m in moves])
    due = other(moves[-1].mark)
    if flips != [move.flipped for move in moves] or not board.can_move(due):
        return match, 0
    after = replace(
        match,
        board=board,
        to_move=due,
        banks_ms=banks,
        turn_number=match.turn_number + len(moves),
        recent=(moves[-1],),
    )
    return after, len(moves)


def _moves_in_turn(
    events: Sequence[Envelope[Event]], digests: Sequence[bytes], first: int, end: int
) -> list[DiscPlaced]:
    """The moves from `first` on that are each a new command, sent as that side's last move was."""
    if first < 2:
        return []
    own, previous = events[first - 2 : first]
    own_move, previous_move = own.data, previous.data
    if type(own_move) is not DiscPlaced or type(previous_move) is not DiscPlaced:
        return []
    if own_move.opening or own_move.mark == previous_move.mark:
        return []
    moves = []
    for event, link in zip(events[first:end], digests[first - 1 : end], strict=False):
        move = event.data
        if not (
            type(move) is DiscPlaced
            and not move.opening
            and move.mark == own_move.mark
            and event.actor == own.actor
            and (move.sig is None) == (own_move.sig is None)
            and (event.command_id != previous.command_id or event.actor != previous.actor)
            and event.version == previous.version + 1
            and event.prev_hash == link.hex()
        ):
            break
        moves.append(move)
        own, own_move, previous, previous_move = previous, previous_move, event, move
    return moves
