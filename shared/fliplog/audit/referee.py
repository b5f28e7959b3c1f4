"""Following one stream from its first event, and stopping at the first that cannot be right."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from fliplog.audit import commands, creation, inference
from fliplog.audit.report import Fault, FaultError, Report
from fliplog.domain import dispatch, instants
from fliplog.domain.commands import Command, unsigned
from fliplog.domain.events import (
    DiscPlaced,
    Event,
    MatchCreated,
    MatchEnded,
    SeekEvent,
    TournamentEvent,
)
from fliplog.domain.handlers.contract import Context
from fliplog.domain.match.decide import consequences
from fliplog.domain.match.play_out import play_out
from fliplog.domain.match.state import Match
from fliplog.ledger.streams import DAMAGE, EMPTY, advance
from fliplog.protocol.envelope import Envelope, body_hash
from fliplog.store.queries.receipts import ReceiptKey
from fliplog.store.rows import ReceiptRow

_NEEDS_OTHER_STREAMS = SeekEvent | TournamentEvent
"""Events that their own stream is not enough to decide. Here they only need a receipt, and
`audit/tournaments.py` decides a tournament's again."""


class Referee:
    """Replays one stream, and has `dispatch.decide` decide each of its commands again.

    Without `receipts`, as for a file, only a match's commands can be inferred and decided.
    `_due` are the events that the command in hand has yet to add. `_creation` are the events so far
    of a command that creates a match, which are checked against its receipt once all are there.
    """

    def __init__(
        self, stream_id: str, receipts: Mapping[ReceiptKey, ReceiptRow] | None = None
    ) -> None:
        self.stream_id, self.stream, self._receipts = stream_id, EMPTY, receipts
        self.fault: Fault | None = None
        self._command: ReceiptKey = ("", "")
        self._due: Sequence[Event] = ()
        self._creation: list[Event] = []

    def follow(self, event: Envelope[Event], body: bytes) -> None:
        self.follow_all([event], [body_hash(body)])

    def follow_all(self, events: Sequence[Envelope[Event]], digests: Sequence[bytes]) -> None:
        """Follow the stream's next events, whose stored bytes have these hashes."""
        done = 0
        try:
            while done < len(events) and not self.fault:
                event = events[done]
                self._check_link(event)
                self._judge(event)
                self.stream = advance(self.stream, event, digests[done])
                done += 1
                if event.version == 1 and isinstance(match := self.stream.state, Match):
                    self._begin(match)
                    done += self._follow_import(match, events, digests)
        except (FaultError, *DAMAGE) as error:
            self.stop(error, self.stream.version + 1)

    def stop(self, error: Exception, version: int) -> None:
        check = error.check if isinstance(error, FaultError) else "referee"
        self.fault = self.fault or Fault(check, str(error), self.stream_id, version)

    def finish(self, report: Report) -> None:
        """Add the stream to the report. One that ends amid a command's events is at fault."""
        try:
            self._end_command()
        except (FaultError, *DAMAGE) as error:
            self.stop(error, self.stream.version + 1)
        report.streams += 1
        if isinstance(match := self.stream.state, Match):
            report.matches += 1
            if not (self.fault or match.result):
                report.in_play += 1
        if self.fault:
            report.add(self.fault)

    def _check_link(self, event: Envelope[Event]) -> None:
        seen = self.stream.version
        if event.version != seen + 1:
            raise FaultError("position", f"it is missing; version {event.version} stands there")
        if event.prev_hash != self.stream.last_hash:
            raise FaultError(
                "hash", f"its prevHash is not the hash of version {seen}: one of them was changed"
            )

    def _begin(self, match: Match) -> None:
        setup, imported = match.setup, match.setup.origin.kind == "import"
        if any((seat.agent_id is None) != imported for seat in setup.seats.values()):
            self.stop(ValueError("imported games seat names, and all others seat agents"), 1)
        self._creation = [setup]
        self._due = consequences(match, match.board, match.to_move or "B")

    def _follow_import(
        self, match: Match, events: Sequence[Envelope[Event]], digests: Sequence[bytes]
    ) -> int:
        """Decide an imported game's moves at once, as its import did, and count their events.

        If the log has anything else, none is followed, and `_judge` comes to the one at fault.
        """
        if self.fault or match.setup.origin.kind != "import" or match.setup.clock:
            return 0
        (actor, command_id), logged = self._command, []
        for version, (event, previous) in enumerate(zip(events[1:], digests, strict=False), 2):
            if event.command_id != command_id or event.actor != actor:
                break
            if event.version != version or event.prev_hash != previous.hex():
                break
            logged.append(event.data)
        squares = [(data.row, data.col) for data in logged if type(data) is DiscPlaced]
        match, due = play_out(match, squares, opening=False)
        if logged[: len(due)] != due:
            return 0
        last, self._due = events[len(due)], ()
        self._creation += due
        self.stream = replace(
            self.stream,
            state=match,
            version=last.version,
            last_hash=digests[len(due)].hex(),
            ended=last.at if match.result else None,
        )
        return len(due)

    def _judge(self, event: Envelope[Event]) -> None:
        data, match, key = event.data, self.stream.state, (event.actor, event.command_id)
        if key != self._command:
            if self._due or self._creation:
                self._end_command()
            self._command = key
            if isinstance(match, Match):
                self._judge_in_match(match, event)
            elif self._receipts is not None:
                self._judge_outside_match(event)
        elif self._due:
            if data != self._due[0]:
                raise commands.mismatch(data, self._due[0])
            self._due = self._due[1:]
        elif self._creation and isinstance(match, Match):
            decision = creation.decide_next(match, data)
            if decision.rejection or decision.events[0] != data:
                raise commands.fault_of(data, decision)
            self._due = decision.events[1:]
        elif isinstance(match, Match) or (
            self._receipts is not None and not isinstance(data, _NEEDS_OTHER_STREAMS)
        ):
            raise FaultError("referee", f"its command does not lead to {commands.describe(data)}")
        if self._creation:
            self._creation.append(data)

    def _judge_in_match(self, match: Match, event: Envelope[Event]) -> None:
        data, receipt = event.data, self._receipts.get(self._command) if self._receipts else None
        asked = commands.command_of(receipt) if receipt else None
        action = inference.match_action(match, event, asked.action if asked else None)
        command = Command(event.command_id, event.actor, self.stream_id, None, action)
        states, timing = {self.stream_id: match}, inference.turn_timing(match, data)
        decision = dispatch.decide(Context(command, states, timing, trusts_sender=True))
        if not decision.events or decision.events[0] != data:
            raise commands.fault_of(data, decision)
        self._due = decision.events[1:]
        if self._receipts is None:
            return
        receipt = self._receipt(decision.rejection.code if decision.rejection else None)
        assert asked
        # The `sig` of an agent without a key is in its receipt, and not in its event.
        if not (commands.alike(asked.action, action) or unsigned(asked.action) == action):
            sent = commands.describe(asked.action)
            raise FaultError("receipt", f"the log has {commands.describe(data)}; {sent} was sent")
        if asked.match_id != self.stream_id or asked.turn_number not in (None, match.turn_number):
            raise FaultError("receipt", "its command was sent for another match or turn")
        deadline = data.deadline if type(data) is MatchEnded else None
        if deadline and receipt.entered_at <= instants.from_text(deadline):
            raise FaultError("receipt", "its command entered before the deadline had passed")

    def _judge_outside_match(self, event: Envelope[Event]) -> None:
        """Check the first event of a command that is not in a match against its receipt."""
        receipt = self._receipt(None)
        if isinstance(event.data, MatchCreated | _NEEDS_OTHER_STREAMS):
            return
        command = commands.command_of(receipt)
        due = commands.events_due(command, event, self.stream.state)
        if not (due and commands.alike(due[0], event.data)):
            raise FaultError("receipt", f"{commands.describe(command.action)} does not lead to it")
        self._due = due[1:]

    def _end_command(self) -> None:
        if self.fault:
            return
        if self._due:
            raise FaultError("referee", f"{commands.describe(self._due[0])} is missing")
        events, self._creation = self._creation, []
        if not events:
            return
        created = events[0]
        assert isinstance(created, MatchCreated)
        if created.origin.kind == "import" and not self.stream.ended:
            raise FaultError("referee", "the imported game's MatchEnded is missing")
        if self._receipts is None:
            return
        if not creation.asks_for(commands.command_of(self._receipt(None)), self.stream_id, events):
            self.stop(FaultError("receipt", "the creating command asked for another match"), 1)

    def _receipt(self, code: str | None) -> ReceiptRow:
        """The receipt of the command in hand, which must have been answered with `code`."""
        receipt = (self._receipts or {}).get(self._command)
        if receipt is None:
            actor, command_id = self._command
            raise FaultError("receipt", f"there is no receipt for {actor}'s command {command_id}")
        if receipt.code != code:
            said, due = receipt.code or "accepted", code or "accepted"
            raise FaultError("receipt", f"its receipt says {said}, where the rules say {due}")
        return receipt
