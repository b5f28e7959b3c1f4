"""The seek aggregate: how two agents agree on a match without an operator."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from fliplog.domain import instants
from fliplog.domain.agent import Agent, unknown_agent
from fliplog.domain.clock import DEFAULT_CLOCK, Clock
from fliplog.domain.commands import CancelSeek, PairSeeks, Seek, SeekAction
from fliplog.domain.decision import Decision, accept, reject
from fliplog.domain.events import MatchCreated, Origin, Seat, SeekClosed, SeekEvent, SeekPosted

SeekStatus = Literal["open", "matched", "cancelled", "expired"]
Pool = tuple[int, Clock]
"""A board size and a clock. Only seeks of one pool can fit each other."""

SEEK_LIFETIME_MS = 10 * 60 * 1000


class SeekState(Struct, frozen=True, gc=False):
    """A seek's terms, and what has become of it."""

    terms: SeekPosted
    status: SeekStatus = "open"
    match_id: str | None = None

    def lapsed(self, now: int) -> bool:
        return instants.from_text(self.terms.expires_at) <= now


def seek_stream(seek_id: str) -> str:
    return f"seek:{seek_id}"


def evolve(state: SeekState | None, event: SeekEvent) -> SeekState:
    if state is None and isinstance(event, SeekPosted):
        return SeekState(event)
    if state and isinstance(event, SeekClosed):
        return replace(state, status=event.status, match_id=event.match_id)
    raise ValueError(f"{type(event).__name__} cannot happen at this point of a seek's stream")


def pool_of(seek: Seek | SeekPosted) -> Pool:
    return seek.size, seek.clock or DEFAULT_CLOCK


def pairs(
    seeks: Mapping[str, SeekPosted], met: Mapping[str, Sequence[str]] | None = None
) -> Iterator[PairSeeks]:
    """Pair each of these seeks, in order, with an earlier one that fits it, in linear time.

    `met` has agents' recent opponents, latest first. Among seeks that name no opponent, the last
    is then left out, and the one met longest ago is preferred.
    """
    # The seeks that wait, with their places in the order: by what they ask for, then by who asks.
    lines: dict[object, dict[str, deque[tuple[int, str]]]] = defaultdict(dict)
    for place, (seek_id, terms) in enumerate(seeks.items()):
        me, pool, heads = terms.agent_id, pool_of(terms), []
        marks = [None, *(mark for mark in "BW" if mark != terms.mark)]
        for wanted in product([pool], (None, me), marks):
            line = lines.get(wanted, {})
            recent = met.get(me, ()) if met and not (terms.opponent or wanted[1]) else ()
            for rival in [terms.opponent] if terms.opponent else islice(line, len(recent) + 2):
                if rival in line and rival != me and rival not in recent[:1]:
                    freshness = len(recent) - recent.index(rival) if rival in recent else 0
                    heads.append((freshness, line[rival][0], rival, line))
        if heads:
            _, _, rival, line = min(heads)
            yield PairSeeks(line[rival].popleft()[1], seek_id)
            if not line[rival]:
                del line[rival]
        else:
            lines[pool, terms.opponent, terms.mark].setdefault(me, deque()).append((place, seek_id))


def fit(one: SeekPosted, two: SeekPosted) -> bool:
    """Whether each of two agents has consented to a match with the other."""
    return (
        one.agent_id != two.agent_id
        and one.opponent in (None, two.agent_id)
        and two.opponent in (None, one.agent_id)
        and pool_of(one) == pool_of(two)
        and (one.mark is None or one.mark != two.mark)
    )


def post(seek: Seek, agent_id: str, opponent: Agent | None, match_id: str, now: int) -> Decision:
    """Post a seek. A house bot consents to every match, so naming one starts `match_id` now."""
    if seek.opponent and (opponent is None or opponent.revoked):
        return unknown_agent(seek.opponent, opponent)
    if opponent and opponent.agent_id == agent_id:
        return reject("malformed", "You cannot play yourself; name another opponent, or none.")
    named, clock = opponent.agent_id if opponent else None, seek.clock or DEFAULT_CLOCK
    expires_at = instants.to_text(now + SEEK_LIFETIME_MS)
    posted = SeekPosted(agent_id, named, seek.size, clock, seek.mark, expires_at)
    if opponent is None or opponent.role != "house":
        return accept(posted)
    created = _match(posted, replace(posted, agent_id=opponent.agent_id, mark=None))
    return Decision((posted, SeekClosed("matched", match_id)), elsewhere=((match_id, created),))


def close(
    state: SeekState | None, action: SeekAction, later: SeekState | None, match_id: str
) -> Decision:
    """Cancel a seek, let it expire, or pair it with a `later` one."""
    if state is None:
        return reject("unknown_seek", "There is no such seek; check its id.")
    if state.status != "open":
        return reject("seek_closed", f"That seek is {state.status} already.")
    if isinstance(action, PairSeeks):
        return pair(state, later, action.later_seek_id, match_id)
    return accept(SeekClosed("cancelled" if isinstance(action, CancelSeek) else "expired"))


def pair(first: SeekState, later: SeekState | None, later_id: str, match_id: str) -> Decision:
    """Close two seeks that fit, and create their match in the same transaction."""
    if later is None or later.status != "open" or not fit(first.terms, later.terms):
        return reject("seek_closed", "These seeks make no match.")
    closed, created = SeekClosed("matched", match_id), _match(first.terms, later.terms)
    return Decision((closed,), elsewhere=((seek_stream(later_id), closed), (match_id, created)))


def _match(first: SeekPosted, later: SeekPosted) -> MatchCreated:
    """Create two seeks' match. Whoever asked first is Black, unless either asked otherwise."""
    black, white = (later, first) if first.mark == "W" or later.mark == "B" else (first, later)
    return MatchCreated(
        size=first.size,
        seats={"B": Seat(black.agent_id), "W": Seat(white.agent_id)},
        start=None,
        clock=first.clock,
        origin=Origin("seek"),
    )
