from importlib.metadata import version

import pytest

from tests.support.command_line import fliplog

SERVICES = {"fliplog.bot", "fliplog.engine", "fliplog.gateway", "aiokafka", "fastapi", "uvicorn"}
HEAVY = SERVICES | {
    "alembic",
    "asyncpg",
    "cryptography",
    "fliplog.records.reading",
    "httpx",
    "multiprocessing",
    "numba",
    "numpy",
    "pydantic",
    "rich.console",
    "sqlalchemy",
    "sqlalchemy.dialects.postgresql",
    "structlog",
    "websockets",
}


def run_and_list_imports(*args):
    shown = fliplog(*args, env={"PYTHONPROFILEIMPORTTIME": "1"})
    return shown.out, {line.rpartition("|")[2].strip() for line in shown.err.splitlines()}


@pytest.mark.command_line
def test_help_imports_nothing_heavy():
    shown, imported = run_and_list_imports("--help")
    assert "demo" in shown and "typer" in imported
    assert imported & HEAVY == {"rich.console"}


@pytest.mark.command_line
def test_a_command_that_makes_the_database_imports_no_service():
    _, imported = run_and_list_imports("agent", "add", "alice")
    assert "alembic" in imported and not imported & SERVICES


@pytest.mark.command_line
def test_a_quick_command_imports_only_the_libraries_that_it_needs():
    match_id = fliplog("match", "create", "classic", "greedy").out.strip()
    needs = {
        "agent list": set(),
        f"match show {match_id}": {"rich.console"},
        f"replay {match_id}": {"rich.console"},
        "leaderboard": {"numpy"},
    }
    for command, needed in needs.items():
        _, imported = run_and_list_imports(*command.split())
        assert imported & HEAVY == {"sqlalchemy", *needed}, command


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("dance", "No such command"),
        ("agent lst", "Did you mean 'list'"),
        ("match list --limit 0", "--limit"),
        ("match list --limit many", "--limit"),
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


def test_the_version_is_that_of_the_installed_package():
    assert fliplog("--version").out == f"fliplog {version('fliplog')}"
