"""What `db restored` logs and lists, on SQLite with a kept file for the feed."""

import asyncio
import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial

import httpx
import pytest

from fliplog.audit.verify import verify
from fliplog.bootstrap import open_database
from fliplog.domain.commands import AnnulMatch, CreateMatch, RevokeAgent
from fliplog.features.operations.restore import record
from fliplog.ledger.execute import RejectedError
from fliplog.protocol.messages import encode
from fliplog.store.queries import identity
from tests.support.arena import RESIGN, move
from tests.support.command_line import fliplog


class InterruptedLedger:
    """A ledger that logs the restore, and is interrupted before it retires any match."""

    def __init__(self, ledger):
        self.streams, self.submit = ledger.streams, ledger.submit

    async def execute(self, _commands):
        raise InterruptedError


class Backup:
    """A copy of the arena's database, and the feed as it is when the copy is restored."""

    def __init__(self, arena, live, folder):
        self.arena, self.live, self.copy = arena, live, folder / "backup.db"
        self.feed = folder / "feed.jsonl"

    def take(self):
        self._copy(self.live, self.copy)

    async def restore(self):
        rows = await self.arena.sql("SELECT body FROM events ORDER BY partition, position")
        with self.feed.open("a") as file:
            file.writelines(f"{body}\n" for (body,) in rows)
        self._copy(self.copy, self.live)

    async def record(self, interrupt=False, **options):
        async with open_database(self.arena.database.settings) as database:
            if interrupt:
                database = replace(database, ledger=InterruptedLedger(database.ledger))
            no_queue = partial(asyncio.sleep, 0)
            report = await record.record_restore(
                database, "@cli:test", no_queue, None, [self.feed], **options
            )
            for name in ("alice", "bob"):
                self.arena.tokens[name] = await database.token(name)
        return json.loads(encode(report))

    def _copy(self, source, target):
        with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
            one.backup(other)


@pytest.fixture
def backup(arena, fliplog_home, tmp_path):
    return Backup(arena, fliplog_home / "fliplog.db", tmp_path)


@pytest.fixture
async def story(arena, backup):
    """Three matches: one that lost its ending, one lost whole, and one that lost only a move."""
    ended, unfinished = await arena.match(), await arena.match()
    backup.take()
    made = await arena.ledger.submit("@cli:test", CreateMatch("alice", "bob"), None, "key")
    await arena.send("alice", unfinished, move(2, 3))
    await arena.send("alice", ended, RESIGN)
    await arena.send("bob", made.match_id, RESIGN)
    await arena.order(AnnulMatch("a trial"), made.match_id)
    await arena.add("carol")
    await arena.order(RevokeAgent("carol"))
    await backup.restore()
    return ended, made.match_id, unfinished


def fates(report):
    matches = report["restored"]["lost"]["matches"]
    return {m["matchId"]: (m["fate"], m["result"] and m["result"]["winner"]) for m in matches}


async def test_no_match_that_had_ended_can_get_another_result(arena, backup, story):
    ended, lost, unfinished = story
    heads = await arena.sql("SELECT position FROM heads ORDER BY partition")
    report = await backup.record()

    assert fates(report) == {ended: ("aborted", "bob"), lost: ("lost", "alice")}
    [logged] = await arena.events("log:restores")
    assert logged["data"] == report["restored"]
    assert logged["data"]["cuts"] == [position for (position,) in heads]
    assert logged["data"]["previousEpoch"] == arena.database.identity.epoch
    assert logged["data"]["epoch"] == (await arena.store.read(identity.read)).epoch
    changes = {(each["type"], each["streamId"]) for each in logged["data"]["lost"]["changes"]}
    assert changes >= {("MatchAnnulled", lost), ("AgentRevoked", "agent:carol")}

    assert (await arena.send("bob", ended, RESIGN)).code == "match_over"
    assert "a win for Black (alice)" in (await arena.send("alice", lost, RESIGN)).message
    with pytest.raises(RejectedError, match="backup was restored"):
        await arena.ledger.submit("@cli:test", CreateMatch("alice", "bob"), None, "key")
    assert (await arena.send("alice", unfinished, move(2, 3))).code is None
    fliplog("rebuild")
    assert (await verify(arena.store, arena.database.identity)).faults == []


