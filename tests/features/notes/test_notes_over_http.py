"""Notes and faults through the gateway: keeping them, their bounds, and who may read them."""

import json
import re

import pytest

from fliplog.domain.clock import Clock
from fliplog.features.matches.export import FORMATS
from fliplog.features.notes import writer as note_writer
from fliplog.features.notes.reading import OPERATOR, read_notes
from fliplog.features.notes.writer import erase_notes
from fliplog.protocol.note_json import MAX_BYTES_WITH_NOTE
from fliplog.protocol.notes import CUT, FAULT_KINDS, MAX_TEXT_LENGTH
from fliplog.runtime.clock import now
from tests.support.arena import RESIGN, both_stores, move, until
from tests.support.command_line import fliplog
from tests.support.gateway_parts import tuned_gateway
from tests.support.noted_match import note as store_note
from tests.support.over_http import problem

D3, C3 = move(2, 3), move(2, 2)
PRIVATE = "my-private-plan"


def gateway(arena, projector=False):
    """A gateway whose answers wait for their notes, however busy the machine is."""
    return tuned_gateway(arena, projector, note_seconds=30)


async def send(http, agent, match, key=None, turn=0, **body):
    return await http.post(f"/v1/matches/{match}/notes", agent, {"turnNumber": turn, **body}, key)


async def notes(http, agent, match):
    return (await http.get(f"/v1/matches/{match}/notes", agent)).json()["notes"]


async def fault(http, match):
    return (await http.get(f"/v1/matches/{match}")).json()["fault"]


@both_stores
async def test_a_note_in_an_action_is_kept_once_and_apart_from_the_move(arena):
    match, text = await arena.match(), PRIVATE.ljust(MAX_TEXT_LENGTH, "\n")
    async with gateway(arena) as http:
        tried = await http.act("alice", match, move(0, 0) | {"note": "a corner!"})
        assert (problem(tried), tried.headers["fliplog-note"]) == ((422, "no_flips"), "stored")
        note = {"text": text, "numbers": {"eval": -1.5, "tokens": 7}}
        first = await http.act("alice", match, D3 | {"note": note}, key="k")
        assert (first.status_code, first.headers["fliplog-note"]) == (200, "stored")
        again = await http.act("alice", match, {"note": "other"} | D3, key="k")
        assert (again.json(), again.headers["fliplog-note"]) == (first.json(), "duplicate")
        assert "fliplog-note" not in (await http.act("bob", match, C3)).headers
        kept = [
            (n["turnNumber"], n["text"], n["numbers"]) for n in await notes(http, "alice", match)
        ]
    assert kept == [(0, "a corner!", {}), (0, text, note["numbers"])]
    assert "note" not in str(await arena.sql("SELECT sent FROM receipts"))


