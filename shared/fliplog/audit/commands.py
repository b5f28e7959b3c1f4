"""The command behind an event: read from its receipt or inferred, and then decided again."""

from collections.abc import Sequence

from msgspec.structs import replace

from fliplog.audit.report import FaultError
from fliplog.domain import dispatch, instants
from fliplog.domain.agent import HOST, Agent
from fliplog.domain.commands import (
    AbortMatch,
    Action,
    AnnulMatch,
    Command,
    CreateMatch,
    HostedMove,
    HostedResign,
    HostedTimeOut,
    ImportMatch,
    Move,
    PairSeeks,
    Resign,
    RetireMatch,
    Seek,
    StartGame,
    TimeOut,
    unsigned,
)
from fliplog.domain.decision import Decision, accept
from fliplog.domain.events import (
    DiscPlaced,
    Event,
    MatchAnnulled,
    MatchCreated,
    MatchEnded,
    MoveRejected,
    PlayerResigned,
)
from fliplog.domain.match.create import create_match, import_match
from fliplog.domain.match.decide import decide_action, ending, place_disc
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Timing
from fliplog.domain.tournament.decide import DIGEST_KEYS
from fliplog.protocol.commands import read_stored_command
from fliplog.protocol.envelope import Envelope
from fliplog.protocol.messages import encode
from fliplog.protocol.signatures import without_tokens
from fliplog.rules import Square, parse_transcript
from fliplog.store.rows import ReceiptRow


def command_of(receipt: ReceiptRow) -> Command:
    agent_id, command_id = receipt.agent_id, receipt.command_id
    try:
        sent = read_stored_command(receipt.sent)
    except (ValueError, TypeError, RecursionError) as error:
        raise FaultError("receipt", f"its receipt holds no command: {error}") from None
    named = sent.agent_id, sent.command_id
    if named != (agent_id, command_id) and not alike(named, (agent_id, command_id)):
        raise FaultError("receipt", "its receipt holds another sender's command")
    return Command(command_id, agent_id, sent.match_id, sent.turn_number, sent.action)


def alike(one: object, another: object) -> bool:
    """Whether two values are equal but for tokens, which a receipt withholds."""
    if one == another:
        return True
    return without_tokens(encode(one).decode()) == without_tokens(encode(another).decode())


def creates(command: Command, match_id: str, events: Sequence[Event]) -> bool:
    """Whether a command asks for the match that begins with these refereed events."""
    action, created = command.action, events[0]
    assert isinstance(created, MatchCreated)
    if isinstance(action, ImportMatch):
        return action.match_id == match_id and _imports(action, events)
    if dispatch.new_id(command) != match_id:
        return False
    black, white = (created.seats[mark].agent_id or "" for mark in ("B", "W"))
    if isinstance(action, CreateMatch):
        agents = Agent(black, "player", ""), Agent(white, "player", "")
        made = create_match(action, *agents, created.origin.kind).events
        asked = action.black.lower(), action.white.lower()
        return asked == (black.lower(), white.lower()) and alike(made, tuple(events))
    if isinstance(action, StartGame):
        # The size, clock, opening and digests are the tournament's, whose own audit checks them.
        game = {"tournamentId": action.tournament_id, "game": str(action.game)}
        details = {k: v for k, v in created.origin.details.items() if k not in DIGEST_KEYS.values()}
        return (action.black, action.white, game) == (black, white, details)
    if isinstance(action, Seek):
        asking = {command.agent_id.lower(), (action.opponent or "").lower()}
        if asking != {black.lower(), white.lower()} or action.size != created.size:
            return False
    return (
        isinstance(action, Seek | PairSeeks) and created.origin.kind == "seek" and len(events) == 1
    )


