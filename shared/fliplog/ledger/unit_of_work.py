"""Deciding a batch of commands, with no I/O: what goes in, what comes out, and what to store."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from fliplog.domain import dispatch, instants
from fliplog.domain.agent import Agent, agent_stream, is_system
from fliplog.domain.commands import (
    Command,
    Malformed,
)
from fliplog.domain.decision import Decision, reject
from fliplog.domain.events import Event, MatchCreated
from fliplog.domain.handlers.contract import Context, Handler
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Timing, Uptime
from fliplog.ledger.allowance import (
    AllowanceKey,
    Allowances,
    cost_of,
    unstored_rejection,
)
from fliplog.ledger.streams import Stream, advance
from fliplog.protocol import signatures
from fliplog.protocol.envelope import Envelope, body_hash
from fliplog.protocol.messages import Receipt, encode
from fliplog.protocol.partitions import partition_of
from fliplog.protocol.stored_text import is_same_command, stored_text
from fliplog.store.queries.receipts import ReceiptKey, receipt_of
from fliplog.store.rows import Append, NewEvent, ReceiptRow


class Incoming(Struct, frozen=True, gc=False):
    """A command, the text that it came as, and when it entered the arena.

    One from the queue has the bytes that were `signed`, and must prove itself with `signature`.
    One without comes from code that has the database, and is trusted.
    """

    command: Command
    sent: str
    entered_at: int
    signed: bytes | None = None
    signature: str = ""
    may_defer: bool = False


class Answered(Struct, frozen=True, gc=False):
    """The outcome of a command that has a receipt. `token` signs it, and is empty if trusted.

    A rejection that is `over_allowance` was not stored, so a repeat is decided afresh.
    """

    receipt: Receipt
    token: str
    repeated: bool = False
    over_allowance: bool = False


class Unauthenticated(Struct, frozen=True):
    """The outcome of a command whose sender is not proven. It gets no receipt."""

    reason: Literal["no_signature", "unknown_agent", "revoked", "wrong_signature"]


class Deferred(Struct, frozen=True):
    """The outcome of a late move, while a stall or a move in time may still come to light."""


Outcome = Answered | Unauthenticated | Deferred


@dataclass
class UnitOfWork:
    """One attempt at a batch, with no I/O: each command is decided on top of those before it.

    `offers` has each match's open turn number and when it was first offered. `answered` has the
    receipts known to exist, and `match_quota` how many more matches and seeks an agent may open.
    `spent` is what to charge to the `allowances`, and `to_refill` the agents whose allowances are
    to be made full again.
    """

    secret: str | None
    log_id: str
    partitions: int
    now: int
    streams: dict[str, Stream]
    offers: Mapping[str, tuple[int, int]]
    uptime: Uptime | None
    answered: dict[ReceiptKey, ReceiptRow]
    match_quota: dict[str, int]
    allowances: Allowances
    stores_rejections: bool = True
    spent: dict[AllowanceKey, int] = field(default_factory=dict)
    to_refill: set[str] = field(default_factory=set)
    any_over_allowance: bool = False
    changed: dict[str, Stream] = field(default_factory=dict)
    events: list[NewEvent] = field(default_factory=list)
    receipts: list[ReceiptRow] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._states = {stream_id: stream.state for stream_id, stream in self.streams.items()}
        self._at = instants.to_text(self.now)

    def include(self, stream_id: str, stream: Stream) -> None:
        """Add a stream that a later command reads."""
        self.streams[stream_id], self._states[stream_id] = stream, stream.state

    def add(self, incoming: Incoming) -> Outcome:
        """Authenticate a command, deduplicate it, decide it, and note its events and receipt."""
        command, sender = incoming.command, incoming.command.agent_id
        token = "" if incoming.signed is None else self._authenticate(incoming, incoming.signed)
        if isinstance(token, Unauthenticated):
            return token
        if first := self.answered.get((sender, command.command_id)):
            return self._answer_again(incoming, first, token)

        handler = dispatch.HANDLERS[type(command.action)]
        subject = handler.subject(command.action, command)
        timing, at_limit = self._timing(subject, incoming), self.match_quota.get(sender, 1) <= 0
        context = Context(
            command,
            self._states,
            timing,
            self.now,
            _new_salt,
            at_limit,
            self.log_id,
            incoming.entered_at,
        )
        decision = dispatch.decide(context)
        if incoming.may_defer and timing and self._is_too_soon_to_time_out(decision, timing):
            return Deferred()
        has_events = bool(decision.events or decision.elsewhere)
        if answer := self._charge(context, handler, decision, subject):
            self.any_over_allowance = True
            return Answered(self._receipt(command, subject, answer), token, over_allowance=True)

        for event in decision.events:
            self._record(subject, event, command)
        for stream_id, event in decision.elsewhere:
            self._record(stream_id, event, command)
            if isinstance(event, MatchCreated):
                subject = stream_id
        if handler.counts_as_open and sender in self.match_quota and not decision.rejection:
            self.match_quota[sender] -= 1
        receipt = self._receipt(command, subject, decision)
        stores_rejection = self.stores_rejections and (
            handler.stores_system_rejections or not is_system(sender)
        )
        if has_events or not decision.rejection or stores_rejection:
            self._keep(receipt, incoming, has_events)
        return Answered(receipt, token)

    def to_append(self) -> Append:
        """What to write. Every stream that was read is checked, for a rejection as for an event."""
        seen = [
            (stream_id, stream.version, stream.last_hash or "")
            for stream_id, stream in self.streams.items()
            if not stream.damage
        ]
        return Append(seen, self.events, self.receipts)

    def _authenticate(self, incoming: Incoming, signed: bytes) -> str | Unauthenticated:
        """The sender's token, if the signature was made with it."""
        agent_id = incoming.command.agent_id
        agent = self._states[agent_stream(agent_id)]
        if not incoming.signature:
            return Unauthenticated("no_signature")
        if not isinstance(agent, Agent) or agent.agent_id != agent_id:
            return Unauthenticated("unknown_agent")
        if agent.revoked:
            return Unauthenticated("revoked")
        assert self.secret, "only a ledger with the secret takes commands from the queue"
        token = signatures.token_of(self.secret, agent)
        if not signatures.verify(token, "command", signed, incoming.signature):
            return Unauthenticated("wrong_signature")
        return token

    def _charge(
        self, context: Context, handler: Handler[Any], decision: Decision, subject: str
    ) -> Decision | None:
        """Charge a decision to its sender. If the allowance is used up, give the answer instead."""
        command, sender, bound = context.command, context.command.agent_id, handler.bound
        if decision.rejection and not (decision.events or decision.elsewhere):
            if is_system(sender) or self._try_spend((sender, "rejections"), 1):
                return None
            return unstored_rejection(command, decision.rejection, self._states.get(subject))
        if bound is None or bound not in self.allowances.kinds:
            return None
        if context.sender_is_operator:
            if handler.refills_allowances and (owner := context.find(subject, Agent)):
                self.to_refill.add(owner.agent_id)
            return None
        if self._try_spend((sender, bound), cost_of(decision)):
            return None
        return reject("rate_limited", self.allowances.kinds[bound].advice)

    def _try_spend(self, key: AllowanceKey, cost: int) -> bool:
        """Note a charge, if anything is left of the allowance. A large one may overdraw it."""
        spent = self.spent.get(key, 0)
        if self.allowances.left(key, self.now) < spent + 1:
            return False
        self.spent[key] = spent + cost
        return True

    def _answer_again(self, incoming: Incoming, first: ReceiptRow, token: str) -> Answered:
        """Answer a commandId that has a receipt: with that receipt, if the command is the same."""
        command, decision = incoming.command, dispatch.ID_REUSED
        if is_same_command(first.sent, incoming.sent):
            return Answered(receipt_of(first), token, repeated=True)
        if isinstance(command.action, Malformed):
            decision = reject("malformed", command.action.problem)
        return Answered(self._receipt(command, command.match_id or "", decision), token)

    def _timing(self, match_id: str, incoming: Incoming) -> Timing | None:
        """The timing of a match's open turn; None until that turn has been offered."""
        offer, match = self.offers.get(match_id), self._states.get(match_id)
        if not (offer and self.uptime and isinstance(match, Match) and match.to_move):
            return None
        turn_number, offered_at = offer
        if turn_number != match.turn_number:
            return None
        mover = match.players[match.to_move]
        return self.uptime.timing(mover, offered_at, incoming.entered_at, match.allowance_ms)

    def _is_too_soon_to_time_out(self, decision: Decision, timing: Timing) -> bool:
        assert self.uptime
        rejection = decision.rejection
        is_late_move = rejection and rejection.code == "match_over" and decision.events
        return bool(is_late_move) and self.uptime.may_yet_excuse(timing)

    def _record(self, stream_id: str, event: Event, command: Command) -> None:
        """Wrap an event in its envelope, chain it to its stream, and apply it."""
        stream = self.changed.get(stream_id) or self.streams[stream_id]
        kind, version = type(event).__name__, stream.version + 1
        envelope = Envelope(
            stream_id=stream_id,
            version=version,
            type=kind,
            schema=event.schema,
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

    def _keep(self, receipt: Receipt, incoming: Incoming, has_events: bool) -> None:
        """Add a receipt to those that are to be stored."""
        row = ReceiptRow(
            receipt.agent_id,
            receipt.command_id,
            receipt.match_id,
            receipt.code,
            receipt.message,
            receipt.turn_number,
            encode(receipt.result).decode() if receipt.result else None,
            incoming.entered_at,
            stored_text(incoming.sent, incoming.command, has_events),
        )
        self.receipts.append(row)
        self.answered[row.agent_id, row.command_id] = row


def _new_salt() -> str:
    return secrets.token_hex(16)
