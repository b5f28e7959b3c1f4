"""A mirror names what is wrong with a log, and keeps its copy as it was."""

import json
import re
import secrets
import subprocess
import threading
from contextlib import asynccontextmanager

import httpx
import pytest

from fliplog import bootstrap
from fliplog.audit.mirror.run import update_mirror
from fliplog.audit.tree.watch.remote import RemoteLog
from fliplog.audit.verify import no_progress
from fliplog.domain.commands import ImportMatch
from fliplog.errors import NewerEventError
from fliplog.runtime.settings import load_settings
from tests.audit.mirror.copying import changing_events, contents, doctored, mirror, on_copy, run
from tests.audit.tampering import finished_match, first_moves, play, rewrite
from tests.features.operations.test_restore_record import Backup
from tests.support.arena import until
from tests.support.command_line import PROGRAM

pytestmark = pytest.mark.server


@asynccontextmanager
async def serving():
    async with (
        bootstrap.open_database(load_settings()) as database,
        bootstrap.running(database, ["gateway"]) as url,
    ):
        yield url


async def update(url, folder, key=None):
    async with httpx.AsyncClient(base_url=url, trust_env=False) as client:
        return await update_mirror(RemoteLog(client, tries_while_busy=2), folder, key, no_progress)


def moves_in(events):
    return [event for event in events if '"DiscPlaced"' in event["body"]]


def alter_a_move(events):
    for event in moves_in(events)[:1]:
        event["body"] = event["body"].replace('"row":', '"row":1')


def alter_the_ending(events):
    for event in events:
        if '"MatchEnded"' in event["body"]:
            event["body"] = event["body"].replace('"at":"2', '"at":"1')


def drop_a_move(events):
    for event in moves_in(events)[:1]:
        events.remove(event)


def drop_the_ending(events):
    events[:] = [event for event in events if '"MatchEnded"' not in event["body"]]


def swap_entries(events):
    if moves := moves_in(events):
        first, second = map(events.index, moves[:2])
        events[first], events[second] = events[second], events[first]


def swap_bodies(events):
    if moves := moves_in(events):
        moves[0]["body"], moves[1]["body"] = moves[1]["body"], moves[0]["body"]


def replacing(path, old, new):
    return lambda address, status, body: (
        status,
        body.replace(old, new) if path in address.path else body,
    )


DOCTORS = [
    (changing_events(alter_a_move), "altered", "Version 2 of"),
    (changing_events(alter_the_ending), "altered", "not those that were signed"),
    (changing_events(drop_a_move), "missing", "left out position"),
    (changing_events(drop_the_ending), "missing", "stops at position"),
    (changing_events(swap_entries), "reordered", "was due"),
    (changing_events(swap_bodies), "reordered", "comes after version 3"),
    (replacing("/v1/events", b'"events"', b'"other"'), "bad_page", "no page"),
    (replacing("/v1/checkpoint", b'"at":"2', b'"at":"1'), "bad_checkpoint", "signature is wrong"),
    (replacing("/tile/entries", b" 1", b" 9"), "bad_tiles", "signed root"),
    (lambda *_: (500, b""), "unreachable", "HTTP 500"),
]


@pytest.mark.slow
async def test_a_doctored_log_is_named_and_the_true_one_is_then_copied(arena, tmp_path):
    copy = tmp_path / "copy"
    async with serving() as url:
        await update(url, copy)
        before = contents(copy)
        await arena.add("carol")
        await finished_match(arena)  # Last, so that its ending is the end of any partition.
        for doctor, status, words in DOCTORS:
            with doctored(url, doctor) as false_url:
                found = await update(false_url, copy)
            assert (found.ok, found.status) == (False, status), found.message
            assert words in found.message
            assert contents(copy) == before
        with doctored(url, DOCTORS[0][0]) as false_url:
            said = await run("audit", "mirror", false_url, copy, exits=1)
        assert said.err.startswith("An event was altered.")
        assert (await update(url, copy)).status == "extended"