@both_stores
async def test_no_oversized_or_unusable_note_costs_the_move(arena):
    token = arena.tokens["alice"]
    cases = [
        (json.dumps("é" * 1_000_000), "cut", "é" * ((MAX_TEXT_LENGTH - len(CUT)) // 2) + CUT),
        (
            '{"text": "x", "numbers": {"a": NaN, "b": 1e999, "c": ' + "9" * 5000 + "}}",
            "stored",
            "x",
        ),
        ('"\\ud800 \\u0000 \0 \udcff"', "stored", "\ufffd \ufffd \ufffd \ufffd"),
        (f'"{token}"', "stored", "flp.(withheld)"),
        ("[" * 200_000 + "]" * 200_000, "unusable", None),
        ('{"text": 5, "numbers": [], "public": "yes"}', "unusable", None),
        ("{broken}", "unusable", None),
    ]
    async with gateway(arena) as http:
        for note, status, text in cases:
            match = await arena.match()
            body = f'{{"type": "move", "note": {note}, "row": 2, "col": 3}}'
            answer = await http.act("alice", match, body.encode(errors="surrogateescape"))
            assert (answer.status_code, answer.headers["fliplog-note"]) == (200, status)
            kept = [(n["text"], n["numbers"]) for n in await notes(http, "alice", match)]
            assert kept == ([(text, {})] if text else [])


async def test_a_move_is_answered_while_notes_cannot_be_stored(arena):
    match = await arena.match()
    await arena.sql("DROP TABLE note_usage")
    async with gateway(arena) as http:
        answer = await http.act("alice", match, D3 | {"note": "x"})
        assert (answer.status_code, answer.headers["fliplog-note"]) == (200, "unavailable")


async def test_the_notes_that_wait_are_bounded_for_each_agent_and_for_all(arena):
    match, writer = await arena.match(), note_writer.NoteWriter(arena.ledger, quota=10**6)

    def is_taken(agent):
        sent = note_writer.SentNote(agent, match, 0, "n", 0, 8 * 2**20, b'"x"')
        return not writer.submit(sent).done()

    assert [is_taken("alice") for _ in range(3)] == [True, True, False]
    assert [is_taken(f"other{n}") for n in range(7)] == [True] * 6 + [False]
    await writer.flush()
    assert is_taken("alice")
    await writer.flush()


async def test_a_note_that_cannot_be_kept_is_refused_with_its_cause(arena):
    match = await arena.match()
    await arena.add("carol")
    async with gateway(arena, projector=True) as http:
        for agent, match_id, body, expected in [
            (None, match, {}, (401, "unauthenticated")),
            ("carol", match, {}, (403, "not_a_player")),
            ("alice", "%00", {}, (404, "unknown_match")),
            ("alice", match, {"turn": 10**30}, (404, "unknown_turn")),
            ("alice", match, {"turn": True}, (422, "malformed")),
            ("alice", match, {"text": "", "fault": {"kind": []}}, (422, "malformed")),
            ("alice", match, {"text": "x" * MAX_BYTES_WITH_NOTE}, (413, "too_large")),
        ]:
            assert (
                problem(await send(http, agent, match_id, **{"text": PRIVATE} | body)) == expected
            )
        for _ in range(note_writer.MAX_PER_TURN - 2):
            await store_note(arena, match, "alice", 0, "x")
        sent = [await send(http, "alice", match, key, text="x") for key in "aabc"]
        assert [each.json()["status"] for each in sent] == ["stored", "duplicate", "stored", 409]
        fatal = await send(http, "alice", match, fault={"kind": "crashed", "fatal": True})
        assert fatal.json() == {"status": "stored"}
        await http.act("alice", match, RESIGN)
        await until(lambda: arena.sql("SELECT 1 FROM matches WHERE ended_at > 0"))
        assert (await send(http, "bob", match, text="x")).is_success
        await arena.sql(f"UPDATE matches SET ended_at = ended_at - {note_writer.MAX_MS_AFTER_END}")
        assert problem(await send(http, "bob", match, text="x")) == (409, "match_over")


@both_stores
async def test_the_quota_and_erasing_drop_text_but_keep_numbers_and_kinds(arena):
    arena.database.settings.note_quota_mb = 1
    match = await arena.match()
    long = {"text": "x" * 250_000, "numbers": {"n": 1}, "fault": {"kind": "crashed", "said": "y"}}
    async with gateway(arena) as http:
        statuses = [(await send(http, "alice", match, **long)).json()["status"] for _ in range(5)]
        assert statuses == ["stored"] * 4 + ["over_quota"]
        assert (await send(http, "bob", match, **long)).json()["status"] == "stored"
        assert (await erase_notes(arena.store, 0)).notes == 0
        assert (await erase_notes(arena.store, now() + 1, "alice")).notes == 4
        left = await notes(http, "alice", match)
        assert [n["dropped"] for n in left] == ["erased"] * 4 + ["over_quota"]
        for n in left:
            kept = n["text"], n["numbers"], n["fault"]["kind"], n["fault"]["said"]
            assert kept == (None, {"n": 1}, "crashed", None)
        assert (await notes(http, "bob", match))[0]["text"] == long["text"]
        assert (await send(http, "alice", match, **long)).json()["status"] == "stored"


@pytest.mark.slow
async def test_rebuild_and_audit_leave_notes_alone_and_an_operator_erases_them(arena):
    match = await arena.match()
    async with gateway(arena, projector=True) as http:
        await http.act("alice", match, D3 | {"note": "four"})
    fliplog("rebuild")
    fliplog("audit", "verify")
    assert "2025-03-31" in fliplog("notes", "erase", "--before", "soon", exits=1).err
    erase = ("notes", "erase", "--before", "2999-01-01", "--json", "--agent")
    assert "no agent" in fliplog(*erase, "nobody", exits=1).err
    assert fliplog(*erase, "Alice").json() == {"notes": 1, "freedBytes": 4}
    assert [note.text for note in await read_notes(arena.store, match, OPERATOR)] == [None]


@both_stores
async def test_others_see_public_notes_and_kinds_of_fault_only_after_the_match(arena):
    await arena.add("olga", "operator")
    await arena.add("oscar", "operator")
    match = await arena.match("alice", "oscar")
    async with gateway(arena) as http:
        await send(http, "alice", match, text=PRIVATE, numbers={"eval": 3})
        details = {"kind": "unreadable", "said": PRIVATE, "lastLines": [PRIVATE]}
        await send(http, "alice", match, text="hello", public=True, fault=details)
        await send(http, "alice", match, text=PRIVATE, numbers={"eval": 3}, fault=details)
        own = await notes(http, "alice", match)
        assert own[2]["fault"]["lastLines"] == [PRIVATE]
        assert await notes(http, "olga", match) == own
        assert [await notes(http, other, match) for other in ("oscar", "bob", None)] == [[]] * 3
        await http.act("oscar", match, RESIGN)
        shown = await notes(http, None, match)
        seen = [(n["text"], n["numbers"], n["fault"]["kind"]) for n in shown]
        assert seen == [("hello", {}, "unreadable"), (None, {}, "unreadable")]
        assert PRIVATE not in str(shown)
        http.tokens["wrong"] = "flp.alice." + "0" * 40
        assert (await http.get(f"/v1/matches/{match}/notes", "wrong")).status_code == 401


@pytest.mark.slow
async def test_no_route_or_page_gives_an_opponent_a_private_note(arena):
    match = await arena.match()
    async with gateway(arena, projector=True) as http:
        await http.act("alice", match, move(0, 0) | {"note": PRIVATE})
        await http.act("alice", match, {"type": "pass", "note": PRIVATE})
        await http.act("alice", match, f'{{"note": "{PRIVATE}" oops'.encode())
        await http.act("alice", match, D3 | {"note": {"text": PRIVATE, "numbers": {PRIVATE: 1}}})
        await send(http, "alice", match, turn=99, text=PRIVATE)
        await send(http, "alice", match, fault={"kind": "crashed", "message": PRIVATE})
        described = (await http.get("/openapi.json")).json()["paths"]
        paths = [path for path, methods in described.items() if "get" in methods]
        paths += ["/", "/matches", "/matches/{match_id}", "/agents/{agent_id}", "/metrics"]
        paths += [f"/v1/export?match={match}&format={name}" for name in FORMATS]

        async def sweep():
            for path in paths:
                url = re.sub(r"\{agent_id\}", "alice", path)
                url = re.sub(r"\{.*?\}", match, url) + ("?wait=0" if "analysis" in url else "")
                for reader in ("bob", None):
                    answer = await http.client.get(url, headers=http.headers(reader))
                    assert answer.status_code < 500, url
                    assert PRIVATE not in answer.text, url

        await sweep()
        await http.act("bob", match, RESIGN)
        await sweep()
        assert PRIVATE in str(await notes(http, "alice", match))
        await until(lambda: arena.sql("SELECT 1 FROM refusals WHERE reason = 'unknown_turn'"))
    for table in ("events", "receipts", "refusals"):
        assert PRIVATE not in str(await arena.sql(f"SELECT * FROM {table}"))


@both_stores
async def test_a_fatal_report_names_only_its_senders_own_defeat(arena):
    async with gateway(arena) as http:
        for kind in FAULT_KINDS:
            match = await arena.match()
            await http.act("alice", match, D3)
            await send(http, "alice", match, fault={"kind": "crashed", "fatal": True})
            await send(http, "bob", match, turn=1, fault={"kind": "unreadable"})
            await http.act("bob", match, RESIGN)
            assert await fault(http, match) is None
            await send(http, "bob", match, turn=1, fault={"kind": kind, "fatal": True})
            assert await fault(http, match) == {"agentId": "bob", "kind": kind, "turnNumber": 1}
            assert [n["fault"]["fatal"] for n in await notes(http, None, match)] == [
                False,
                False,
                True,
            ]


async def test_a_fault_that_an_agent_recovered_from_does_not_name_a_later_resignation(arena):
    async with gateway(arena) as http:
        match = await arena.match()
        await send(http, "alice", match, fault={"kind": "crashed", "fatal": True})
        await http.act("alice", match, D3)
        await http.act("alice", match, RESIGN)
        assert await fault(http, match) is None


async def test_a_forfeit_and_a_time_out_are_faults_without_any_report(arena):
    forfeited = await arena.match(max_illegal_moves=1)
    late = await arena.match(clock=Clock(100, None, 0))
    async with gateway(arena, projector=True) as http:
        await http.act("alice", forfeited, move(0, 0))
        assert (await fault(http, forfeited))["kind"] == "illegal_move"
        named = await until(lambda: fault(http, late))
        assert named == {"agentId": "alice", "kind": "too_slow", "turnNumber": 0}
