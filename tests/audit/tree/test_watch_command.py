"""`fliplog audit watch`, against a real gateway."""

import asyncio
import json
import socket
from pathlib import Path

import httpx
import pytest

from fliplog import bootstrap
from fliplog.audit.tree.tree_head import read_key, read_signed_head
from fliplog.cli.operate.audit import watch
from fliplog.runtime.settings import load_settings
from fliplog.store.queries import identity
from tests.audit.tampering import rewrite
from tests.support.arena import RESIGN, until
from tests.support.command_line import fliplog

pytestmark = pytest.mark.server


async def resigned_match(arena):
    match_id = await arena.match()
    await arena.send("alice", match_id, RESIGN)
    return match_id


async def empty_the_tree(arena):
    """As the database's owner can. The tree then grows again from whatever the log says."""
    guards = "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name LIKE 'tree%'"
    for (name,) in await arena.sql(guards):
        await arena.sql(f"DROP TRIGGER {name}")
    await arena.sql("DELETE FROM tree_leaves")
    await arena.sql("DELETE FROM tree_hashes")
    await arena.sql("UPDATE tree_cursors SET position = 0")


def alice_wins(events):
    events[-1]["data"]["winner"] = "alice"
    return events


async def test_a_server_that_rewrites_a_result_and_signs_again_is_caught(arena, tmp_path):
    state, home = tmp_path / "state.json", tmp_path / "home"

    def run(*options, exits=0):
        args = "audit", "watch", url, "--state", state, *options
        env = {"FLIPLOG_HOME": str(home), "FLIPLOG_DATABASE_URL": "nonsense"}
        return asyncio.to_thread(fliplog, *args, exits=exits, env=env)

    async with arena.running("gateway") as url:
        match_id = await resigned_match(arena)
        assert "trusted from now on" in (await run("--once")).out
        before = state.read_text()

    await rewrite(arena, match_id, alice_wins)
    await empty_the_tree(arena)
    async with arena.running("gateway") as url:
        await resigned_match(arena)
        found = (await run("--json", exits=1)).json()

    assert (found["status"], state.read_text(), home.exists()) == ("forked", before, False)
    evidence, key = json.loads(Path(found["evidence"]).read_text()), read_key(found["key"])
    kept, served = (
        read_signed_head(evidence[side]["checkpoint"], key) for side in ("kept", "served")
    )
    assert (served.origin, served.size) == (kept.origin, kept.size + 1)


async def test_a_watcher_reports_each_change_once(arena, tmp_path, capsys):
    state, lines = tmp_path / "state.json", []

    def printed(words):
        lines.extend(capsys.readouterr().out.splitlines())
        return any(words in line for line in lines)

    async with arena.running("gateway") as url:
        following = asyncio.create_task(
            watch.follow(httpx.URL(url), state, None, False, False, 0.01)
        )
        await until(lambda: printed("Watching fliplog/"))
        await resigned_match(arena)
        await until(lambda: printed("1 new"))
        following.cancel()
        await asyncio.wait([following])
    assert sum("Consistent" in line for line in lines) == 1


async def test_a_new_epoch_is_followed_unless_it_lost_a_result(arena, tmp_path):
    async def check_in(epoch):
        await arena.store.write(identity.set_epoch, epoch)
        async with (
            bootstrap.open_database(load_settings()) as database,
            bootstrap.running(database, ["gateway"]) as url,
        ):
            return await watch.follow(httpx.URL(url), tmp_path / "state.json", None, True, False)

    await check_in("1")
    match_id = await resigned_match(arena)
    followed = await check_in("2")
    assert (followed.status, followed.new_leaves) == ("new_epoch", 1)

    await rewrite(arena, match_id, lambda events: events[:1])
    await empty_the_tree(arena)
    found = await check_in("3")
    assert found.status == "restored"
    assert f"lost 1 of its {followed.size} leaves" in found.message


async def test_a_server_that_is_down_is_reported_and_waited_for(tmp_path, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        arguments = httpx.URL(f"http://127.0.0.1:{closed.getsockname()[1]}"), tmp_path / "s", None
        following = asyncio.create_task(watch.follow(*arguments, False, False, 0.01))
        await until(lambda: "Cannot reach the log" in capsys.readouterr().err)
        assert (await watch.follow(*arguments, True, False)).status == "unreachable"
        assert following.cancel()
        await asyncio.wait([following])
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_address_or_key_is_wrong_usage(tmp_path):
    command = "audit", "watch", "--state", tmp_path, "--once"
    assert "must be like" in fliplog(*command, "no address", exits=2).err
    assert "64 hex" in fliplog(*command, "http://127.0.0.1", "--public-key", "x", exits=2).err
