"""Checking agents' own signatures: on each change of key, and on each action in a match."""

import math
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from fliplog.audit.report import FaultError
from fliplog.domain import instants
from fliplog.domain.agent import agent_stream, is_system
from fliplog.domain.aggregates import State, evolve
from fliplog.domain.commands import Move, Resign
from fliplog.domain.events import (
    AgentRegistered,
    DiscPlaced,
    Event,
    MatchCreated,
    MoveRejected,
    PlayerResigned,
    SigningKeyReset,
    SigningKeySet,
)
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.domain.signing import action_text, is_signed, is_strong_key, key_text
from fliplog.protocol.envelope import Envelope

OVERLAP_MS = 5000
"""How far `at` may misorder a change of key and an action of a match that is under way.

Each is stamped before it commits, and by a different process, so they can pass each other.
"""

Events = Sequence[Envelope[Event]]


class SignatureError(FaultError):
    """The fault of an event that its agent's key did not sign."""

    def __init__(self, event: Envelope[Event], cause: str) -> None:
        super().__init__("signature", cause)
        self.stream_id, self.version = event.stream_id, event.version


class Reset(JsonStruct, frozen=True):
    """An operator's clearing of an agent's key. Whoever has the token can set the next one."""

    at: str
    actor: str
    reason: str


class Authorship(JsonStruct, frozen=True):
    """Who signed one player's actions in a match.

    `keys` are those that signed them; `key` is the last of these, or else the one in force at the
    match's end. The `unsigned` are only the operator's word. So are the `repeated`: illegal moves
    sent again in one turn, whose signature anyone could have copied from the first.
    """

    agent_id: str
    key: str | None
    signed: int
    unsigned: int
    resets: tuple[Reset, ...] = ()
    keys: tuple[str, ...] = ()
    repeated: int = 0


class KeyPeriod(Struct, frozen=True):
    """A time in which an agent had one key, or none; and the `reset` that began it, if one did."""

    key: str | None
    start: float
    end: float = math.inf
    reset: Reset | None = None


NO_KEY = (KeyPeriod(None, -math.inf),)


def player_streams(match_events: Events) -> list[str]:
    """The streams of the agents that a match seats; none if these are not a match's events."""
    return [agent_stream(id_) for id_ in _players(match_events).values() if not is_system(id_)]


def key_history(log_id: str, events: Events) -> Sequence[KeyPeriod]:
    """An agent's keys in order, each replacement checked under the key before it."""
    periods, agent_id = list(NO_KEY), ""
    for event in events:
        data, last = event.data, periods[-1]
        key, reset = None, None
        if isinstance(data, SigningKeySet):
            _check_new_key(log_id, agent_id, event, data, periods)
            key = data.key
        elif isinstance(data, SigningKeyReset):
            reset = Reset(event.at, event.actor, data.reason)
        else:
            agent_id = data.agent_id if isinstance(data, AgentRegistered) else agent_id
            continue
        at = max(_instant(event), last.start)
        periods[-1:] = replace(last, end=at), KeyPeriod(key, at, reset=reset)
    return periods


def is_keyless(match_events: Events, histories: Collection[Sequence[KeyPeriod]]) -> bool:
    """Whether a match has nothing to check: no player ever had a key, and nothing is signed."""
    return all(len(history) == 1 for history in histories) and not any(
        getattr(event.data, "sig", None) is not None for event in match_events
    )


def check_actions(
    log_id: str, match_events: Events, histories: Mapping[str, Sequence[KeyPeriod]]
) -> list[Authorship]:
    """Check each action of a refereed match against its players' `key_history`, by stream id.

    The answer has Black and then White; nobody for an imported game. Raises SignatureError.
    """
    seated = _players(match_events)
    if not seated:
        return []
    latest = began = _instant(match_events[0])
    keys = {
        mark: NO_KEY if is_system(id_) else histories[agent_stream(id_)]
        for mark, id_ in seated.items()
    }
    if is_keyless(match_events, keys.values()):
        for event in match_events:
            _instant(event)
        marks: list[str] = [action.mark for event in match_events if (action := _action_of(event))]
        return [Authorship(id_, None, 0, marks.count(mark)) for mark, id_ in seated.items()]
    authors = {mark: _Author(log_id, id_, keys[mark], began) for mark, id_ in seated.items()}
    match: State | None = None
    for event in match_events:
        # The latest time so far, so that one event cannot be dated back to before a key.
        latest = max(latest, _instant(event))
        if action := _action_of(event):
            assert isinstance(match, Match)
            authors[action.mark].check(match, event, action, latest)
        match = evolve(match, event.data)
    return [author.authorship(latest) for author in authors.values()]


