"""A mirror reads as its arena does, and cannot be changed."""

import asyncio
import re
import sqlite3
from contextlib import closing

import httpx
import pytest

from fliplog import bootstrap
from fliplog.projections.follow import catch_up
from fliplog.runtime.settings import load_settings
from tests.audit.mirror.copying import contents, doctored, mirror, on_copy, run
from tests.audit.tampering import finished_match, play
from tests.projections.test_snapshots import long_tournament
from tests.support.seasons import check, open_season, play_due
from tests.support.tournaments import create, play_game, play_out

pytestmark = pytest.mark.server


@pytest.mark.slow
async def test_a_mirror_made_in_two_runs_during_play_reads_as_the_arena(arena, tmp_path):
    copy, loop = tmp_path / "copy", asyncio.get_running_loop()
    (tmp_path / "game.csv").write_text("black,white,moves\nZoé,Bo,f5d6c3\n")
    await run("import", tmp_path / "game.csv")
    cup, season = await create(arena, "alice", "bob"), await open_season(arena)
    await play_game(arena, cup, 1)
    await check(arena, season, "alice")
    live = await play(arena, await arena.match(), moves=2)

    def play_on(address, *answer):
        """Each time the mirror has been given something, the log has grown."""
        asyncio.run_coroutine_threadsafe(play(arena, live, moves=1), loop).result()
        return answer

    async with arena.running("gateway") as url:
        with doctored(url, play_on, page_size=10) as busy_url:
            first = await mirror(busy_url, copy)
        assert "in play" in (await on_copy(copy, "audit", "verify")).out
        assert "resume" not in (await on_copy(copy, "tournament", "show", cup)).err
        await play(arena, live)
        await play_out(arena, cup)
        await check(arena, season, "bob")
        await play_due(arena, season, ["bob", "alice"])
        second = await mirror(url, copy, "--public-key", first["key"])
    assert (first["status"], second["status"]) == ("first", "extended")
    assert second["events"] == first["events"] + second["newEvents"]

    await catch_up(arena.store)
    [(imported,)] = await arena.sql("SELECT match_id FROM matches WHERE origin = 'import'")
    for command in (
        ("replay", live, "--json"),
        ("replay", imported, "--json"),
        ("tournament", "show", cup, "--json"),
        ("tournament", "show", season, "--json"),
        ("leaderboard", "--size", "all", "--json"),
        ("export", "--all"),
    ):
        assert (await on_copy(copy, *command)).out == (await run(*command)).out, command
    verified = await on_copy(copy, "audit", "verify", "--public-key", first["key"])
    assert f"No faults in {second['events']} events" in verified.out
    assert "It has no receipts" in verified.out


@pytest.mark.slow
async def test_a_long_tournament_has_a_snapshot_in_the_copy(arena, tmp_path):
    cup = await long_tournament(arena)
    async with arena.running("gateway") as url:
        await mirror(url, tmp_path)
    with closing(sqlite3.connect(tmp_path / "fliplog.db")) as copy:
        assert copy.execute("SELECT stream_id FROM snapshots").fetchall() == [
            (f"tournament:{cup}",)
        ]
    assert "No faults" in (await on_copy(tmp_path, "audit", "verify")).out


@pytest.mark.slow
async def test_no_other_database_is_audited_in_a_mirrors_place(arena, tmp_path):
    copy = tmp_path / "copy"
    async with arena.running("gateway") as url:
        await mirror(url, copy)
    env = {"FLIPLOG_HOME": str(copy)}
    refused = await run("audit", "verify", env=env, exits=1)
    assert "FLIPLOG_DATABASE_URL names another database" in refused.err
    env["FLIPLOG_DATABASE_URL"] = f"sqlite:///{copy}/fliplog.db"
    assert "It has no receipts" in (await run("audit", "verify", env=env)).out


