"""Notes and faults from `choose`, as the arena gives them back."""

import asyncio

import httpx
import numpy as np
import pytest

from fliplog.client import RESIGN, ClientError, View, outbox, run_async
from fliplog.client.session import Session
from fliplog.protocol.notes import MAX_TEXT_LENGTH, Note


def notes_of(server, match_id):
    return server.ask(f"matches/{match_id}/notes")["notes"]


def timed_match(server, name):
    terms = {"black": name, "white": "random", "size": 4, "clock": {"perMoveMs": 3000}}
    return server.ask("matches", terms)["matchId"]


async def test_every_move_keeps_its_note_up_to_the_last(server):
    name, access = server.agent()
    match_id, asked = server.match(name, "random"), []

    def choose(view):
        asked.append(view.turn_number)
        numbers = {"eval": np.float32(1.5), "tokens": np.int64(7)}
        note = {"text": f"turn {view.turn_number}", "numbers": numbers}
        return {"move": str(view.valid_moves[0]), "note": note}

    [result] = await run_async(choose, games=1, **access)
    assert (result.reason, result.moves) == ("completed", None)
    assert [(n["turnNumber"], n["text"], n["numbers"]) for n in notes_of(server, match_id)] == [
        (number, f"turn {number}", {"eval": 1.5, "tokens": 7}) for number in asked
    ]


@pytest.mark.parametrize(
    "note",
    ["é" * MAX_TEXT_LENGTH, "\0\ud800", object(), {"numbers": {"eval": float("nan")}}],
    ids=type,
)
async def test_an_oversized_or_unusable_note_costs_no_move(server, note):
    name, access = server.agent()
    server.match(name, "random")

    def choose(view):
        return {"square": view.valid_moves[0], "note": note}

    [result] = await run_async(choose, games=1, attempts=1, **access)
    assert result.reason == "completed"


async def test_each_failed_try_is_kept_once_and_explained_to_the_next(server):
    name, access = server.agent()
    match_id, seen = server.match(name, "random"), []

    def choose(view):
        seen.append(view)
        if view.attempt == 1:
            raise KeyError("no \ud800 such line")
        tries = {2: "b1 or a2", 3: "a1", 4: RESIGN}
        return {"move": tries[view.attempt], "note": f"try {view.attempt}"}

    await run_async(choose, games=1, attempts=4, **access)
    assert [view.attempt for view in seen] == [1, 2, 3, 4]
    assert seen[0].rejection is None and seen[1].rejection.startswith("KeyError")
    assert "b1 or a2" in seen[2].rejection and "a1 would flip nothing" in seen[3].rejection
    assert len(seen[3].to_dict()) == 14

    crash, unreadable, illegal, resignation = notes_of(server, match_id)
    assert crash["fault"]["kind"] == "crashed"
    [frame] = [line for line in crash["fault"]["lastLines"] if line.startswith("  File ")]
    assert frame.endswith("in choose")
    assert (unreadable["text"], unreadable["fault"]["kind"]) == ("try 2", "unreadable")
    assert unreadable["fault"]["said"] == "{'move': 'b1 or a2'}"
    assert (illegal["text"], illegal["fault"]) == ("try 3", None)
    assert resignation["text"] == "try 4"
    assert server.ask(f"matches/{match_id}")["fault"] is None


@pytest.mark.slow
async def test_a_time_out_is_named_for_the_fault_that_led_to_it(server):
    name, access = server.agent()
    slow, crashing, rambling = (timed_match(server, name) for _ in range(3))

    async def choose(view):
        if view.match_id == slow:
            await asyncio.Event().wait()
        return "let me think" if view.match_id == rambling else 1 / 0

    await run_async(choose, games=3, attempts=2, **access)
    for match_id, kinds in [
        (slow, ["too_slow"]),
        (crashing, ["crashed"] * 2),
        (rambling, ["unreadable"] * 2),
    ]:
        assert [note["fault"]["kind"] for note in notes_of(server, match_id)] == kinds
        fault = {"agentId": name, "kind": kinds[-1], "turnNumber": 0}
        assert server.ask(f"matches/{match_id}")["fault"] == fault


async def test_a_refused_note_is_logged_once_and_holds_up_no_other(server, caplog):
    name, access = server.agent()
    match_id = server.match(name, "random")
    async with Session(**access) as session:
        for target in ("nothing", "nothing", match_id):
            session.note(target, 0, Note("kept"))
    assert caplog.text.count("A note was not kept") == 1
    assert [note["text"] for note in notes_of(server, match_id)] == ["kept"]


async def test_notes_for_an_absent_server_are_bounded_and_given_up_on_leaving(caplog):
    waiting = outbox.Outbox(lambda note: asyncio.Event().wait(), max_bytes=2500)
    for turn_number in range(5):
        waiting.put("m", turn_number, Note("x" * 1000), None)
    await waiting.flush(seconds=0.05)
    assert "too many are waiting" in caplog.text and "before leaving: 2." in caplog.text


async def test_attempts_must_be_one_or_more(server):
    with pytest.raises(ClientError, match="attempts must be"):
        await run_async(lambda view: RESIGN, attempts=0, **server.agent()[1])


def test_a_served_view_and_a_turn_load_as_views(server):
    name, access = server.agent()
    match_id = server.match(name, "random")
    headers = {"Authorization": f"Bearer {access['token']}"}
    with httpx.Client(base_url=access["url"], headers=headers, trust_env=False) as http:
        [turn] = http.get("/v1/turns?wait=20").json()["turns"]
        bare = http.get(f"/v1/matches/{match_id}/view").json()
    assert View.from_dict(bare).to_dict() == View.from_dict(turn).to_dict() == bare
    assert View.from_dict(turn).match_id == match_id and View.from_dict(turn).deadline
    assert str(View.from_dict(bare).valid_moves[0]) == "b1"
