"""A proof has no receipts, so the command behind each event must follow from the event."""

from typing import get_args

from fliplog.audit.inference import tournament_action
from fliplog.domain.events import TournamentEvent
from fliplog.protocol.envelope import read_event
from tests.support.seasons import hold_a_season
from tests.support.tournaments import hold_a_tournament, rerun_a_program, rule_on_a_tournament


async def test_every_type_of_tournament_event_has_a_command(arena):
    for hold in (hold_a_tournament, rerun_a_program, rule_on_a_tournament, hold_a_season):
        await hold(arena)
    bodies = await arena.sql("SELECT body FROM events WHERE stream_id LIKE 'tournament:%'")
    events = [read_event(body) for (body,) in bodies]
    assert {type(event.data) for event in events} == set(get_args(TournamentEvent))
    assert all(tournament_action(event) is not None for event in events)
