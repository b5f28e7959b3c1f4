"""`alembic revision`, run on a copy of the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fliplog.store.tables import REVISION
from tests.support.arena import both_stores

ROOT = Path(__file__).parents[2]


@both_stores
@pytest.mark.slow
def test_autogenerate_writes_the_next_migration(database_url, tmp_path):
    for folder in ("migrations", "shared", "services"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    env = os.environ | {"PYTHONPATH": os.pathsep.join(["shared", "services"])}
    second, third = (f"{int(REVISION) + step:04}" for step in (1, 2))

    def run(command):
        argv = [sys.executable, "-m", *command.split()]
        done = subprocess.run(argv, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    run("fliplog.cli db upgrade")
    run("alembic revision --autogenerate -m x")
    written = tmp_path / "migrations" / "versions" / f"{second}_x.py"
    assert "op." not in written.read_text()
    run(f"ruff check {written}")
    written.unlink()

    tables = tmp_path / "shared" / "fliplog" / "store" / "tables.py"
    added = f'agents.append_column(Column("motto", Id))\nREVISION = "{second}"\n'
    tables.write_text(tables.read_text() + added)
    run("alembic revision --autogenerate -m x")
    assert written.read_text().count("op.") == written.read_text().count("op.add_column(") == 1
    assert f"schema {second}" in run("fliplog.cli db upgrade")
    assert "No new upgrade operations" in run("alembic check")

    run("alembic revision -m by_hand")
    assert written.with_name(f"{third}_by_hand.py").exists()
    run("ruff check migrations")
    run("ruff format --check migrations")
