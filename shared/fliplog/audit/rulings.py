"""The command that an event implies, and what the domain decides when asked it again."""

from fliplog.audit.report import FaultError
from fliplog.domain import instants
from fliplog.domain.commands import (
    AbortMatch,
    Action,
    AnnulMatch,
    Command,
    Move,
    Resign,
    TimeOut,
)
from fliplog.domain.decision import Decision, accept
from fliplog.domain.events import (
    DiscPlaced,
    Event,
    MatchAnnulled,
    MatchEnded,
    MoveRejected,
    PlayerResigned,
)
from fliplog.domain.match.decide import decide_action, ending, place_disc
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Timing
from fliplog.protocol.envelope import Envelope
from fliplog.protocol.messages import encode
from fliplog.rules import Square


def in_play(match: Match, event: Envelope[Event], asked: Action | None) -> tuple[Action, Decision]:
    """For a command's first event. `asked` supplies only what the event leaves unsaid."""
    action: Action
    timing = None
    match data := event.data:
        case DiscPlaced():
            action = Move(data.row, data.col)
            timing = Timing(0, data.charged_ms, match.allowance_ms)
        case MoveRejected():
            action = asked if isinstance(asked, Move) else _illegal_move(match, data.code)
        case PlayerResigned():
            action = Resign()
        case MatchAnnulled():
            action = AnnulMatch(data.reason)
        case MatchEnded(reason="aborted"):
            action = AbortMatch()
        case MatchEnded(reason="timeout", offered_at=str(offered), deadline=str(deadline)):
            action = asked if isinstance(asked, Move) else TimeOut()
            began = instants.from_text(offered)
            credit = began, began + (data.credited_ms or 0)
            timing = Timing(began, instants.from_text(deadline) + 1, match.allowance_ms, (credit,))
        case _:
            raise FaultError("referee", f"no command leads to {described(data)} here")
    command = Command(event.command_id, event.actor, event.stream_id, None, action)
    return action, decide_action(match, command, timing)


def in_creation(match: Match, data: Event) -> Decision:
    """For a later event of the creating command: an opening, or an imported game."""
    imported = match.setup.origin.kind == "import"
    if match.to_move and type(data) is DiscPlaced:
        return place_disc(match, match.to_move, (data.row, data.col), opening=not imported)
    if match.to_move and imported and type(data) is MatchEnded and data.reason != "completed":
        return accept(ending(match, data.reason, data.winner_mark))
    raise FaultError("referee", f"the rules do not lead to {described(data)} here")


def objection(data: Event, decision: Decision) -> FaultError:
    """Why an event is not the one that a decision begins with."""
    if decision.rejection:
        why = f"{decision.rejection.code}: {decision.rejection.message}"
        return FaultError("referee", f"{described(data)} would have been rejected as {why}")
    return mismatch(data, decision.events[0])


def mismatch(data: Event, due: Event) -> FaultError:
    return FaultError(
        "referee", f"the log has {described(data)}, but the rules give {described(due)}"
    )


def described(data: Event | Action) -> str:
    return f"{type(data).__name__} {encode(data).decode()[:300]}"


def _illegal_move(match: Match, code: str) -> Move:
    """The event keeps no square, so any square with that fault stands in for it."""
    board, mark = match.board, match.to_move or "B"
    for square in (Square(row, col) for row in range(board.size) for col in range(board.size)):
        fault = "occupied" if board.at(square) else "no_flips"
        if fault == code and not board.flips(mark, square):
            return Move(*square)
    return Move(-1, -1)
