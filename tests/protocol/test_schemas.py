import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    AnnulMatch,
    IssueInvitation,
    OpenInbox,
    RecordRestore,
    ResetSigningKey,
    RetireMatch,
    RevokeAgent,
    RotateKey,
    ShowToken,
    SignOut,
    UseInvitation,
    WithdrawInvitation,
)
from fliplog.domain.events import LogRestored, Losses
from fliplog.projections.rows import final_turns
from fliplog.protocol.envelope import EVENT_TYPES
from fliplog.protocol.messages import Turn, encode
from fliplog.protocol.schemas import files
from tests.support.arena import RESIGN, move
from tests.support.own_keys import KEY, set_key
from tests.support.seasons import hold_a_season
from tests.support.tournaments import hold_a_tournament, rerun_a_program, rule_on_a_tournament

PUBLISHED = Path(__file__).parents[2] / "docs" / "schemas"
COMMAND = {"commandId": "c1", "agentId": "alice", "matchId": "m", "action": move(2, 3)}


def published(name):
    schema = json.loads((PUBLISHED / f"{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_published_files_are_current():
    found = {path.name: path.read_text() for path in PUBLISHED.iterdir()}
    assert found == files(), "Run: python -m fliplog.protocol.schemas docs/schemas"


async def test_real_commands_receipts_turns_and_views_validate(arena):
    match_id = await arena.match()
    for action in (move(0, 0), move(2, 3), RESIGN):
        published("command").validate(json.loads(arena.entry("alice", match_id, action).sent))
        receipt = json.loads(encode(await arena.send("alice", match_id, action)))
        published("receipt").validate(receipt)
    published("result").validate(receipt["result"])
    last, _ = final_turns(match_id, await arena.state(match_id))
    for turn in (last, Turn(match_id, "alice", last.view, "2030-01-01T00:00:00.000Z", None, 900)):
        sent = json.loads(encode(turn))
        published("turn").validate(sent)
        published("view").validate(sent["view"])


async def test_stored_events_of_every_type_validate_as_that_type_alone(arena):
    skip, clock = "d3c3b3b2f5a3a1c1", Clock(initial_ms=60_000)
    match_id = await arena.match(opening=skip, clock=clock, max_illegal_moves=2)
    await arena.send("bob", match_id, move(3, 3))
    await arena.send("bob", match_id, RESIGN)
    await arena.order(AnnulMatch("a trial"), match_id)
    await arena.send("alice", None, {"type": "seek", "opponent": "greedy"})
    await hold_a_tournament(arena)
    await rerun_a_program(arena)
    await rule_on_a_tournament(arena)
    await hold_a_season(arena)
    await set_key(arena, "bob", KEY)
    await arena.order(ResetSigningKey("bob", "lost"))
    await arena.order(IssueInvitation("0" * 64, 2, 1))
    await arena.order(UseInvitation("0" * 64, "guest"))
    await arena.order(WithdrawInvitation("0" * 64))
    await arena.attempt("bob", SignOut("2030-01-01T00:00:00.000Z"))
    await arena.order(ShowToken("bob"))
    await arena.order(OpenInbox("bob"))
    await arena.order(RotateKey("bob"))
    await arena.order(RevokeAgent("bob"))
    await arena.order(RecordRestore(LogRestored("b", "a", (0,), (), Losses({}, (), (), (), 0))))
    await arena.order(RetireMatch(None), "gone")
    events = [json.loads(body) for (body,) in await arena.sql("SELECT body FROM events")]
    assert {event["type"] for event in events} == set(EVENT_TYPES)
    validators = {name: published(name) for name in ("event", *EVENT_TYPES)}
    for event in events:
        fitting = [name for name, validator in validators.items() if validator.is_valid(event)]
        assert fitting == ["event", event["type"]]


async def test_a_later_release_may_add_keys_codes_reasons_and_event_types(arena):
    match_id = await arena.match()
    receipt = json.loads(encode(await arena.send("bob", match_id, RESIGN)))
    result = receipt["result"] | {"reason": "adjudication", "margin": 3}
    published("receipt").validate(receipt | {"code": "too_eager", "result": result, "hint": 1})
    ended = (await arena.events(match_id))[-1]
    published("MatchEnded").validate(ended | {"data": result, "region": "north"})
    published("event").validate(ended | {"type": "MatchAdjourned", "data": {"until": "noon"}})


@pytest.mark.parametrize(
    "fault",
    [
        {"action": move("2", 3)},
        {"action": move(2.5, 3)},
        {"action": move(True, 3)},
        {"action": {"row": 2, "col": 3}},
        {"commandId": ""},
        {"commandId": "é"},
        {"agentId": "@clock"},
        {"matchId": None},
    ],
)
def test_the_command_schema_refuses_what_the_service_would(fault):
    assert published("command").is_valid(COMMAND)
    assert not published("command").is_valid(COMMAND | fault)
