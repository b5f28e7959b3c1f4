"""The signature checks of a database's audit, which read each agent's stream once."""

from collections.abc import Collection, Sequence

from fliplog.audit.report import Fault, Report
from fliplog.audit.signatures import (
    Events,
    KeyPeriod,
    SignatureError,
    check_actions,
    is_keyless,
    key_history,
    player_streams,
)
from fliplog.errors import NewerEventError
from fliplog.ledger.streams import DAMAGE, read_bodies, steps
from fliplog.store.contract import Store


class Keyring:
    """The key histories of the players met so far.

    A match is not judged by a history that is itself at fault. That fault is reported here only
    if the audit is not of the `whole_log`, which comes to the agent's stream anyway.
    """

    def __init__(self, store: Store, log_id: str, whole_log: bool) -> None:
        self._store, self._log_id, self._whole_log = store, log_id, whole_log
        self._histories: dict[str, Sequence[KeyPeriod]] = {}
        self._faulty: set[str] = set()

    async def check(self, streams: Collection[Events], report: Report) -> None:
        """Check the signatures in some whole streams that the referee found sound."""
        players = {stream_id for events in streams for stream_id in player_streams(events)}
        await self._read(players - self._histories.keys() - self._faulty, report)
        for events in streams:
            if self._fault_in(events):
                # A player may have changed its key since its stream was read.
                await self._read(player_streams(events), report)
                if fault := self._fault_in(events):
                    report.add(fault)

    def _fault_in(self, events: Events) -> Fault | None:
        players = player_streams(events)
        try:
            if events[0].stream_id.startswith("agent:"):
                key_history(self._log_id, events)
            elif players and self._faulty.isdisjoint(players):
                histories = {each: self._histories[each] for each in players}
                if not is_keyless(events, histories.values()):
                    check_actions(self._log_id, events, histories)
        except SignatureError as error:
            return _fault_of(error)
        return None

    async def _read(self, stream_ids: Collection[str], report: Report) -> None:
        bodies = await read_bodies(self._store, dict.fromkeys(stream_ids, 1))
        for stream_id in sorted(stream_ids):
            if stream_id not in bodies:
                self._faulty.add(stream_id)
                report.add(Fault("signature", "it has played, but has no events", stream_id))
            elif fault := self._learn(stream_id, bodies[stream_id]):
                self._faulty.add(stream_id)
                if not self._whole_log:
                    report.add(fault)

    def _learn(self, stream_id: str, bodies: Sequence[str]) -> Fault | None:
        try:
            events = [event for event, _ in steps(bodies)]
            self._histories[stream_id] = key_history(self._log_id, events)
        except SignatureError as error:
            return _fault_of(error)
        except (NewerEventError, *DAMAGE) as error:
            return Fault("signature", f"its keys cannot be read: {error}", stream_id)
        return None


def _fault_of(error: SignatureError) -> Fault:
    return Fault(error.check, str(error), error.stream_id, error.version)
