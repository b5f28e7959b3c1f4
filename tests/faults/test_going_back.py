"""A log that went back is noticed, takes no write, and revives no token."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import httpx
import pytest

from deploy.stack.process import free_port
from deploy.stack.programs import run
from deploy.stack.services import Service
from fliplog.store.connection import connect
from tests.support.arena import SECRET, until
from tests.support.command_line import fliplog
from tests.support.servers import private_postgres, private_standby
from tests.support.wrong_clock import HOUR_MS, WrongClock

CREATE = "match", "create", "random", "greedy"


def copy(source, target):
    with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
        one.backup(other)


def problems():
    return [each["code"] for each in fliplog("status", "--json", exits=1).json()["problems"]]


def check_it_is_noticed(words):
    assert "log_rolled_back" in problems()
    assert words in fliplog("audit", "verify", exits=1).out
    for command in (CREATE, ("agent", "add", "eve"), ("agent", "token", "random")):
        assert "fliplog db restored" in fliplog(*command, exits=1).err
    assert "eve" not in fliplog("agent", "list").out


def serving(tmp_path):
    settings = {"FLIPLOG_BOT_THINKERS": "1"}
    return Service(("serve", "--port", str(free_port())), settings, tmp_path / "serve.log")


def ask(server, method, path, token, **options):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.request(method, server.url + path, headers=headers, trust_env=False, **options)


@pytest.mark.parametrize("restore", [copy, shutil.copyfile])
def test_a_restore_with_nothing_running_is_noticed(fliplog_home, tmp_path, restore):
    live, backup = fliplog_home / "fliplog.db", tmp_path / "backup.db"
    token = fliplog("agent", "add", "ada").out
    match = fliplog(*CREATE).out
    fliplog("agent", "invite")
    copy(live, backup)
    rotated = fliplog("agent", "rotate", "ada").out
    restore(backup, live)

    check_it_is_noticed("went back")
    assert "went back" in fliplog("db", "restored", "--nothing-lost", exits=1).err
    assert fliplog("db", "restored", "--json").json()["abortedInDoubt"] == [match]
    assert fliplog("match", "show", match, "--json").json()["result"]["reason"] == "aborted"
    assert fliplog("agent", "token", "ada").out not in (token, rotated)
    assert fliplog("agent", "invitations", "--json").json() == []
    fliplog(*CREATE)
    fliplog("audit", "verify")
    restore(backup, live)
    check_it_is_noticed("went back")


def test_a_restore_is_noticed_though_the_last_was_recorded_by_a_clock_that_was_ahead(
    fliplog_home, tmp_path
):
    live, backup, clock = fliplog_home / "fliplog.db", tmp_path / "backup.db", WrongClock()
    clock.step(HOUR_MS)
    fliplog("db", "restored", env=clock.env)
    copy(live, backup)
    fliplog(*CREATE)
    copy(backup, live)
    check_it_is_noticed("went back")


def test_restoring_a_file_that_is_not_there_is_named_and_hides_no_later_restore(
    fliplog_home, tmp_path
):
    live, backup = fliplog_home / "fliplog.db", tmp_path / "backup.db"
    fliplog("agent", "add", "ada")
    copy(live, backup)
    fliplog("agent", "revoke", "ada")
    copy(tmp_path / "mistyped.db", live)
    assert "no backup was restored" in fliplog("db", "restored", exits=1).err
    copy(backup, live)
    check_it_is_noticed("went back")


def test_a_backup_that_lacks_nothing_is_no_rollback(fliplog_home, tmp_path):
    live, backup = fliplog_home / "fliplog.db", tmp_path / "backup.db"
    fliplog(*CREATE)
    copy(live, backup)
    copy(backup, live)
    fliplog(*CREATE)


@pytest.mark.slow
@pytest.mark.server
async def test_a_restore_under_a_server_stops_it_and_revives_no_token(fliplog_home, tmp_path):
    live, backup = fliplog_home / "fliplog.db", tmp_path / "backup.db"
    token, game = (
        fliplog("agent", "add", "boss", "--operator").out,
        {"black": "boss", "white": "greedy"},
    )
    with serving(tmp_path) as server:
        copy(live, backup)
        fliplog("agent", "revoke", "boss")
        copy(backup, live)
        try:
            assert ask(server, "POST", "/v1/matches", token, json=game).status_code in (401, 503)
        except httpx.TransportError:
            assert "went back" in await until(lambda: not server.running and server.log())
        await until(lambda: not server.running)
    assert server.returncode == 1 and "Traceback" not in server.log()
    assert fliplog("match", "list", "--json").out.count("boss") == 0
    check_it_is_noticed("went back")

    fliplog("db", "restored")
    with server:
        assert ask(server, "GET", "/v1/me", token).status_code == 401


@pytest.mark.slow
@pytest.mark.postgres
async def test_after_a_failover_that_no_one_saw_the_services_wait(monkeypatch, tmp_path):
    with private_postgres() as primary, private_standby(primary, synchronous=True) as standby:
        monkeypatch.setenv("FLIPLOG_DATABASE_URL", primary.url())
        fliplog("db", "upgrade")
        token = fliplog("agent", "add", "ada").out
        primary.kill()
        standby.promote()
        monkeypatch.setenv("FLIPLOG_DATABASE_URL", standby.url())

        check_it_is_noticed("may have gone back")
        server = serving(tmp_path).start(wait=False)
        try:
            await until(lambda: "may have gone back" in server.log())
            fliplog("db", "restored", "--nothing-lost")
            await asyncio.to_thread(server.wait_ready)
            assert ask(server, "GET", "/v1/me", token).status_code == 200
        finally:
            server.stop()


def test_a_home_that_cannot_be_written_does_without_a_witness_file(postgres_url, tmp_path):
    (tmp_path / "file").touch()
    env = {
        "FLIPLOG_DATABASE_URL": postgres_url,
        "FLIPLOG_HOME": str(tmp_path / "file" / "home"),
        "FLIPLOG_SECRET": SECRET,
    }
    fliplog("db", "upgrade", env=env)
    assert fliplog(*CREATE, env=env).out


@pytest.mark.slow
def test_a_restored_dump_is_doubted_on_a_machine_that_never_saw_the_log(
    postgres, postgres_url, monkeypatch, tmp_path
):
    monkeypatch.setenv("FLIPLOG_DATABASE_URL", postgres_url)
    fliplog("db", "upgrade")
    token, dump = fliplog("agent", "add", "ada").out, tmp_path / "dump"
    run(postgres.programs / "pg_dump", "--format=custom", f"--file={dump}", postgres_url)
    fliplog("agent", "revoke", "ada")
    run(postgres.programs / "pg_restore", "--clean", f"--dbname={postgres_url}", dump)
    monkeypatch.setenv("FLIPLOG_DATABASE_URL", f"{postgres_url}?application_name=elsewhere")

    check_it_is_noticed("may have gone back")
    fliplog("db", "restored")
    assert fliplog("agent", "token", "ada").out != token
    monkeypatch.setenv("FLIPLOG_DATABASE_URL", postgres_url)
    fliplog(*CREATE)


@pytest.mark.parametrize(
    ("configured", "used"), [("off", "on"), ("local", "on"), ("remote_apply", "remote_apply")]
)
async def test_a_commit_is_durable_whatever_the_database_is_set_to(
    postgres, postgres_url, configured, used
):
    name = postgres_url.rpartition("/")[2]
    postgres.sql(f"ALTER DATABASE {name} SET synchronous_commit = {configured}")
    store = connect(postgres_url)
    try:
        assert (
            await store.write(lambda c: c.exec_driver_sql("SHOW synchronous_commit").scalar())
            == used
        )
    finally:
        await store.close()


@pytest.mark.parametrize("revision", ["0003", "ae1027a6acf"])
def test_another_programs_database_is_named_as_such_and_left_alone(fliplog_home, revision):
    with closing(sqlite3.connect(fliplog_home / "fliplog.db")) as other:
        other.execute(f"CREATE TABLE alembic_version AS SELECT '{revision}' AS version_num")
        for command in (("agent", "list"), ("db", "upgrade")):
            assert "another program's" in fliplog(*command, exits=1).err
        assert other.execute("SELECT name FROM sqlite_master").fetchall() == [("alembic_version",)]
