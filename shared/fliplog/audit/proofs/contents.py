"""Finding whether a subject has a proof yet, and how much of each stream that proof holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import NamedTuple

from msgspec.structs import replace

from fliplog.audit.proofs.format import needed_streams
from fliplog.domain import instants
from fliplog.domain.agent import agent_stream
from fliplog.domain.events import (
    AgentRevoked,
    Event,
    GameEnded,
    GameStarted,
    MatchAnnulled,
    MatchEnded,
    SigningKeyReset,
    SigningKeySet,
)
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.schedule import players_in
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UsageError
from fliplog.ledger.streams import DAMAGE, EMPTY, Stream, advance
from fliplog.protocol.envelope import Envelope, body_hash, read_event
from fliplog.store.contract import Store
from fliplog.store.queries import log, tree
from fliplog.store.queries.log import Stretch

EVENTS_PER_SLICE = 200
MAX_MISDATING_MS = 24 * 60 * 60 * 1000
"""How much too late a process with a wrong clock may have dated a change to an agent."""

Throttled = Callable[[], AbstractAsyncContextManager[None]]
"""Gives the context in which one slice of work runs, so that a caller can pace the slices."""


class InPlayError(UsageError):
    """A match or a tournament that has no result to prove yet."""


class LastEvent(NamedTuple):
    """The last event that a proof has of a stream."""

    stream_id: str
    version: int


class ProofContents(NamedTuple):
    """A proof's subject and agents. A tournament's matches are named by the subject's events."""

    subject: LastEvent
    agents: list[LastEvent]
    is_tournament: bool
    is_in_tree: bool


async def find_contents(store: Store, subject_id: str, throttled: Throttled) -> ProofContents:
    """Read through a subject, a slice at a time. Raises InPlayError, or UsageError for damage."""
    async with throttled():
        subject = await _last_event(store, subject_id)
    stream, agent_streams, in_play, ended_at, is_in_tree = EMPTY, list[str](), None, "", True
    for stretch in stretches_of(subject):
        async with throttled():
            bodies = await store.read(log.bodies_of, stretch)
            with _naming_damage(subject_id):
                events = list(map(read_event, bodies))
                stream = _advance_without_games(stream, events, bodies)
            if isinstance(stream.state, Tournament):
                agent_streams += map(agent_stream, players_in(event.data for event in events))
            elif stretch.first == 1:
                agent_streams, _ = needed_streams([events[0].data])
            ended_at = max(ended_at, events[-1].at)
            if matches := started_matches(events):
                lasts = await _last_events(store, matches)
                for last in lasts:
                    ended_at = max(ended_at, last.at)
                    if not isinstance(last.data, MatchEnded | MatchAnnulled):
                        in_play = last.stream_id
                is_in_tree &= await _are_leaves(store, [(e.stream_id, e.version) for e in lasts])
    state = stream.state
    if isinstance(state, Match) and not state.result:
        raise InPlayError("The match is in play, so it has no result to prove yet.")
    if isinstance(state, Tournament) and not state.ended:
        raise InPlayError("The tournament is running, so it has no result to prove yet.")
    if in_play:
        raise InPlayError(f"The tournament's match {in_play} is still in play.")

    # A match's annulment may come long after the end of its play.
    ended = instants.from_text(stream.ended or ended_at)
    agents = [await _agent_until(store, each, ended, throttled) for each in agent_streams]
    async with throttled():
        is_in_tree &= await _are_leaves(store, [subject, *agents])
    return ProofContents(subject, agents, isinstance(state, Tournament), is_in_tree)


def stretches_of(leaf: LastEvent, length: int = EVENTS_PER_SLICE) -> Iterator[Stretch]:
    """A stream's events up to a leaf, in stretches of this length."""
    for first in range(1, leaf.version + 1, length):
        yield Stretch(leaf.stream_id, first, min(leaf.version, first + length - 1))


def started_matches(events: Iterable[Envelope[Event]]) -> list[str]:
    return [event.data.match_id for event in events if isinstance(event.data, GameStarted)]


def _advance_without_games(
    stream: Stream, events: Sequence[Envelope[Event]], bodies: Sequence[str]
) -> Stream:
    """Fold events, but not a tournament's games, which do not say whether it is over."""
    for event, body in zip(events, bodies, strict=True):
        digest = body_hash(body.encode())
        if isinstance(event.data, GameStarted | GameEnded) and event.prev_hash == stream.last_hash:
            stream = replace(stream, version=event.version, last_hash=digest.hex())
        else:
            stream = advance(stream, event, digest)
    return stream


async def _agent_until(store: Store, stream_id: str, ended: int, throttled: Throttled) -> LastEvent:
    """The last of an agent's events that can bear on play that ended at this time.

    The first new key, reset and revocation soon afterwards count too: another process dated them,
    so they may in truth have come before the end.
    """
    async with throttled():
        whole = await _last_event(store, stream_id)
    if whole.version == 1:
        return whole
    version, awaited = 1, {SigningKeySet, SigningKeyReset, AgentRevoked}
    for stretch in stretches_of(whole):
        async with throttled():
            bodies = await store.read(log.bodies_of, stretch)
            with _naming_damage(stream_id):
                for event in map(read_event, bodies):
                    later_by = instants.from_text(event.at) - ended
                    if later_by <= 0:
                        version = event.version
                    elif later_by <= MAX_MISDATING_MS and type(event.data) in awaited:
                        version = event.version
                        awaited -= {type(event.data)}
    return LastEvent(stream_id, version)


async def _last_event(store: Store, stream_id: str) -> LastEvent:
    [last] = await _last_events(store, [stream_id])
    return LastEvent(stream_id, last.version)


async def _last_events(store: Store, stream_ids: Sequence[str]) -> list[Envelope[Event]]:
    bodies, events = await store.read(log.last_bodies, stream_ids), []
    for stream_id in stream_ids:
        if stream_id not in bodies:
            raise UsageError(f"The log has no events of {stream_id}. Run: fliplog audit verify")
        with _naming_damage(stream_id):
            events.append(read_event(bodies[stream_id]))
    return events


async def _are_leaves(store: Store, events: Sequence[tuple[str, int]]) -> bool:
    return len(await store.read(tree.find_leaves, events)) == len(events)


@contextmanager
def _naming_damage(stream_id: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise UsageError(f"{stream_id} is damaged: {error}. Run: fliplog audit verify") from None