async def test_an_altered_event_is_named_even_if_no_row_can_hold_it(arena, tmp_path):
    def give_a_vast_version(events):
        for event in events:
            if (body := json.loads(event["body"]))["type"] == "MatchCreated":
                details = {"tournamentId": "cup", "game": "1", "blackVersion": str(2**64)}
                body["data"]["origin"] = {"kind": "tournament", "details": details}
                event["body"] = json.dumps(body)

    await arena.match()
    async with serving() as url:
        with doctored(url, changing_events(give_a_vast_version)) as false_url:
            assert (await update(false_url, tmp_path)).status == "altered"
        assert (await update(url, tmp_path)).ok


@pytest.mark.parametrize(
    ("moves", "words"), [(999, "signed another history"), (1, "no longer has the events")]
)
async def test_a_log_that_was_rewritten_and_signed_again_has_forked(arena, tmp_path, moves, words):
    match_id = await play(arena, await arena.match(size=4), moves)
    async with serving() as url:
        await update(url, tmp_path)
    before = contents(tmp_path)
    await rewrite(arena, match_id, lambda events: [events[0] | {"actor": "bob"}, *events[1:]])
    arena.ledger = arena.another_ledger()
    await play(arena, match_id)
    async with serving() as url:
        with doctored(url, lambda _, *answer: answer) as other_url:
            found = await mirror(other_url, tmp_path, exits=1)
    assert (found["status"], contents(tmp_path)) == ("forked", before)
    assert words in found["message"]
    [evidence] = (json.loads(path.read_text()) for path in tmp_path.glob("conflict-*.json"))
    assert evidence["kept"]["checkpoint"]["heads"] != evidence["served"]["checkpoint"]["heads"]


async def test_a_signed_log_must_agree_with_the_signed_tree(arena, tmp_path):
    match_id = await finished_match(arena)
    async with serving() as url:
        await update(url, tmp_path / "true")
    await rewrite(arena, match_id, lambda events: [*events[:-1], events[-1] | {"actor": "eve"}])
    async with serving() as url:
        found = await update(url, tmp_path / "false")
    assert found.status == "altered"
    assert "not the event in the signed tree" in found.message
    assert "no checked copy" in (await on_copy(tmp_path / "false", "audit", "verify", exits=1)).err


async def test_a_restore_is_followed_only_if_the_copy_lost_nothing(arena, tmp_path, fliplog_home):
    early, late = tmp_path / "early", tmp_path / "late"
    backup = Backup(arena, fliplog_home / "fliplog.db", tmp_path)
    async with serving() as url:
        await update(url, early)
        backup.take()
        await finished_match(arena)
        await update(url, late)
    before = contents(late)
    await backup.restore()
    await backup.record()
    async with serving() as url:
        with doctored(url, lambda _, *answer: answer) as other_url:
            assert (await mirror(other_url, late, exits=1))["status"] == "restored"
        assert (await update(url, early)).status == "new_epoch"
    assert contents(late) == before
    assert "No faults" in (await on_copy(early, "audit", "verify")).out


@pytest.mark.slow
async def test_a_killed_run_shows_nothing_and_the_next_goes_on(arena, tmp_path):
    match_id, cursors, killed = await finished_match(arena), [], threading.Event()

    def stall(address, *answer):
        if address.path == "/v1/events":
            cursors.append(address.params.get("after"))
            if len(cursors) == 3:
                killed.wait()
        return answer

    async with serving() as url:
        with doctored(url, stall, page_size=4) as slow_url:
            with subprocess.Popen([*PROGRAM, "audit", "mirror", slow_url, tmp_path]) as process:
                try:
                    await until(lambda: len(cursors) == 3)
                    second = await run("audit", "mirror", url, tmp_path, exits=1)
                finally:
                    process.kill()
                    killed.set()
            assert "Another `audit mirror`" in second.err
            assert "no checked copy" in (await on_copy(tmp_path, "replay", match_id, exits=1)).err
            assert (await update(slow_url, tmp_path)).status == "first"
    assert cursors[3] == cursors[2]
    assert "No faults" in (await on_copy(tmp_path, "audit", "verify")).out


