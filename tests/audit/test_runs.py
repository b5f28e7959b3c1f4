"""Following runs of moves at once comes to just what deciding each move does."""

from random import Random

import pytest
from msgspec.structs import replace

from fliplog.audit.referee import Referee
from fliplog.audit.report import Report
from fliplog.domain.agent import HOST
from fliplog.domain.clock import Clock
from fliplog.domain.events import DiscPlaced, MatchCreated, Origin, Seat
from fliplog.domain.match.decide import place_disc
from fliplog.domain.match.state import begin, evolve
from fliplog.protocol.envelope import Envelope, body_hash
from fliplog.rules import other

CLOCKS = [Clock(per_move_ms=100), Clock(initial_ms=300, increment_ms=40)]


def played(chance, clock, hosted):
    """The events of a random game on a small board, where skips are common."""
    seats = {
        mark: Seat(name, hosted=mark in hosted)
        for mark, name in zip("BW", ("ann", "ben"), strict=True)
    }
    created = MatchCreated(6, seats, None, clock, Origin("operator"))
    match, log = begin(created), [("@cli:boss", "create", created)]
    while mark := match.to_move:
        square = chance.choice(match.board.legal_moves(mark))
        charged_ms = chance.randint(0, min(100, match.allowance_ms))
        sender = HOST if mark in hosted else match.players[mark], f"move{match.turn_number}"
        for event in place_disc(match, mark, square, charged_ms).events:
            log.append((*sender, event))
            match = evolve(match, event)
    return [
        Envelope(
            "m", n + 1, type(data).__name__, 1, "", *sender, data, digest(n).hex() if n else None
        )
        for n, (*sender, data) in enumerate(log)
    ]


def digest(version):
    return body_hash(b"%d" % version)


def changes(event, previous):
    """Yield the event with one thing changed, in each way that a run looks at."""
    for actor in ("ann", "ben", HOST, "eve"):
        yield replace(event, actor=actor)
    yield replace(event, command_id=previous.command_id)
    yield replace(event, version=event.version + 1)
    yield replace(event, prev_hash=previous.prev_hash)
    if isinstance(move := event.data, DiscPlaced):
        for change in (
            {"mark": other(move.mark)},
            {"row": move.row + 1},
            {"flipped": move.flipped[1:]},
            {"opening": True},
            {"sig": "signed"},
            *({"charged_ms": ms} for ms in (-1, 100, 101, 250, 10_000)),
        ):
            yield replace(event, data=replace(move, **change))


def verdict(events, at_a_time):
    referee, report = Referee("m"), Report()
    digests = [digest(version) for version in range(1, len(events) + 1)]
    for first in range(0, len(events), at_a_time):
        referee.follow_all(events[first : first + at_a_time], digests[first : first + at_a_time])
    referee.finish(report)
    return report.faults, referee.stream


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("hosted", ["", "B", "BW"])
def test_a_match_has_the_same_state_and_faults_however_many_events_come_at_once(clock, hosted):
    events = played(Random(f"{clock}{hosted}"), clock, hosted)
    faults, stream = verdict(events, len(events))
    assert not faults and stream.state.result
    for place in range(1, len(events)):
        for changed in changes(events[place], events[place - 1]):
            log = [*events[:place], changed, *events[place + 1 :]]
            assert verdict(log, len(log)) == verdict(log, 1), changed
        assert verdict(events[:place], place) == verdict(events[:place], 1)
