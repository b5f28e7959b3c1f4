"""What a release offered may only grow, and what it stored keeps its bytes."""

import sqlite3
from contextlib import closing

import pytest

from fliplog.bootstrap import open_database
from fliplog.protocol.envelope import read_event
from fliplog.protocol.messages import encode
from fliplog.runtime.settings import load_settings
from tests.releases import surface
from tests.releases.restoring import each_release, restore
from tests.support.arena import Arena


def broken_promises(released, current):
    """What a release offered and is gone, and what its callers are newly asked for."""
    gone = {line for line in released - current if " needs " not in line}
    demands = {line for line in current - released if " needs " in line}
    return sorted(gone | {line for line in demands if _was_offered(line, released)})


def _was_offered(demand, released):
    owner, _, what = demand.partition(" needs ")
    parent = what.rpartition(".")[0]
    if parent not in ("", "$"):  # A key inside another is asked only of those who send that one.
        return f"{owner} has {parent}" in released
    return any(line.startswith((f"{owner} exists", f"{owner} has ")) for line in released)


@pytest.mark.server
@each_release
async def test_all_that_a_release_offered_is_still_offered(release, database_url):
    restore(release, database_url)
    async with open_database(load_settings()) as database:
        current = await surface.everything(Arena(database))
    released = set((release / "surface.txt").read_text().splitlines())
    assert broken_promises(released, current) == []


def test_a_lost_option_or_a_new_demand_breaks_a_promise_and_a_new_command_does_not():
    released = {"fliplog a exists", "fliplog a takes --x", "fliplog a needs --x"}
    current = {"fliplog a exists", "fliplog a needs --y", "fliplog b exists", "fliplog b needs --y"}
    assert broken_promises(released, current) == ["fliplog a needs --y", "fliplog a takes --x"]


@each_release
def test_a_released_event_of_every_type_encodes_to_the_same_bytes(release):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((release / "sqlite.sql").read_text())
        stored = database.execute("SELECT type, body FROM events").fetchall()
    offered = (release / "surface.txt").read_text().splitlines()
    types = {
        line.split()[-1]
        for line in offered
        if line.startswith("schema ") and "has $.type =" in line
    }
    assert {kind for kind, _ in stored} == types
    assert [encode(read_event(body)).decode() for _, body in stored] == [body for _, body in stored]
