"""What goes through the gate, and what comes back."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from fliplog.domain import dispatch, instants
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.commands import Action, Command, Malformed
from fliplog.domain.decision import Decision, refuse
from fliplog.domain.events import Event, MatchCreated
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Timing, Uptime
from fliplog.ledger.streams import Stream, advance
from fliplog.protocol import signatures
from fliplog.protocol.commands import is_same_command
from fliplog.protocol.envelope import SCHEMA, Envelope, body_hash
from fliplog.protocol.messages import Receipt, encode
from fliplog.protocol.partitions import partition_of
from fliplog.store.queries.receipts import ReceiptKey, receipt_of
from fliplog.store.rows import Append, NewEvent, ReceiptRow


class Incoming(Struct, frozen=True, gc=False):
    """A command, the text that it came as, and when it entered.

    One from the queue has the bytes that were `signed`, and must prove itself with `signature`.
    One without comes from code that has the database, and is trusted.
    """

    command: Command
    sent: str
    entered_at: int
    signed: bytes | None = None
    signature: str = ""
    may_wait: bool = False


class Answered(Struct, frozen=True, gc=False):
    """`token` signs the receipt; it is empty for a trusted entry."""

    receipt: Receipt
    token: str
    repeated: bool = False


class Unauthenticated(Struct, frozen=True):
    reason: str


class Deferred(Struct, frozen=True):
    """A late move, while one that was in time may still be unread on another partition."""


Outcome = Answered | Unauthenticated | Deferred


def trusted(
    actor: str,
    action: Action,
    at: int,
    match_id: str | None = None,
    turn_number: int | None = None,
    command_id: str | None = None,
) -> Incoming:
    command = Command(command_id or secrets.token_hex(12), actor, match_id, turn_number, action)
    return Incoming(command, encode(command).decode(), at)


_REUSED = refuse("command_id_reused", "That commandId was used for another command; use a new one.")


@dataclass
class Draft:
    secret: str | None
    partitions: int
    now: int
    streams: Mapping[str, Stream]
    offers: Mapping[str, tuple[int, int]]
    uptime: Uptime | None
    answered: dict[ReceiptKey, ReceiptRow]
    room: dict[str, int]
    changed: dict[str, Stream] = field(default_factory=dict)
    events: list[NewEvent] = field(default_factory=list)
    receipts: list[ReceiptRow] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._states = {stream_id: stream.state for stream_id, stream in self.streams.items()}
        self._at = instants.to_text(self.now)
        self._outside = dispatch.Outside(self.now, _new_salt, self.room)

    def add(self, entry: Incoming) -> Outcome:
        command = entry.command
        token = self._authenticate(entry, entry.signed) if entry.signed is not None else ""
        if isinstance(token, Unauthenticated):
            return token
        if first := self.answered.get((command.agent_id, command.command_id)):
            return self._answer_again(entry, first, token)
        subject = dispatch.subject(command)
        timing = self._timing(subject, entry)
        decision = dispatch.decide(self._states, command, timing, self._outside)
        if entry.may_wait and timing and self._too_soon_to_tell(decision, timing):
            return Deferred()
        for event in decision.events:
            self._record(subject, event, command)
        for stream_id, event in decision.elsewhere:
            self._record(stream_id, event, command)
            subject = stream_id if isinstance(event, MatchCreated) else subject
        if self.room and command.agent_id in self.room and dispatch.takes_room(command):
            self.room[command.agent_id] -= not decision.rejection
        receipt = self._receipt(command, subject, decision)
        self._keep(receipt, entry)
        return Answered(receipt, token)

    def append(self) -> Append:
        """Every stream that was read is checked, for a rejection as for an event."""
        versions = {id_: seen.version for id_, seen in self.streams.items() if not seen.damage}
        return Append(versions, self.events, self.receipts)

    def _authenticate(self, entry: Incoming, signed: bytes) -> str | Unauthenticated:
        agent_id = entry.command.agent_id
        agent = self._states[agent_stream(agent_id)]
        if not entry.signature:
            return Unauthenticated("no_signature")
        if not isinstance(agent, Agent) or agent.agent_id != agent_id:
            return Unauthenticated("unknown_agent")
        if agent.revoked:
            return Unauthenticated("revoked")
        assert self.secret, "only a ledger with the secret takes commands from the queue"
        token = signatures.token_of(self.secret, agent)
        if not signatures.verify(token, "command", signed, entry.signature):
            return Unauthenticated("wrong_signature")
        return token

    def _answer_again(self, entry: Incoming, first: ReceiptRow, token: str) -> Answered:
        command = entry.command
        if is_same_command(first.sent, signatures.without_tokens(entry.sent)):
            return Answered(receipt_of(first), token, repeated=True)
        action = command.action
        decision = refuse("malformed", action.problem) if isinstance(action, Malformed) else _REUSED
        return Answered(self._receipt(command, command.match_id or "", decision), token)

    def _timing(self, match_id: str, entry: Incoming) -> Timing | None:
        offer, match = self.offers.get(match_id), self._states.get(match_id)
        if not (offer and self.uptime and isinstance(match, Match) and match.to_move):
            return None
        turn_number, offered_at = offer
        if turn_number != match.turn_number:
            return None
        outages = self.uptime.outages_for(match.players[match.to_move])
        return Timing(offered_at, entry.entered_at, match.allowance_ms, outages)

    def _too_soon_to_tell(self, decision: Decision, timing: Timing) -> bool:
        assert self.uptime
        rejection = decision.rejection
        ends_on_time = rejection is not None and rejection.code == "match_over" and decision.events
        return bool(ends_on_time) and self.uptime.consumed_to <= timing.deadline

    def _record(self, stream_id: str, event: Event, command: Command) -> None:
        stream = self.changed.get(stream_id) or self.streams[stream_id]
        kind, version = type(event).__name__, stream.version + 1
        envelope = Envelope(
            stream_id=stream_id,
            version=version,
            type=kind,
            schema=SCHEMA,
            at=self._at,
            actor=command.agent_id,
            command_id=command.command_id,
            data=event,
            prev_hash=stream.last_hash,
        )
        body = encode(envelope)
        digest = body_hash(body)
        self.changed[stream_id] = stream = advance(stream, envelope, digest)
        self._states[stream_id] = stream.state
        partition = partition_of(stream_id, self.partitions)
        self.events.append(NewEvent(partition, stream_id, version, kind, body.decode(), digest))

    def _receipt(self, command: Command, subject: str, decision: Decision) -> Receipt:
        state, rejection = self._states.get(subject), decision.rejection
        match = state if isinstance(state, Match) else None
        return Receipt(
            command_id=command.command_id,
            agent_id=command.agent_id,
            match_id=subject if match else command.match_id,
            status="rejected" if rejection else "accepted",
            code=rejection.code if rejection else None,
            message=signatures.without_tokens(rejection.message) if rejection else None,
            turn_number=match.turn_number if match else None,
            result=match.result if match else None,
        )

    def _keep(self, receipt: Receipt, entry: Incoming) -> None:
        row = ReceiptRow(
            receipt.agent_id,
            receipt.command_id,
            receipt.match_id,
            receipt.code,
            receipt.message,
            receipt.turn_number,
            encode(receipt.result).decode() if receipt.result else None,
            entry.entered_at,
            signatures.without_tokens(entry.sent),
        )
        self.receipts.append(row)
        self.answered[row.agent_id, row.command_id] = row


def _new_salt() -> str:
    return secrets.token_hex(16)
