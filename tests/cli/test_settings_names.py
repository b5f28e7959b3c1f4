"""A setting that is misspelt or unreadable stops a command, and never means the default."""

import pytest

from fliplog.runtime.settings import load_settings
from tests.support.command_line import fliplog

POSTGRES = "postgresql://fliplog:hunter2@127.0.0.1:1/arena"


@pytest.mark.parametrize("in_file", [False, True])
@pytest.mark.parametrize("name", ["FLIPLOG_DATABSE_URL", "fliplog_database", "FLIPLG_DATABASE_URL"])
def test_a_misspelt_variable_is_refused_with_the_nearest_name(fliplog_home, name, in_file):
    if in_file:
        (fliplog_home / ".env").write_text(f"export {name}={POSTGRES}\n")
    said = fliplog("agent", "add", "ann", env={} if in_file else {name: POSTGRES}, exits=1).err
    assert name in said and "nearest is FLIPLOG_DATABASE_URL" in said and "hunter2" not in said
    assert not (fliplog_home / "fliplog.db").exists()


@pytest.mark.parametrize("form", ["FLIPLOG_DATABASE_URL: {}", 'FLIPLOG_DATABASE_URL="{}'])
def test_a_line_of_the_env_file_that_cannot_be_read_is_refused(fliplog_home, form):
    (fliplog_home / ".env").write_text(f"OTHER=1\n\n{form.format(POSTGRES)}\n")
    assert "Line 3 of .env" in fliplog("agent", "add", "ann", exits=1).err


def test_the_variables_of_kubernetes_and_of_other_programs_are_let_be(fliplog_home):
    (fliplog_home / ".env").write_text("POSTGRES_PASSWORD=x\nOLD_FLIPLOG_DATABASE_URL=x\n")
    links = ("SERVICE_HOST", "SERVICE_PORT_HTTP", "PORT", "PORT_80_TCP_ADDR")
    names = [f"FLIPLOG_{service}{link}" for service in ("", "GATEWAY_") for link in links]
    assert fliplog("agent", "add", "ann", env=dict.fromkeys([*names, "FLIPLOG_TEST_DATA"], "1")).out
    assert "FLIPLOG_PORT" in fliplog("agent", "list", env={"FLIPLOG_PORT": "80"}, exits=1).err


@pytest.mark.parametrize(
    "name", ["database_url", "kafka_password", "secret", "checkpoint_key", "token", "bot_tokens"]
)
def test_printed_settings_show_no_secret(name):
    settings = load_settings(**{name: "hunter2"})
    assert getattr(settings, name) == "hunter2" and "hunter2" not in repr(settings)
