"""`tournament show` under the read-only database role."""

from pathlib import Path

import pytest

from tests.host.entries.classes import FIRST, TRUSTED
from tests.host.handins.samples import write
from tests.support.command_line import fliplog
from tests.support.servers import private_postgres

ROLES = Path(__file__).parents[3] / "deploy" / "roles.sql"


@pytest.mark.postgres
@pytest.mark.slow
def test_the_reader_role_sees_the_standings_without_students_names(tmp_path):
    handins = write(tmp_path, {"lovelaceada_1001_2001_bot.py": FIRST})
    with private_postgres() as postgres:
        url = postgres.create_database("arena")
        owner = {"FLIPLOG_DATABASE_URL": url}
        reader = {"FLIPLOG_DATABASE_URL": f"postgresql://fliplog_reader@{url.partition('@')[2]}"}
        fliplog("db", "upgrade", env=owner)
        postgres.sql(f"\n{ROLES.read_text()}", "arena")
        fliplog("tournament", "run", "--submissions", handins, "random", *TRUSTED, env=owner)
        assert "lovelaceada" in fliplog("tournament", "show", env=owner).out
        shown = fliplog("tournament", "show", env=reader).out
    assert "student-" in shown and "lovelaceada" not in shown
