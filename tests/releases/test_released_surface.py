"""What a release offered stays unless the changelog lists it. What it stored keeps its bytes."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fliplog.bootstrap import open_database
from fliplog.protocol.envelope import read_event
from fliplog.protocol.messages import encode
from fliplog.runtime.settings import load_settings
from tests.releases import surface
from tests.releases.breaks import listed_after, unlisted_breaks
from tests.releases.restoring import each_release, restore, upgrade
from tests.support.arena import Arena

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"


@pytest.mark.server
@each_release
async def test_all_that_a_release_offered_is_still_offered_or_listed_as_a_break(
    release, database_url
):
    restore(release, database_url)
    upgrade(release)
    async with open_database(load_settings()) as database:
        current = await surface.everything(Arena(database))
    released = set((release / "surface.txt").read_text().splitlines())
    listed = listed_after(release.name, CHANGELOG.read_text(encoding="utf-8"))
    unlisted = unlisted_breaks(released, current, listed)
    assert not unlisted, "Mend these, or list them under Breaks in CHANGELOG.md:\n" + "\n".join(
        f"- `{name}`: {'; '.join(lines)}" for name, lines in unlisted.items()
    )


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
