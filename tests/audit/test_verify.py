import asyncio
import json
from functools import partial

import pytest

from fliplog.audit.event_file import verify_file
from fliplog.audit.verify import BatchSizes
from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    AbortMatch,
    AnnulMatch,
    ImportMatch,
    IssueInvitation,
    RotateKey,
    SignOut,
    TimeOut,
    UseInvitation,
)
from fliplog.domain.events import Start
from fliplog.errors import UsageError
from fliplog.ledger.execute import trusted
from fliplog.projections.follow import catch_up
from fliplog.projections.rebuild import rebuild
from fliplog.runtime.clock import now
from tests.audit import tampering
from tests.audit.tampering import drop_guard, finished_match, first_moves, play, rewrite
from tests.support.arena import RESIGN, both_stores, move
from tests.support.command_line import fliplog, on_terminal

DAY = 24 * 60 * 60 * 1000

SMALL_PAGES = BatchSizes(page=7)
audit = partial(tampering.audit, sizes=SMALL_PAGES)
found = partial(tampering.found, sizes=SMALL_PAGES)


async def export(arena, path):
    rows = await arena.sql("SELECT body FROM events ORDER BY version, stream_id")
    path.write_text("".join(f"{body}\r\n" for (body,) in rows), "utf-8-sig")
    return path


@both_stores
async def test_an_honest_history_with_every_ending_has_no_fault(arena, tmp_path):
    order = arena.order
    await order(AnnulMatch("a test"), await finished_match(arena))
    await order(AbortMatch("Wrong room"), await play(arena, await arena.match(opening="f5d6"), 2))
    await arena.send("bob", await arena.match("ALICE"), RESIGN)
    strict = await arena.match(max_illegal_moves=3)
    for square in ((0, 0), (3, 3), (9, 9)):
        await arena.send("alice", strict, move(*square))
    late, silent = [await arena.match(clock=Clock(initial_ms=1000)) for _ in range(2)]
    await catch_up(arena.store)
    await arena.send("alice", late, move(2, 3), at=now() + DAY)
    await arena.ledger.execute([trusted("@clock", TimeOut(), now() + DAY, silent, 0)])
    await arena.send("alice", None, {"type": "seek", "opponent": "greedy"})
    await order(ImportMatch("early", "Ann", "Ann", "f5d6", reason="timeout", winner="W"))
    await order(ImportMatch("setup", "?", "?", "c1", 4, Start(("BW..", *["...."] * 3), "W")))
    await order(RotateKey("bob"))
    reasons = [(await arena.result(match)).reason for match in (strict, late, silent)]
    assert reasons == ["forfeit", "timeout", "timeout"]
    report = await audit(arena)
    assert (report.faults, report.matches, report.in_play) == ([], 9, 1)
    await catch_up(arena.store)
    assert await audit(arena) == report == verify_file(await export(arena, tmp_path / "all"))


@both_stores
async def test_live_play_and_a_rebuild_raise_no_false_alarm(arena):
    async def rebuilding():
        while not playing.done():
            async for _ in rebuild(arena.store):
                pass

    async with arena.running("projector"):
        playing = asyncio.gather(*[play(arena, await arena.match(size=4)) for _ in range(4)])
        rebuilt = asyncio.create_task(rebuilding())
        while not playing.done():
            assert await found(arena) == []
        await asyncio.gather(playing, rebuilt)
    assert await found(arena) == []


@both_stores
async def test_edits_that_leave_the_hashes_are_located(arena):
    changed, holed, gone, cut, retyped = [await finished_match(arena) for _ in range(5)]
    last = len(await arena.events(cut))
    await drop_guard(arena)
    await arena.sql(
        """UPDATE events SET body = replace(body, '"row":0', '"row":3') """
        f"WHERE stream_id = '{changed}' AND version = 2"
    )
    assert await found(arena) == [("hash", changed, 2), ("referee", changed, 2)]
    await arena.sql(f"DELETE FROM events WHERE stream_id = '{holed}' AND version = 4")
    await arena.sql(f"DELETE FROM events WHERE stream_id = '{gone}'")
    await arena.sql(f"DELETE FROM events WHERE stream_id = '{cut}' AND version = {last}")
    await arena.sql(f"UPDATE events SET type = 'X' WHERE stream_id = '{retyped}' AND version = 3")
    await arena.sql("DELETE FROM events WHERE stream_id = 'agent:bob'")
    assert set(await found(arena)) == {
        ("hash", changed, 2),
        ("referee", changed, 2),
        ("position", None, None),
        ("position", holed, 4),
        ("receipt", gone, 1),
        ("projection", gone, last),
        ("referee", cut, last),
        ("column", retyped, 3),
        ("receipt", "agent:bob", 1),
    }


