"""By default an entrants file's programs see their own files, and nothing else of the user's."""

import pytest

from tests.host.entries.classes import JSONL, SMALL, entrants_file, forfeits, require_sandbox
from tests.host.handins.samples import write
from tests.support.command_line import fliplog
from tests.support.servers import require

SCRIPT = f"#!/usr/bin/python3 -S\n{JSONL}"


def prying(own, others):
    """A program that plays only if it can read its `own` file, and open none of the `others`."""
    return f"""
open({str(own)!r}).read()
for path, mode in {[(str(path), mode) for path, mode in others]!r}:
    try:
        with open(path, mode) as file:
            found = file.read(1)
    except OSError:
        continue
    if found:
        raise SystemExit(path)
{JSONL}"""


@pytest.mark.parametrize("place", ["{}/bot.py", "{}.py"])
def test_a_program_cannot_reach_the_secret_the_database_or_its_rival(place, tmp_path, monkeypatch):
    require_sandbox()
    monkeypatch.setenv("FLIPLOG_HOME", str(home := tmp_path / "arena"))
    home.mkdir()
    fliplog("agent", "add", "alice")
    arenas = [(home / "secret", "rb"), (home / "fliplog.db", "rb"), (home / "fliplog.db", "r+b")]
    ada, bo = place.format("ada"), place.format("bo")
    for own, rival in ((ada, bo), (bo, ada)):
        write(tmp_path, {own: prying(tmp_path / own, [*arenas, (tmp_path / rival, "rb")])})
    assert all(path.exists() for path, _ in arenas)
    file = entrants_file(tmp_path, ada=f"python3 -S {ada}", bo=f"python3 -S {bo}")
    run = "tournament", "run", "random", "--entrants", file, *SMALL, "--json"
    assert forfeits(fliplog(*run).json()) == {"ada": 0, "bo": 0, "random": 0}
    unconfined = fliplog(*run, "--no-sandbox")
    assert "Warning: no sandbox" in unconfined.err and forfeits(unconfined.json())["ada"] > 0


def test_the_usual_commands_play_in_the_sandbox(tmp_path):
    require_sandbox()
    rhino = require("gtp-rhino", "grhino")
    files = {"ada/bot.py": "import brain", "ada/brain.py": JSONL, "di/bot.py": JSONL}
    write(tmp_path, files | {"grace/reversi": SCRIPT, "cy/bot": SCRIPT})
    for name in ("grace/reversi", "cy/bot"):
        (tmp_path / name).chmod(0o755)
    commands = {
        "ada": "python3 ada/bot.py",
        "grace": "./grace/reversi",
        "rhino": f"{rhino} -l 1 -b 0",
        "cy": "sh -c 'cd cy && ./bot'",
        "di": "python3 -m di.bot",
    }
    terms = "--gauntlet", "--per-move-ms", 30_000, "--json"
    done = fliplog(
        "tournament", "run", "random", "--entrants", entrants_file(tmp_path, **commands), *terms
    )
    assert forfeits(done.json()) == dict.fromkeys(["random", *commands], 0), done.err
