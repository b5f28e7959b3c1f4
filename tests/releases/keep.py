"""Keep this release's databases and public surface: `python -m tests.releases.keep VERSION`.

Run it once, as a version is released. A fixture that has been released never changes.
"""

import asyncio
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from fliplog.bootstrap import open_database
from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    AbortMatch,
    AnnulMatch,
    CancelTournament,
    ImportMatch,
    IssueInvitation,
    OpenInbox,
    ResetSigningKey,
    RetireMatch,
    RevokeAgent,
    RotateKey,
    ShowToken,
    SignOut,
    UseInvitation,
    WithdrawInvitation,
)
from fliplog.domain.events import Start
from fliplog.runtime.settings import load_settings
from tests.releases import surface
from tests.releases.restoring import restore
from tests.support.arena import RESIGN, SECRET, Arena, move, until
from tests.support.command_line import fliplog
from tests.support.over_http import over_http
from tests.support.own_keys import KEY, set_key
from tests.support.seasons import hold_a_season
from tests.support.servers import private_postgres
from tests.support.tournaments import hold_a_tournament, rerun_a_program, rule_on_a_tournament

HERE = Path(__file__).parent


async def live_a_little():
    """One of every event, a note, and at the end a match in play and a move not yet projected."""
    async with open_database(load_settings()) as database:
        arena = Arena(database)
        for agent_id in ("alice", "bob", "gone"):
            await arena.add(agent_id)
        await set_key(arena, "gone", KEY)
        await arena.order(ResetSigningKey("gone", "The key was lost"))
        await arena.order(ShowToken("gone"))
        await arena.order(OpenInbox("gone"))
        await arena.order(RotateKey("gone"))
        await arena.order(RevokeAgent("gone"))
        await arena.order(IssueInvitation("1" * 64, uses=2, days=7))
        await arena.order(UseInvitation("1" * 64, "invited"))
        await arena.order(WithdrawInvitation("1" * 64))
        await arena.ledger.submit("invited", SignOut("2026-01-01T00:00:00.000Z"))
        start = Start(("BW..", "....", "....", "...."), "W")
        await arena.order(ImportMatch("importedgame", "Zoë", "=Ben", "c1", 4, start))
        await arena.order(AbortMatch(), await arena.match())
        resigned, forfeited = (
            await arena.match(opening="f5"),
            await arena.match(max_illegal_moves=1),
        )
        await arena.send("alice", resigned, RESIGN)
        await arena.order(AnnulMatch("A false start"), resigned)
        await arena.send("alice", forfeited, move(0, 0))
        await arena.order(RetireMatch(None), "lostinarestore")
        await arena.order(CancelTournament(await rerun_a_program(arena)))
        await hold_a_season(arena)
        await rule_on_a_tournament(arena)
        await hold_a_tournament(arena)
        await arena.send("bob", None, {"type": "seek", "opponent": "random", "size": 4})
        in_play = await arena.match("alice", "greedy", size=4, clock=Clock(None, 600_000, 1000))
        async with arena.running() as url, over_http(url, arena.tokens) as http:
            note = {"turnNumber": 0, "text": "A corner, if I can", "numbers": {"eval": 1.5}}
            (await http.post(f"/v1/matches/{forfeited}/notes", "alice", note)).raise_for_status()
            for match in (
                await arena.match("greedy", "random", size=4),
                await arena.match(clock=Clock(per_move_ms=1)),
            ):
                await until(lambda match=match: arena.result(match))
        await arena.send("alice", in_play, move(0, 1), 0, "first")
        return arena.tokens["alice"]


def keep(folder, store, url, dump):
    os.environ["FLIPLOG_DATABASE_URL"] = url
    fliplog("db", "upgrade", "--partitions", 2)
    fliplog("db", "restored")
    (folder / f"{store}.token").write_text(asyncio.run(live_a_little()) + "\n")
    (folder / f"{store}.checkpoint").write_text(fliplog("audit", "checkpoint").out + "\n")
    (folder / f"{store}.sql").write_text(dump())


async def keep_surface(folder, url):
    os.environ["FLIPLOG_DATABASE_URL"] = url
    restore(folder, url)
    async with open_database(load_settings()) as database:
        lines = await surface.everything(Arena(database))
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(lines)))


def dump_sqlite(path):
    with closing(sqlite3.connect(path)) as database:
        return "\n".join(database.iterdump()) + "\n"


def dump_postgres(url):
    command = ["pg_dump", "--no-owner", "--no-privileges", url]
    dumped = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return re.sub(r"(?m)^(--|\\(un)?restrict|SET \w+_timeout).*\n|^\n", "", dumped)


if __name__ == "__main__":
    folder = HERE / sys.argv[1]
    folder.mkdir()
    with tempfile.TemporaryDirectory() as home, private_postgres() as postgres:
        os.environ |= {"FLIPLOG_HOME": home, "FLIPLOG_SECRET": SECRET, "LOGNAME": "operator"}
        keep(folder, "sqlite", f"sqlite:///{home}/kept.db", lambda: dump_sqlite(f"{home}/kept.db"))
        url = postgres.create_database("kept")
        keep(folder, "postgres", url, lambda: dump_postgres(url))
        asyncio.run(keep_surface(folder, f"sqlite:///{home}/restored.db"))
