"""No command writes over the arena's files, and a write that fails leaves what was there."""

import resource
import shutil
import subprocess

import pytest

from tests.support.command_line import PROGRAM, fliplog


@pytest.fixture
def home(fliplog_home):
    """An arena with one game."""
    (fliplog_home / "game.txt").write_text("e6f4e3f6g5d6e7f5c5\n")
    fliplog("import", "game.txt")
    return fliplog_home


def test_an_export_refuses_the_arenas_files_by_any_path_or_link(home, tmp_path):
    (home / ".env").write_text("FLIPLOG_LOG_LEVEL=error\n")
    (tmp_path / "soft").symlink_to(home / "fliplog.db")
    (tmp_path / "hard").hardlink_to(home / "secret")
    (tmp_path / "folder").symlink_to(home)
    shutil.copy(home / "fliplog.db", tmp_path / "backup")
    names = ("fliplog.db", "secret", ".env", "checkpoint.key", f"../{home.name}/fliplog.db.witness")
    links = (tmp_path / name for name in ("soft", "hard", "folder/fliplog.db-wal", "backup"))
    for path in (*names, *links):
        assert "Give another name" in fliplog("export", "--all", "-o", path, exits=1).err
    assert len(fliplog("match", "list", "--json").json()) == 1


@pytest.mark.parametrize(
    "command",
    [
        ("audit", "watch", "http://127.0.0.1:1", "--once", "--state"),
        ("agent", "keygen"),
        ("tournament", "run", "./bot.py", "greedy", "--reports"),
    ],
    ids=lambda command: command[1],
)
def test_no_other_command_takes_the_place_of_a_file_that_the_arena_will_need(home, command):
    (home / "bot.py").write_text("def choose(view):\n    return view.valid_moves[0]\n")
    env = {"FLIPLOG_TOKEN": "ann.x", "FLIPLOG_URL": "http://127.0.0.1:1"}
    assert "the arena needs" in fliplog(*command, "checkpoint.key", env=env, exits=1).err
    assert not (home / "checkpoint.key").exists()


def test_reports_stay_out_of_a_folder_that_every_program_gets(home):
    (home / "lab").mkdir()
    command = ("tournament", "run", "./bot.py", "greedy", "--link", "lab", "--reports", "lab/out")
    assert "a folder outside" in fliplog(*command, exits=1).err


def test_an_export_that_fails_midway_leaves_the_old_file(home, tmp_path):
    (home / "many.txt").write_text("e6f4e3f6g5d6e7f5c5\n" * 60)
    fliplog("import", "many.txt")
    (path := tmp_path / "games").write_text("last week's")
    limit = len(fliplog("export", "--all").out) // 2
    done = subprocess.run(
        [*PROGRAM, "export", "--all", "-o", path],
        cwd=home,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "File too large" in done.stderr
    assert [each.read_text() for each in tmp_path.iterdir()] == ["last week's"]


def test_an_export_keeps_a_files_mode_and_link_and_may_go_to_a_device(home, tmp_path):
    (path := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    command = ("export", "--all", "--format", "transcript", "-o")
    fliplog(*command, link)
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("e6f4e3f6g5d6e7f5c5\n", 0o600)
    assert fliplog(*command, "/dev/stdout").out == "e6f4e3f6g5d6e7f5c5"


def test_an_export_with_notes_is_for_its_owner_alone(home):
    fliplog("export", "--all", "--format", "moves-csv", "-o", "moves.csv")
    assert (home / "moves.csv").stat().st_mode & 0o077 == 0
