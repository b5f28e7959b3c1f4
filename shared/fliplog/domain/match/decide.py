"""The rules of play: what a move, a resignation, the clock or an operator does to a match."""

from msgspec.structs import replace

from fliplog.domain import events, instants
from fliplog.domain.agent import HOST
from fliplog.domain.commands import (
    AbortMatch,
    AnnulMatch,
    Command,
    HostedAction,
    HostedMove,
    HostedResign,
    Move,
    Resign,
    RetireMatch,
    TimeOut,
)
from fliplog.domain.decision import Code, Decision, accept, reject, reject_bad_reason
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Timing
from fliplog.rules import Board, Mark, Square, other


def decide_action(match: Match, command: Command, timing: Timing | None) -> Decision:
    """Decide a command in a match. `timing` is None until the open turn has been offered.

    An action's `sig` is kept in its event as it is: checking it is the caller's work.
    """
    action, mark = command.action, match.own_mark(command.agent_id)
    if isinstance(action, AnnulMatch):
        return _annul(match, action.reason)
    if mark is None and isinstance(action, (Move, Resign)):
        return reject("not_a_player", "You have no seat in this match; check the matchId.")
    if match.to_move is None:
        return reject("match_over", "The match is over; there is nothing more to send.")
    if command.turn_number is not None and command.turn_number != match.turn_number:
        return reject("stale_turn", f"The match is at turn {match.turn_number}; answer that view.")
    if isinstance(action, HostedAction):
        return _act_as_host(match, match.to_move, command.agent_id, action)
    if isinstance(action, Move):
        if mark != match.to_move:
            return reject("not_your_turn", "It is your opponent's turn; wait for yours.")
        return _move(match, match.to_move, action, timing)
    if isinstance(action, Resign) and mark:
        return _resign(match, mark, action.sig)
    if isinstance(action, AbortMatch):
        return _abort(match, action.reason)
    if isinstance(action, RetireMatch):
        if action.result is None:
            return reject("match_in_play", "The match lost no result, and so plays on.")
        return accept(replace(ending(match, "aborted", None), lost_result=action.result))
    assert isinstance(action, TimeOut), "every action in a match has a branch here"
    if timing and timing.late and match.awaits_agent:
        return accept(_time_out(match, match.to_move, timing))
    return reject("forbidden", "The player to move still has time.")


def place_disc(
    match: Match,
    mark: Mark,
    square: tuple[int, int],
    charged_ms: int = 0,
    opening: bool = False,
    sig: str | None = None,
) -> Decision:
    """Place a disc, with all that follows from it; or say why the rules forbid it."""
    flipped = match.board.flips(mark, square)
    if not flipped:
        return _illegal_move(match, mark, Square(*square), sig)
    placed = events.DiscPlaced(mark, square[0], square[1], flipped, charged_ms, opening, sig)
    board = match.board.with_discs(mark, (square, *flipped))
    return accept(placed, *consequences(match, board, other(mark)))


def consequences(match: Match, board: Board, due: Mark) -> tuple[events.MatchEvent, ...]:
    """The events that follow a position: none if `due` can move, else a skip or the end."""
    if board.can_move(due):
        return ()
    if board.can_move(other(due)):
        return (events.TurnSkipped(due),)
    lead = board.count("B") - board.count("W")
    winner: Mark | None = "B" if lead > 0 else "W" if lead < 0 else None
    return (ending(replace(match, board=board), "completed", winner),)


def ending(match: Match, reason: events.Reason, winner: Mark | None) -> events.MatchEnded:
    """The event that ends a match as it stands."""
    agent_id = match.setup.seats[winner].agent_id if winner else None
    return events.MatchEnded(agent_id, winner, reason, match.piece_counts)


def _move(match: Match, mark: Mark, move: Move, timing: Timing | None) -> Decision:
    charged_ms = timing.charged_ms if timing else 0
    if timing and charged_ms > timing.allowance_ms:
        over = charged_ms - timing.allowance_ms
        message = f"Your move entered {over} ms after your time ran out."
        return reject("match_over", message, _time_out(match, mark, timing))
    return place_disc(match, mark, (move.row, move.col), charged_ms, False, move.sig)


def _resign(match: Match, mark: Mark, sig: str | None = None) -> Decision:
    return accept(events.PlayerResigned(mark, sig), ending(match, "resignation", other(mark)))


def _act_as_host(match: Match, to_move: Mark, actor: str, action: HostedAction) -> Decision:
    mark = action.mark if isinstance(action, HostedResign) else to_move
    if actor != HOST or not match.is_hosted(mark):
        return reject("forbidden", "Only the host sends that, and only for a hosted seat.")
    if isinstance(action, HostedResign):
        return _resign(match, mark)
    if isinstance(action, HostedMove):
        if not 0 <= action.charged_ms <= match.allowance_ms:
            return reject("malformed", "A move's time lies within its turn's allowance.")
        return place_disc(match, mark, (action.row, action.col), action.charged_ms)
    began = action.offered_at
    credit = began, began + action.credited_ms
    return accept(_time_out(match, mark, Timing(began, began, match.allowance_ms, (credit,))))


def _time_out(match: Match, mark: Mark, timing: Timing) -> events.MatchEnded:
    return replace(
        ending(match, "timeout", other(mark)),
        offered_at=instants.to_text(timing.offered_at),
        deadline=instants.to_text(timing.deadline),
        credited_ms=timing.deadline - timing.offered_at - timing.allowance_ms,
    )


def _illegal_move(match: Match, mark: Mark, square: Square, sig: str | None) -> Decision:
    board, limit = match.board, match.setup.max_illegal_moves
    code: Code
    if not board.contains(square):
        code, fault = "off_board", f"row and col run from 0 to {board.size - 1}"
    elif board.at(square):
        code, fault = "occupied", f"{square} is occupied"
    else:
        code, fault = "no_flips", f"A disc on {square} would flip nothing"
    legal = ", ".join(f"{move} [{move.row}, {move.col}]" for move in board.legal_moves(mark))
    message = f"{fault}. Legal moves: {legal}."
    if limit is None:
        return reject(code, message)
    rejected = events.MoveRejected(mark, code)
    if sig is not None:
        rejected = replace(rejected, row=square.row, col=square.col, sig=sig)
    if match.illegal_moves.count(mark) + 1 < limit:
        return reject(code, message, rejected)
    message = f"{fault}. That was illegal move {limit} of {limit}, and forfeits the match."
    return reject(code, message, rejected, ending(match, "forfeit", other(mark)))


def _abort(match: Match, reason: str | None) -> Decision:
    if reason is not None and (rejected := reject_bad_reason(reason)):
        return rejected
    return accept(replace(ending(match, "aborted", None), abort_reason=reason))


def _annul(match: Match, reason: str) -> Decision:
    if rejected := reject_bad_reason(reason):
        return rejected
    if match.result is None:
        return reject("match_in_play", "The match has no result to annul; abort it instead.")
    if match.annulled:
        return reject("match_over", "The match is annulled already.")
    return accept(events.MatchAnnulled(reason))