@pytest.mark.slow
async def test_commands_that_write_are_refused(arena, tmp_path):
    copy, match_id = tmp_path / "copy", await finished_match(arena)
    (tmp_path / "game.csv").write_text("black,white,moves\nAl,Bo,f5\n")
    async with arena.running("gateway") as url:
        await mirror(url, copy)
    before = contents(copy)
    for command in (
        ("agent", "add", "carol"),
        ("agent", "token", "alice"),
        ("match", "create", "alice", "bob"),
        ("match", "annul", match_id, "--reason", "No"),
        ("import", tmp_path / "game.csv"),
        ("tournament", "run", "greedy", "random"),
        ("tournament", "open", "Season"),
        ("run", "host"),
        ("rebuild",),
        ("db", "restored"),
        ("db", "replace-secret"),
        ("audit", "checkpoint", "--new-key"),
    ):
        assert "This is a mirror" in (await on_copy(copy, *command, exits=1)).err, command
    await on_copy(copy, "db", "upgrade")
    assert contents(copy) == before
    assert not {"secret", "checkpoint.key"} & {path.name for path in copy.iterdir()}


@pytest.mark.slow
async def test_a_served_mirror_shows_pages_and_proofs_and_changes_nothing(arena, tmp_path):
    copy, cup = tmp_path / "copy", await create(arena, "alice", "bob")
    await play_out(arena, cup)
    ended, live = await finished_match(arena), await arena.match("greedy", "random")
    season = await open_season(arena)
    async with arena.running("gateway") as url:
        key = (await mirror(url, copy))["key"]
    before, settings = contents(copy), load_settings(home=copy, database_url=None, secret=None)
    async with (
        bootstrap.open_database(settings) as database,
        bootstrap.running(database, bootstrap.SERVICES) as url,
        httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as client,
    ):
        for path in (
            "/",
            "/leaderboard",
            "/agents/alice",
            f"/matches/{ended}",
            f"/matches/{live}",
            f"/tournaments/{cup}",
            f"/tournaments/{season}",
            "/tournaments",
        ):
            shown = await client.get(path)
            assert (shown.status_code, "This is a read-only copy" in shown.text) == (200, True)
            assert not re.search('href="/(signin|join|play|guide)', shown.text), path
        for path in ("/signin", "/join", "/play", "/guide", "/llms.txt", "/operator"):
            refused = await client.get(path, follow_redirects=True)
            assert (refused.status_code, "This is a mirror" in refused.text) == (403, True), path
        for path in (
            f"/v1/matches/{ended}/analysis?wait=50",
            f"/v1/tournaments/{cup}/proof",
            "/v1/checkpoint/key",
        ):
            assert (await client.get(path)).status_code == 200, path
        token = {"Authorization": f"Bearer {arena.tokens['alice']}"}
        for path in ("/v1/seeks", "/signin", f"/v1/matches/{live}/actions"):
            refused = await client.post(path, headers=token)
            assert (refused.status_code, "This is a mirror" in refused.text) == (403, True)

        verify = "audit", "verify", "--public-key", key, "--proof"
        assert "No faults" in (await run(*verify, f"{url}/v1/matches/{ended}/proof")).out
        assert "HTTP 409" in (await run(*verify, f"{url}/v1/matches/{live}/proof", exits=1)).err
        assert f"{url}/ is not a proof" in (await run(*verify, f"{url}/", exits=1)).err
        assert (await mirror(url, tmp_path / "second", "--public-key", key))["ok"]
    assert contents(copy) == before


@pytest.mark.slow
async def test_the_status_of_a_copy_misses_no_service(arena, tmp_path):
    await create(arena, "alice", "bob")
    await play(arena, await arena.match(), moves=2)
    async with arena.running("gateway") as url:
        events = (await mirror(url, tmp_path))["events"]
    shown = (await on_copy(tmp_path, "status")).out
    assert "This is a mirror" in shown and f"{events} events" in shown
    found = (await on_copy(tmp_path, "status", "--json")).json()
    assert (found["problems"], found["isMirror"], found["figures"]["openTurns"]) == ([], True, 1)


async def test_verify_notices_a_copy_that_was_changed_afterwards(arena, tmp_path):
    await finished_match(arena)
    async with arena.running("gateway") as url:
        await mirror(url, tmp_path)
    wrong_key = await on_copy(tmp_path, "audit", "verify", "--public-key", "0" * 64, exits=1)
    assert "the key you gave" in wrong_key.out
    with closing(sqlite3.connect(tmp_path / "fliplog.db")) as database, database:
        database.execute("UPDATE heads SET position = position + 1 WHERE partition = 0")
        database.execute("UPDATE cursors SET projected = projected + 1 WHERE partition = 0")
    assert "past what the arena signed" in (await on_copy(tmp_path, "audit", "verify", exits=1)).out
