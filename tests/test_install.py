"""Fliplog as a user installs it: away from the checkout, with only its run-time dependencies."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from deploy.stack.services import Service
from tests.support.arena import SECRET
from tests.support.own_keys import KEY, public
from tests.support.servers import require

ROOT = Path(__file__).parents[1]
PINS = "constraints.txt"
ONE_GAME = """
from fliplog.client import run

play = lambda view: view.valid_moves[0]
run(play, opponent="greedy", size=4, games=1, on_result=lambda result: print(result.reason))
"""


def run(*command, cwd, **settings):
    # Neither the checkout's modules nor, under a git hook, its repository may show through.
    hidden = ("PYTHONPATH", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(command, cwd=cwd, env=env | settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*args, cwd):
    return run(sys.executable, "-m", "uv", *args, cwd=cwd)


def demo_after_installing(requirement, directory):
    shutil.copy(ROOT / PINS, directory)
    uv("venv", "--python", sys.executable, "env", cwd=directory)
    uv("pip", "install", "--python", "env", "-c", PINS, "-b", PINS, requirement, cwd=directory)
    return run(directory / "env" / "bin" / "fliplog", "demo", cwd=directory)


@pytest.fixture
def repository(tmp_path_factory):
    """A repository of the work tree as it stands, so that uncommitted changes are tested too."""
    git = require("git")
    directory = tmp_path_factory.mktemp("repository")
    run(git, "init", cwd=directory)
    run(git, f"--git-dir={directory / '.git'}", f"--work-tree={ROOT}", "add", ".", cwd=ROOT)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run(git, *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Snapshot", cwd=directory)
    return directory


@pytest.mark.slow
def test_the_demo_runs_from_an_installed_wheel(tmp_path):
    # With no --wheel, the wheel is built from the source archive, which checks that as well.
    uv("build", "--build-constraints", PINS, "--out-dir", tmp_path / "dist", cwd=ROOT)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    assert "Try next" in demo_after_installing(wheel, tmp_path)


@pytest.mark.long
def test_the_demo_runs_when_installed_from_a_git_url(repository, tmp_path):
    assert "Try next" in demo_after_installing(f"git+{repository.as_uri()}", tmp_path)


@pytest.fixture(scope="module")
def lowest(tmp_path_factory):
    """The `bin` of an environment with the lowest version of each dependency that is allowed."""
    directory = tmp_path_factory.mktemp("lowest")
    uv("venv", "--python", sys.executable, "env", cwd=directory)
    options = "--python", "env", "--resolution", "lowest-direct", "--compile-bytecode"
    # Only what is named here counts as direct, so name the file of dependencies too.
    wanted = "--requirements", ROOT / "pyproject.toml", "--extra", "mcp", ROOT
    uv("pip", "install", *options, "--reinstall-package", "fliplog", *wanted, cwd=directory)
    return directory / "env" / "bin"


def serving(installed, settings, directory):
    arguments = "serve", "--port", "0"
    return Service(arguments, settings, directory / "serve.log", [str(installed / "fliplog")])


@pytest.mark.slow
def test_the_demo_runs_on_the_lowest_versions(lowest, tmp_path):
    assert "Try next" in run(lowest / "fliplog", "demo", cwd=tmp_path)


@pytest.mark.slow
@pytest.mark.server
def test_a_game_is_played_on_a_socket_on_the_lowest_versions(lowest, tmp_path):
    token = run(lowest / "fliplog", "agent", "add", "alice", cwd=tmp_path).strip()
    player = lowest / "python", ROOT / "tests" / "gateway" / "standard_clients" / "socket_player.py"
    with serving(lowest, {}, tmp_path) as server:
        reason = run(*player, cwd=tmp_path, FLIPLOG_URL=server.url, FLIPLOG_TOKEN=token)
    assert reason == "completed\n"


@pytest.mark.slow
def test_broken_json_is_explained_on_the_lowest_versions(lowest, tmp_path):
    """We catch msgspec's errors as the ValueErrors that they are from 0.21 on."""
    (tmp_path / "proof").write_text("{}")
    key = "--public-key", public(KEY)
    command = lowest / "fliplog", "audit", "verify", "--proof", "proof", *key
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "fliplog: proof is not a proof" in done.stderr


@pytest.mark.slow
def test_a_game_is_played_from_an_inbox_on_the_lowest_versions(
    lowest, tmp_path, postgres_url, kafka, topic_prefix
):
    broker = {"FLIPLOG_KAFKA": kafka.bootstrap, "FLIPLOG_TOPIC_PREFIX": topic_prefix}
    settings = broker | {"FLIPLOG_DATABASE_URL": postgres_url, "FLIPLOG_SECRET": SECRET}
    fliplog = partial(run, lowest / "fliplog", cwd=tmp_path, **settings)
    fliplog("db", "upgrade")
    token = fliplog("agent", "add", "alice").strip()
    fliplog("agent", "inbox", "alice")
    with serving(lowest, settings, tmp_path):
        reason = run(lowest / "python", "-c", ONE_GAME, cwd=tmp_path, FLIPLOG_TOKEN=token, **broker)
    assert reason == "completed\n"
