"""Deciding a logged command again: reading it from its receipt, and wording any difference."""

from fliplog.audit.report import FaultError
from fliplog.domain import dispatch, instants
from fliplog.domain.aggregates import State, States
from fliplog.domain.commands import Action, Command, UseInvitation
from fliplog.domain.decision import Decision
from fliplog.domain.events import Event
from fliplog.domain.handlers.contract import Context
from fliplog.domain.invitation import Invitation
from fliplog.protocol.commands import read_stored_command
from fliplog.protocol.envelope import Envelope
from fliplog.protocol.messages import encode
from fliplog.protocol.signatures import without_tokens
from fliplog.store.rows import ReceiptRow


def command_of(receipt: ReceiptRow) -> Command:
    """The command that a receipt answers. Raises FaultError."""
    agent_id, command_id = receipt.agent_id, receipt.command_id
    try:
        sent = read_stored_command(receipt.sent)
    except (ValueError, TypeError, RecursionError) as error:
        raise FaultError("receipt", f"its receipt holds no command: {error}") from None
    named = sent.agent_id, sent.command_id
    if named == (agent_id, command_id):
        return sent
    if not alike(named, (agent_id, command_id)):
        raise FaultError("receipt", "its receipt holds another sender's command")
    return Command(command_id, agent_id, sent.match_id, sent.turn_number, sent.action)


def events_due(command: Command, first: Envelope[Event], state: State | None) -> list[Event]:
    """The events that a command adds to a stream in this `state`, of which `first` is logged.

    The time and any new salt are taken from that event, since no command holds them.
    """
    stream_id, salt = first.stream_id, getattr(first.data, "salt", "")
    states = {**_assumed_states(command), stream_id: state}
    now = instants.from_text(first.at)
    context = Context(command, states, now=now, new_salt=lambda: salt, trusts_sender=True)
    return events_in(stream_id, command, dispatch.decide(context))


def _assumed_states(command: Command) -> States:
    """What a command needs of streams other than the one being audited. Most need nothing.

    Whether that was so is checked when those streams have their turn.
    """
    if isinstance(command.action, UseInvitation):
        return {dispatch.subject(command): Invitation(uses_left=1, expires_at="9999-01-01")}
    return {}


def events_in(stream_id: str, command: Command, decision: Decision) -> list[Event]:
    """Those of a decision's events that go to one stream."""
    if dispatch.subject(command) == stream_id:
        return list(decision.events)
    return [event for other_id, event in decision.elsewhere if other_id == stream_id]


def alike(one: object, another: object) -> bool:
    """Whether two values are equal but for tokens, which a receipt withholds."""
    if one == another:
        return True
    return without_tokens(encode(one).decode()) == without_tokens(encode(another).decode())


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