def _imports(game: ImportMatch, events: Sequence[Event]) -> bool:
    """Whether the events are this import. Its moves were refereed, so only its ends are decided."""
    bare, end = import_match(replace(game, moves="")).events, events[-1]
    placed = [(event.row, event.col) for event in events if type(event) is DiscPlaced]
    if not (bare and alike(bare[0], events[0]) and placed == list(parse_transcript(game.moves))):
        return False
    stated = bare[-1]
    assert isinstance(stated, MatchEnded)
    return isinstance(end, MatchEnded) and (
        end.reason == "completed"
        or (end.reason, end.winner_mark) == (stated.reason, stated.winner_mark)
    )


def decide_in_play(
    match: Match, event: Envelope[Event], asked: Action | None
) -> tuple[Action, Decision]:
    """Infer the action from its first event, and decide it. `asked` fills in what that omits."""
    action: Action
    timing = None
    by_host = event.actor == HOST
    match data := event.data:
        case DiscPlaced() if by_host:
            action = HostedMove(data.row, data.col, data.charged_ms)
        case MoveRejected() if by_host:
            tried = _illegal_move(match, data.code)
            action = asked if isinstance(asked, HostedMove) else HostedMove(tried.row, tried.col, 0)
        case PlayerResigned() if by_host:
            action = HostedResign(data.mark)
        case MatchEnded(reason="timeout", offered_at=str(offered)) if by_host:
            action = HostedTimeOut(instants.from_text(offered), data.credited_ms or 0)
        case DiscPlaced():
            action = Move(data.row, data.col, data.sig)
            timing = Timing(0, data.charged_ms, match.allowance_ms)
        case MoveRejected(row=int(row), col=int(col)):
            action = Move(row, col, data.sig)
        case MoveRejected():
            action = unsigned(asked) if isinstance(asked, Move) else _illegal_move(match, data.code)
        case PlayerResigned():
            action = Resign(data.sig)
        case MatchAnnulled():
            action = AnnulMatch(data.reason)
        case MatchEnded(reason="aborted", lost_result=None):
            action = AbortMatch(data.abort_reason)
        case MatchEnded(reason="aborted"):
            action = RetireMatch(data.lost_result)
        case MatchEnded(reason="timeout", offered_at=str(offered), deadline=str(deadline)):
            action = asked if isinstance(asked, Move) else TimeOut()
            began = instants.from_text(offered)
            credit = began, began + (data.credited_ms or 0)
            timing = Timing(began, instants.from_text(deadline) + 1, match.allowance_ms, (credit,))
        case _:
            raise FaultError("referee", f"no command leads to {describe(data)} here")
    command = Command(event.command_id, event.actor, event.stream_id, None, action)
    return action, decide_action(match, command, timing)


def decide_in_creation(match: Match, data: Event) -> Decision:
    """Decide a later event of the creating command: part of an opening or an imported game."""
    imported = match.setup.origin.kind == "import"
    if match.to_move and type(data) is DiscPlaced:
        return place_disc(match, match.to_move, (data.row, data.col), opening=not imported)
    if match.to_move and imported and type(data) is MatchEnded and data.reason != "completed":
        return accept(ending(match, data.reason, data.winner_mark))
    raise FaultError("referee", f"the rules do not lead to {describe(data)} here")


def fault_of(data: Event, decision: Decision) -> FaultError:
    """The fault of an event that is not the one that a decision begins with."""
    if decision.rejection:
        why = f"{decision.rejection.code}: {decision.rejection.message}"
        return FaultError("referee", f"{describe(data)} would have been rejected as {why}")
    return mismatch(data, decision.events[0])


def mismatch(data: Event, due: Event) -> FaultError:
    return FaultError(
        "referee", f"the log has {describe(data)}, but the rules give {describe(due)}"
    )


def describe(data: Event | Action) -> str:
    return f"{type(data).__name__} {encode(data).decode()[:300]}"


def _illegal_move(match: Match, code: str) -> Move:
    """Find any move with this fault, since an unsigned rejection's event keeps no square."""
    board, mark = match.board, match.to_move or "B"
    for square in (Square(row, col) for row in range(board.size) for col in range(board.size)):
        fault = "occupied" if board.at(square) else "no_flips"
        if fault == code and not board.flips(mark, square):
            return Move(*square)
    return Move(-1, -1)