class _Author:
    """One player's actions so far. They pass through its key periods in order, and never back."""

    def __init__(self, log_id: str, agent_id: str, history: Sequence[KeyPeriod], began: int):
        self._log_id, self._agent_id, self._history, self._began = log_id, agent_id, history, began
        self._reached = self._unsigned = self._repeated = 0
        self._signed: dict[bytes, str] = {}

    def check(
        self,
        match: Match,
        event: Envelope[Event],
        data: DiscPlaced | PlayerResigned | MoveRejected,
        at: int,
    ) -> None:
        name, what = self._agent_id, f"{event.type} at turn {match.turn_number}"
        if data.sig is None and match.is_hosted(data.mark):
            self._unsigned += 1
            return
        if data.sig is None:
            for number, period in self._periods_from(at):
                if period.key is None and period.start <= at + OVERLAP_MS:
                    self._reached, self._unsigned = number, self._unsigned + 1
                    return
            raise SignatureError(event, f"{name} had a key, but its {what} is not signed")
        action: Move | Resign = Resign()
        if not isinstance(data, PlayerResigned):
            if data.row is None or data.col is None:
                raise SignatureError(event, f"{name}'s signed {what} names no square")
            action = Move(data.row, data.col)
        rows = match.board.rows()
        text = action_text(self._log_id, event.stream_id, name, match.turn_number, rows, action)
        for number, period in self._periods_from(at):
            if period.key and is_signed(period.key, text, data.sig):
                if text in self._signed:
                    self._repeated += 1
                self._reached, self._signed[text] = number, period.key
                return
        raise SignatureError(event, f"the signature on {name}'s {what} is not by its key")

    def authorship(self, ended: int) -> Authorship:
        keys = tuple(dict.fromkeys(self._signed.values()))
        in_force = [period.key for period in self._history if period.start <= ended][-1]
        resets = tuple(period.reset for period in self._history if period.reset)
        key, signed = keys[-1] if keys else in_force, len(self._signed)
        return Authorship(self._agent_id, key, signed, self._unsigned, resets, keys, self._repeated)

    def _periods_from(self, at: int) -> list[tuple[int, KeyPeriod]]:
        """The period in force at a time and all later ones, each with its number."""
        return [
            (number, period)
            for number, period in enumerate(self._history)
            if number >= self._reached
            and at <= period.end + (OVERLAP_MS if self._began < period.end else 0)
        ]


def _check_new_key(
    log_id: str,
    agent_id: str,
    event: Envelope[Event],
    new: SigningKeySet,
    before: Sequence[KeyPeriod],
) -> None:
    if event.actor != agent_id:
        raise SignatureError(event, f"{agent_id}'s key was set by {event.actor}")
    if not is_strong_key(new.key):
        raise SignatureError(event, f"{agent_id}'s key is no strong Ed25519 key")
    if old := before[-1].key:
        text = key_text(log_id, agent_id, old, new.key, len(before) - 1)
        if not is_signed(old, text, new.sig):
            raise SignatureError(event, f"{agent_id}'s new key is not signed by its old one")


def _action_of(event: Envelope[Event]) -> DiscPlaced | PlayerResigned | MoveRejected | None:
    """What a player chose to do in this event, if anything. No one chose an opening's moves."""
    data = event.data
    if isinstance(data, DiscPlaced):
        return None if data.opening else data
    return data if isinstance(data, PlayerResigned | MoveRejected) else None


def _players(match_events: Events) -> dict[str, str]:
    created = match_events[0].data if match_events else None
    if not isinstance(created, MatchCreated):
        return {}
    return {mark: id_ for mark, seat in sorted(created.seats.items()) if (id_ := seat.agent_id)}


def _instant(event: Envelope[Event]) -> int:
    try:
        return instants.from_text(event.at)
    except (ValueError, OverflowError):
        raise SignatureError(event, f"its `at` is no time: {event.at[:40]!r}") from None
