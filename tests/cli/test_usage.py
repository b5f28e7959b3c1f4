import pytest

from tests.support.command_line import fliplog

HEAVY = {"aiokafka", "alembic", "asyncpg", "numba", "pydantic", "sqlalchemy", "structlog"}


def test_help_imports_nothing_heavy():
    shown = fliplog("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in shown.err.splitlines()}
    assert "demo" in shown.out and "typer" in imported
    assert not imported & HEAVY


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("dance", "No such command"),
        ("match create a b --size 7", "even number"),
        ("match create a b --increment-ms 5", "--initial-ms"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_the_cause(command, cause):
    refused = fliplog(*command.split(), exits=2)
    assert cause in refused.err and not refused.out


@pytest.mark.parametrize(
    ("command", "env", "cause"),
    [
        ("run bot", {}, "FLIPLOG_KAFKA"),
        ("serve", {"FLIPLOG_LOG_LEVEL": "loud"}, "FLIPLOG_LOG_LEVEL"),
        ("agent add \x1b[2J", {}, "is not an agent id"),
    ],
)
def test_a_failure_exits_with_1_and_names_the_cause(command, env, cause):
    refused = fliplog(*command.split(), env=env, exits=1)
    assert cause in refused.err and "\x1b" not in refused.err and not refused.out