async def test_a_position_that_is_no_whole_number_fills_no_gap(arena):
    match_id = await finished_match(arena)
    await drop_guard(arena)
    where = f"WHERE stream_id = '{match_id}' AND version = 3"
    await arena.sql(
        "INSERT INTO events SELECT partition, position + 0.5, 'extra', 1, type, body, log_hash "
        f"FROM events {where}"
    )
    assert any("but the streams hold" in fault.cause for fault in (await audit(arena)).faults)
    await arena.sql("DELETE FROM events WHERE stream_id = 'extra'")
    await arena.sql(f"UPDATE events SET position = position + 0.5 {where}")
    assert set(await found(arena)) == {("position", None, None)}


@both_stores
async def test_a_cut_tail_is_named_by_its_partition_and_position(arena):
    match_id = await finished_match(arena)
    where = f"FROM events WHERE stream_id = '{match_id}' AND version > 5"
    [place] = await arena.sql(f"SELECT min(partition), min(position) {where}")
    await drop_guard(arena)
    await arena.sql(f"DELETE {where}")
    cut, *others = (await audit(arena)).faults
    assert (cut.partition, cut.position, "tail is cut" in cut.cause) == (*place, True)
    assert ("receipt", match_id, 6) in [(f.check, f.stream_id, f.version) for f in others]


@both_stores
async def test_forgeries_with_recomputed_hashes_are_caught_by_the_referee(arena):
    match_id = await finished_match(arena)
    honest = await arena.events(match_id)
    loser = "B" if honest[-1]["data"]["winnerMark"] == "W" else "W"
    swapped = {"winnerMark": loser, "winner": {"B": "alice", "W": "bob"}[loser]}

    def edited(version, data=None, **fields):
        forged = json.loads(json.dumps(honest))
        forged[version - 1]["data"] |= data or {}
        forged[version - 1] |= fields
        return forged

    for forged, check, version, words in [
        (edited(2, {"row": 3, "col": 3}), "referee", 2, "no_flips"),
        (edited(2, {"flipped": [[1, 1], [2, 2]]}), "referee", 2, "the rules give"),
        (edited(2, {"row": 1, "col": 0}), "receipt", 2, "was sent"),
        (edited(2, {"chargedMs": DAY}), "referee", 2, "time ran out"),
        (edited(2, actor="bob"), "referee", 2, "not_your_turn"),
        (edited(2, commandId="never sent"), "receipt", 2, "no receipt"),
        (edited(1, {"clock": {"perMoveMs": 5}}), "receipt", 1, "another match"),
        (edited(len(honest), swapped), "referee", len(honest), "the rules give"),
        (honest[:3] + honest[4:], "referee", 4, "not_your_turn"),
        (honest[:4], "receipt", 5, "are gone"),
        ([], "receipt", 1, "are gone"),
    ]:
        await rewrite(arena, match_id, lambda _, forged=forged: forged)
        fault = (await audit(arena)).faults[0]
        assert (fault.check, fault.stream_id, fault.version) == (check, match_id, version)
        assert words in fault.cause


async def test_a_forgery_in_an_imported_game_is_located(arena):
    await arena.order(ImportMatch("game", "Ann", "Bo", first_moves(4), 4))
    honest = await arena.events("game")
    assert await found(arena) == []
    for version, data, fields in [
        (5, {"flipped": [[1, 1], [3, 3]]}, {}),
        (5, {"row": 9}, {}),
        (5, {"chargedMs": 1}, {}),
        (5, {}, {"commandId": "another"}),
        (5, {}, {"actor": "alice"}),
        (len(honest), {"pieceCounts": {"B": 0, "W": 16}}, {}),
    ]:
        forged = json.loads(json.dumps(honest))
        forged[version - 1]["data"] |= data
        forged[version - 1] |= fields
        await rewrite(arena, "game", lambda _, forged=forged: forged)
        assert await found(arena) == [("referee", "game", version)]
    await rewrite(arena, "game", lambda _: honest)
    await arena.sql(
        """UPDATE events SET body = replace(body, '"at":"2', '"at":"1') """
        "WHERE stream_id = 'game' AND version = 5"
    )
    assert await found(arena) == [("hash", "game", 5), ("hash", "game", 6)]


