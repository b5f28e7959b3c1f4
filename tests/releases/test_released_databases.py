import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from fliplog.cli.database import open_database
from fliplog.runtime.settings import load_settings
from tests.arena import Arena, both_stores, move
from tests.command_line import fliplog
from tests.over_http import over_http

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/sqlite.sql"))


def restore(release, url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
            database.executescript((release / "sqlite.sql").read_text())
        return "sqlite"
    command = ["psql", "-qX", "-v", "ON_ERROR_STOP=1", "-f", release / "postgres.sql", url]
    subprocess.run(command, check=True, capture_output=True)
    return "postgres"


@both_stores
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
async def test_a_released_database_opens_verifies_and_goes_on_playing(release, database_url):
    store = restore(release, database_url)
    fliplog("db", "upgrade")
    async with open_database(load_settings()) as database:
        arena, tokens = Arena(database), {"alice": (release / f"{store}.token").read_text().strip()}
        [(match,)] = await arena.sql("SELECT match_id FROM receipts WHERE command_id = 'first'")
        async with arena.running() as url, over_http(url, tokens) as http:
            again = await http.act("alice", match, move(0, 1), "first", turnNumber=0)
            assert (again.status_code, again.json()["turnNumber"]) == (200, 1)
            while not (turn := (await http.turns("alice", match=match, wait=60))[0])["result"]:
                await http.act("alice", match, move(*turn["view"]["validMoves"][0]))
    assert turn["result"]["reason"] == "completed"
    standings = fliplog("tournament", "show", "--json").json()["standings"]
    assert [(row["agentId"], row["points"]) for row in standings] == [("bob", 1), ("alice", 0)]
    fliplog("audit", "verify", "--checkpoint", release / f"{store}.checkpoint")