async def test_a_false_download_that_was_cut_off_does_not_spoil_the_next_run(arena, tmp_path):
    await finished_match(arena)

    def cut_off(address, status, body):
        answer = changing_events(alter_a_move)(address, status, body)
        return (500, b"") if b'"MatchEnded' in body.replace(b"\\", b"") else answer

    async with serving() as url:
        with doctored(url, cut_off, page_size=4) as false_url:
            assert (await update(false_url, tmp_path)).status == "unreachable"
        assert (await update(url, tmp_path)).status == "first"


@pytest.mark.slow
async def test_a_log_of_many_pages_is_copied_whole_or_not_at_all(arena, tmp_path):
    moves, early, late = first_moves(8), tmp_path / "early", tmp_path / "late"

    def repeat_a_version(events):
        for event in moves_in(events)[:1]:
            event["body"] = re.sub(r'"version":\d+', '"version":1', event["body"])

    async with serving() as url:
        await update(url, early)
        before = contents(early)
        for number in range(140):
            await arena.order(ImportMatch(f"game{number}", "Ann", "Bo", moves))
        with doctored(url, changing_events(repeat_a_version)) as false_url:
            for copy in (early, late):
                assert "one version of one stream" in (await update(false_url, copy)).message
        assert contents(early) == before
        assert not any('INTO "events"' in line for line in contents(late))
        for copy in (early, late):
            events = (await update(url, copy)).events
            verified = (await on_copy(copy, "audit", "verify")).out
            assert f"No faults in {events:,} events and 140 matches" in verified


@pytest.mark.slow
async def test_a_signed_stream_that_is_damaged_is_copied_and_a_newer_one_is_not(arena, tmp_path):
    match_id = await play(arena, await arena.match(size=4), moves=3)

    def changed(**fields):
        return lambda events: [events[0], events[1] | fields, *events[2:]]

    await rewrite(arena, match_id, changed(data={}))
    async with serving() as url:
        assert (await update(url, tmp_path / "damaged")).ok
    verified = await on_copy(tmp_path / "damaged", "audit", "verify", exits=1)
    assert f"stream {match_id}, version 2" in verified.out
    await rewrite(arena, match_id, changed(schema=99))
    async with serving() as url:
        with pytest.raises(NewerEventError):
            await update(url, tmp_path / "newer")


async def test_a_busy_arena_is_asked_again(arena, tmp_path):
    refusals = [(429, b"")]
    async with serving() as url:
        with doctored(url, lambda _, *answer: refusals.pop() if refusals else answer) as busy_url:
            assert (await update(busy_url, tmp_path)).ok


async def test_a_folder_and_a_key_belong_to_one_log(arena, tmp_path, fliplog_home, monkeypatch):
    copy = tmp_path / "copy"
    async with serving() as url:
        assert (await update(url, copy, bytes(32))).status == "other_key"
        assert not copy.exists()
        assert "holds an arena" in (await run("audit", "mirror", url, fliplog_home, exits=1)).err
        await update(url, copy)
    monkeypatch.setenv("FLIPLOG_CHECKPOINT_KEY", secrets.token_hex(32))
    key = (await run("audit", "checkpoint", "--new-key")).json()["key"]
    async with serving() as url:
        assert (await update(url, copy)).status == "other_key"
        assert (await update(url, copy, bytes.fromhex(key))).ok
    monkeypatch.setenv("FLIPLOG_DATABASE_URL", f"sqlite:///{tmp_path / 'other.db'}")
    async with serving() as url:
        assert "another log" in (await run("audit", "mirror", url, copy, exits=1)).err