@both_stores
async def test_a_changed_running_hash_is_found_among_interleaved_matches(arena):
    matches = [await arena.match(size=4) for _ in range(3)]
    for match_id in matches * 2:
        await play(arena, match_id, 1)
    await drop_guard(arena)
    await arena.sql(
        "UPDATE events SET log_hash = (SELECT log_hash FROM events WHERE stream_id = 'agent:bob') "
        f"WHERE stream_id = '{matches[0]}' AND version = 2"
    )
    faults = await found(arena)
    assert ("hash", matches[0], 2) in faults
    assert [check for check, *_ in faults] == ["hash", "hash"]


@pytest.mark.parametrize(
    ("stream_id", "change"),
    [
        ("agent:carol", {"role": "operator"}),
        ("sessions:alice", {"expiresAt": "2031-01-01T00:00:00.000Z"}),
        ("invitation:i", {"agentId": "mallory"}),
    ],
)
async def test_an_event_outside_a_match_must_be_what_its_command_gives(arena, stream_id, change):
    await arena.order(IssueInvitation("i", 1, 1))
    await arena.order(UseInvitation("i", "carol"))
    await arena.ledger.submit("alice", SignOut("2030-01-01T00:00:00.000Z"))
    assert await found(arena) == []

    def forge(events):
        events[-1]["data"] |= change
        return events

    await rewrite(arena, stream_id, forge)
    assert await found(arena) == [("receipt", stream_id, len(await arena.events(stream_id)))]


async def test_an_event_cannot_borrow_the_receipt_of_the_one_before_it(arena):
    await arena.order(RotateKey("bob"))

    def forge(events):
        return [events[0], events[0] | {"type": "AgentRevoked", "data": {}}]

    await rewrite(arena, "agent:bob", forge)
    assert ("referee", "agent:bob", 2) in await found(arena)


async def test_a_match_with_a_house_bot_must_have_the_terms_of_its_seek(arena):
    seek = {"type": "seek", "opponent": "greedy", "mark": "W"}
    match_id = (await arena.send("alice", None, seek)).match_id
    assert await found(arena) == []

    def forge(events):
        events[0]["data"]["clock"] = {"perMoveMs": 5}
        return events

    await rewrite(arena, match_id, forge)
    assert await found(arena) == [("receipt", match_id, 1)]


@both_stores
async def test_edited_stale_and_missing_projections_are_located(arena):
    edited, missing, stale = [await play(arena, await arena.match(), 2) for _ in range(3)]
    await catch_up(arena.store)
    await arena.sql(f"UPDATE matches SET board = 'B' WHERE match_id = '{edited}'")
    await arena.sql(
        f"UPDATE matches SET match_id = 'zzzzzzzzzzzzzzzzz' WHERE match_id = '{missing}'"
    )
    await arena.sql(f"UPDATE matches SET version = 2 WHERE match_id = '{stale}'")
    assert {(f.stream_id, f.version, f.cause) for f in (await audit(arena)).faults} == {
        (edited, 3, "the replay disagrees with the stored board"),
        (missing, 3, "its board is missing"),
        ("z" * 17, 3, "it has a board but no events"),
        (stale, 2, "its board is stale: version 3 has been projected"),
    }
    assert await found(arena, stream_id=edited) == [("projection", edited, 3)]


@pytest.mark.slow
async def test_the_command_verifies_a_file_with_no_database_and_exits_1_on_a_fault(arena, tmp_path):
    match_id = await finished_match(arena)
    shown = on_terminal("audit", "verify")
    assert "Games" in shown and "No faults" in shown
    path = await export(arena, tmp_path / "events.jsonl")
    path.write_bytes(path.read_bytes().replace(b'"row":0', b'"row":3', 1))
    done = fliplog("audit", "verify", "--file", path, exits=1, env={"FLIPLOG_DATABASE_URL": "no"})
    assert done.out.startswith(f"stream {match_id}, version 2: referee: DiscPlaced")


@pytest.mark.parametrize("content", [b"", b"\xff\xfe{\0", b"f5d6\n", b"[" * (2 << 20)], ids=len)
def test_a_file_of_anything_else_is_never_called_sound(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UsageError):
        verify_file(tmp_path / "file")
