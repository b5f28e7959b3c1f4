import os

import pytest

from deploy.stack.services import Service
from tests.support.arena import on_postgres
from tests.support.command_line import fliplog


@pytest.mark.slow
def test_a_running_server_plays_the_demo_and_refuses_a_second_server(tmp_path):
    server = Service(["serve", "--port", "0"], dict(os.environ), tmp_path / "serve.log")
    server.start()
    try:
        shown = fliplog("demo").out
        assert "classic (Black) plays" in shown and "Try next:" in shown
        assert "are running on this database" in fliplog("serve", "--port", "0", exits=1).err
    finally:
        server.stop()


async def test_a_newer_schema_is_refused(arena):
    await arena.sql("UPDATE alembic_version SET version_num = '9999'")
    for command in (("serve", "--port", "0"), ("db", "upgrade")):
        assert "Upgrade Fliplog" in fliplog(*command, exits=1).err


@on_postgres
async def test_an_older_schema_on_postgres_is_refused_with_what_to_run(arena):
    await arena.sql("UPDATE alembic_version SET version_num = '0000'")
    refusal = fliplog("serve", "--port", "0", exits=1).err
    assert "older" in refusal and "fliplog db upgrade" in refusal
