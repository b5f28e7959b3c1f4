"""Which events are leaves of the results tree: those that set or change an outcome, or an agent."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection

from fliplog.errors import NewerEventError
from fliplog.protocol.envelope import EVENT_TYPES, UnreadableEventError, body_hash, read_event
from fliplog.store.queries import tree
from fliplog.store.queries.tree import Candidate, CandidateFilter

LEAF_TYPES = frozenset({"MatchEnded", "MatchAnnulled", "MatchLost", "TournamentEnded"})
LEAF_STREAMS = ("agent:", "log:")
_TOURNAMENTS = "tournament:"
_CANDIDATES = CandidateFilter(LEAF_TYPES, (*LEAF_STREAMS, _TOURNAMENTS), EVENT_TYPES)


class Selection(NamedTuple):
    """The leaves in some stretches of the log, each with its digest, in the log's order.

    `reached` has where each stretch ends. That is early if it holds an event of a `newer` release,
    since only that release knows whether the event is a leaf.
    """

    leaves: list[tuple[Candidate, bytes]]
    reached: dict[int, int]
    newer: NewerEventError | None


def select_leaves(connection: Connection, stretches: Mapping[int, tuple[int, int]]) -> Selection:
    """Find each partition's leaves after one position, where the tree stands, up to another."""
    reached = {partition: end for partition, (_, end) in stretches.items()}
    chosen, ended, newer = [], set(), None
    for event in tree.candidates(connection, stretches, _CANDIDATES):
        if event.position > reached[event.partition]:
            continue
        if event.type not in EVENT_TYPES and (error := _from_newer_release(connection, event)):
            reached[event.partition], newer = event.position - 1, error
        elif event.stream_id.startswith(_TOURNAMENTS):
            if event.type in LEAF_TYPES or event.follows_leaf or event.stream_id in ended:
                ended.add(event.stream_id)
                chosen.append(event)
        elif event.type in LEAF_TYPES or event.stream_id.startswith(LEAF_STREAMS):
            chosen.append(event)
    bodies = tree.bodies(connection, chosen)
    leaves = [(event, body_hash(bodies[event.partition, event.position])) for event in chosen]
    return Selection(leaves, reached, newer)


def _from_newer_release(connection: Connection, event: Candidate) -> NewerEventError | None:
    """Tell a newer release's event from a damaged one, which is the audit's business."""
    [body] = tree.bodies(connection, [event]).values()
    try:
        with suppress(UnreadableEventError):
            read_event(body)
    except NewerEventError as error:
        return error
    return None
