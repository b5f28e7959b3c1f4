"""`tournament rerun`, as a teacher runs it."""

import shlex
import sys

import pytest

from tests.support.command_line import fliplog

pytestmark = pytest.mark.slow

NAME = "Lab 8/é?"
SOUND = "def choose(view):\n    return view.valid_moves[0]\n"
LISTED = """
import json, sys
for line in sys.stdin:
    row, col = json.loads(line)["validMoves"][0]
    print(json.dumps({"type": "move", "row": row, "col": col}), flush=True)
"""


def test_a_mended_hand_in_plays_again_and_another_changed_program_is_told(tmp_path):
    (folder := tmp_path / "handins").mkdir()
    (folder / "ada.py").write_text("def choose(view:\n")
    (tmp_path / "bo.py").write_text(LISTED)
    row = f"bo,jsonl,{shlex.quote(sys.executable)} -S bo.py"
    (tmp_path / "class.csv").write_text(f"name,protocol,command\n{row}\n")
    given = "--submissions", folder, "--entrants", tmp_path / "class.csv", "--no-sandbox"
    terms = "--size", 4, "--per-move-ms", 30_000, "--name", NAME
    first = fliplog("tournament", "run", "random", *given, *terms, "--json")
    assert "/tournaments/latest?name=Lab%208%2F%C3%A9%3F" in first.err
    assert [r["forfeits"] for r in first.json()["standings"] if r["agentId"] == "ada"] == [4]
    assert "Its results stand" in fliplog("tournament", "rerun", NAME, "ada", exits=1).err

    (folder / "ada.py").write_text(SOUND)
    (tmp_path / "bo.py").write_text(LISTED + "# Changed.\n")
    reports = tmp_path / "reports"
    again = fliplog("tournament", "rerun", NAME, "ADA", *given, "--reports", reports, "--json")
    assert "Matches annulled: 4." in again.err
    assert "The program of bo has changed" in again.err
    shown = fliplog("tournament", "show", "--name", NAME, "--json").json()
    assert shown == again.json()
    assert (shown["played"], {row["forfeits"] for row in shown["standings"]}) == (6, {0})
    assert sorted((p["agentId"], p["games"], p["current"]) for p in shown["programs"]) == [
        ("ada", 4, True),
        ("bo", 2, False),
        ("bo", 2, True),
    ]
    digest, matches = shown["programs"][0]["digest"], fliplog("match", "list", "--json").json()
    assert len(matches) == 10
    assert f"ada: sha256 {digest}" in fliplog("match", "show", matches[0]["matchId"]).out
    assert digest[:12] in (reports / "ada.txt").read_text()
    fliplog("audit", "verify")
