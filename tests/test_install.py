"""Fliplog as a user installs it: away from the checkout, with only its run-time dependencies."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.servers import require

ROOT = Path(__file__).parents[1]
PINS = "constraints.txt"


def run(*command, cwd):
    # Neither the checkout's modules nor, under a git hook, its repository may show through.
    hidden = ("PYTHONPATH", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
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