@pytest.mark.slow
async def test_commands_and_routes_say_what_became_of_an_id(arena, backup, story, tmp_path):
    ended, lost, _ = story
    listed = fliplog("db", "restored", "--feed", backup.feed).out
    assert "a win for White (bob), 2-2, resignation" in listed
    assert "AgentRevoked" in listed
    for command in (("match", "show"), ("replay",)):
        assert "The feed had shown a win for White (bob)" in fliplog(*command, ended).out
        assert "resignation, annulled" in fliplog(*command, lost[:8], exits=1).err

    (tmp_path / "export.jsonl").write_text(fliplog("export", "--all", "--format", "events").out)
    fliplog("audit", "verify", "--file", tmp_path / "export.jsonl")
    rows = await arena.sql("SELECT body FROM events ORDER BY partition, position")
    (tmp_path / "all.jsonl").write_text("".join(f"{body}\n" for (body,) in rows))
    fliplog("import", "--dry-run", tmp_path / "all.jsonl")

    await arena.store.write(identity.set_epoch, arena.database.identity.epoch)
    headers = {"Authorization": f"Bearer {await arena.add('op', 'operator')}"}
    async with arena.running() as url, httpx.AsyncClient(base_url=url, headers=headers) as http:
        assert (await http.get(f"/v1/matches/{ended}")).json()["lostResult"]["winner"] == "bob"
        for path in (f"/v1/matches/{lost}", f"/v1/matches/{lost}/events", f"/matches/{lost}"):
            answer = await http.get(path)
            assert (answer.status_code, "backup was restored" in answer.text) == (404, True)


async def test_an_interrupted_run_is_made_good_and_a_repeat_retires_nothing_twice(
    arena, backup, story
):
    with pytest.raises(InterruptedError):
        await backup.record(interrupt=True)
    assert (await arena.store.read(identity.read)).epoch == arena.database.identity.epoch
    assert fates(await backup.record()) == fates(await backup.record()) != {}
    assert [event["type"] for event in await arena.events(story[1])] == ["MatchLost"]
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_a_second_restore_keeps_the_result_that_the_first_had_kept(backup, story):
    first = await backup.record()
    backup.feed.unlink()
    await backup.restore()
    assert fates(await backup.record()) == fates(first)


async def test_repeats_junk_and_every_form_of_line_give_the_same_losses(arena, backup, story):
    lines = backup.feed.read_text().splitlines()
    plain = (await backup.record())["restored"]["lost"]
    await backup.restore()
    odd = json.loads(lines[0])
    junk = ["[", "7", json.dumps(odd | {"streamId": "a\0"}), json.dumps(odd | {"version": 2**40})]
    page = json.dumps({"events": [{"body": line} for line in lines], "next": ""})
    entries = [json.dumps({"partition": 0, "position": 1, "body": line}) for line in lines]
    spaced = [json.dumps(json.loads(line)) for line in lines]
    backup.feed.write_text("\n".join([*junk, page, *entries, *spaced]))
    report = await backup.record()
    assert (report["restored"]["lost"], report["unreadable"]) == (plain, len(junk))


async def test_the_event_is_bounded_and_the_list_is_whole(arena, backup, story):
    whole = (await backup.record(max_listed=1))["restored"]["lost"]
    kept = (await arena.events("log:restores"))[0]["data"]["lost"]
    assert (len(kept["matches"]), len(kept["changes"])) == (1, 1)
    assert kept["unlisted"] == len(whole["matches"]) + len(whole["changes"]) - 2


@pytest.mark.parametrize("expired", [0, 1])
async def test_a_lost_import_can_be_imported_again(arena, backup, tmp_path, expired):
    (games := tmp_path / "games.txt").write_text("f5d6c3d3c4f4\n")
    backup.take()
    fliplog("import", games)
    await backup.restore()
    lines = backup.feed.read_text().splitlines()
    backup.feed.write_text("\n".join(x for x in lines if not (expired and "MatchCreated" in x)))
    report = await backup.record()
    assert (fates(report), report["restored"]["lost"]["events"]["MatchEnded"]) == ({}, 1)
    assert json.loads(fliplog("import", games, "--json").out)["imported"] == 1


async def test_a_feed_that_is_missing_or_holds_no_events_changes_nothing(arena, backup):
    assert "Cannot read" in fliplog("db", "restored", "--feed", backup.feed, exits=1).err
    backup.feed.write_text("f5d6\n")
    assert "holds no events" in fliplog("db", "restored", "--feed", backup.feed, exits=1).err
    assert await arena.events("log:restores") == []
    assert "No feed shows" in fliplog("db", "restored").err
