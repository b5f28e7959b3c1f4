"""The ways out of a lost or leaked secret, and of a lost or leaked checkpoint key."""

import pytest

from fliplog.bootstrap import open_database
from fliplog.runtime.settings import load_settings
from tests.support.arena import RESIGN, SECRET, Arena, on_postgres
from tests.support.command_line import fliplog
from tests.support.over_http import gateway

pytestmark = pytest.mark.slow


@on_postgres
async def test_a_new_secret_changes_every_token_and_keeps_the_history(arena, monkeypatch):
    match, leaked = await arena.match(), arena.tokens["alice"]
    history = await arena.events(match)
    monkeypatch.setenv("FLIPLOG_SECRET", "a new secret, which is long enough to pass")

    fliplog("db", "replace-secret")

    old = {"FLIPLOG_SECRET": SECRET}
    assert "once had" in fliplog("db", "replace-secret", env=old, exits=1).err
    async with open_database(load_settings()) as database:
        after = Arena(database)
        after.tokens = {"alice": await database.token("alice"), "thief": leaked}
        assert await after.events(match) == history
        async with gateway(after) as http:
            assert (await http.act("thief", match, RESIGN)).status_code == 401
            assert (await http.act("alice", match, RESIGN)).json()["status"] == "accepted"
            assert "Stop them all" in fliplog("db", "replace-secret", exits=1).err


def test_a_secret_in_the_home_folder_is_replaced_whether_leaked_or_lost(fliplog_home):
    file, tokens = fliplog_home / "secret", {fliplog("agent", "add", "alice").out}
    for mishap in (file.touch, file.unlink):
        mishap()
        fliplog("db", "replace-secret")
        tokens.add(fliplog("agent", "token", "alice").out)
    assert len(tokens) == 3
    assert file.stat().st_mode & 0o077 == 0


def test_checkpoints_of_a_replaced_key_verify_only_when_that_key_is_named(fliplog_home):
    kept, old = fliplog_home / "kept.json", fliplog("audit", "checkpoint")
    kept.write_text(old.out)
    assert "has not changed" in fliplog("audit", "checkpoint", "--new-key").err

    (fliplog_home / "checkpoint.key").unlink()
    assert fliplog("audit", "checkpoint", "--new-key").json()["key"] != old.json()["key"]

    fliplog("audit", "verify", "--checkpoint", kept, exits=1)
    fliplog("audit", "verify", "--checkpoint", kept, "--public-key", old.json()["key"])
