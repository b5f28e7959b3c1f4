"""Seeds, openings, bots to beat and comparisons, where programs are hosted."""

import asyncio
import sys
from pathlib import Path

import pytest

from tests.host.entries.classes import (
    BROKEN,
    C_FIRST,
    FIRST,
    JSONL,
    LAST,
    SMALL,
    TRUSTED,
    forfeits,
    needs_gcc,
    rows_of,
    verify_and_prove,
)
from tests.host.handins.samples import write
from tests.support.command_line import fliplog
from tests.support.over_http import over_http
from tests.support.tournaments import finished

LAB_GAME = (Path(__file__).parents[1] / "programs" / "lab_game.c").read_text()
LAB = (LAB_GAME + C_FIRST).replace("makeMove", "think")
QUITTER = "def choose(view):\n    exit(1)\n"


@pytest.mark.slow
def test_marking_draws_its_seed_and_a_check_keeps_0(tmp_path):
    run = "tournament", "run", "--submissions", write(tmp_path, {"ada.py": FIRST}), *TRUSTED
    seeds = [fliplog(*run, "random", "--json").json()["seed"] for _ in range(2)]
    assert len({0, *seeds}) == 3
    assert fliplog(*run, "--check", "--json", exits=None).json()["seed"] == 0


def test_the_suggested_check_names_the_file_of_openings_and_the_number_of_games(tmp_path):
    write(tmp_path, {"handins/ada.py": FIRST, "week3.txt": "b1\na2\n"})
    run = "tournament", "run", "--submissions", tmp_path / "handins", "random", *TRUSTED
    said = fliplog(*run, "--qualify", "--games", 2, "--openings", tmp_path / "week3.txt").err
    [hint] = [line for line in said.splitlines() if "--check" in line]
    assert "--games 2 " in hint and hint.endswith("--openings week3.txt")


@needs_gcc
async def test_a_lab_program_turns_off_openings_only_in_its_own_games(arena, tmp_path):
    write(tmp_path, {"lab.c": LAB, "ada.c": C_FIRST, "bo.c": C_FIRST})
    (openings := tmp_path / ".openings").write_text("b1\n")
    terms = *TRUSTED, "--openings", openings, "--json"
    done = fliplog("tournament", "run", "--submissions", tmp_path, *terms)
    assert forfeits(done.json()) == {"ada": 0, "bo": 0, "lab": 0}
    assert "these play from the start: lab." in done.err
    opened = []
    for match_id, *players in await arena.sql("SELECT match_id, black, white FROM matches"):
        if any(event["data"].get("opening") for event in await arena.events(match_id)):
            opened.append(sorted(players))
    assert opened == [["ada", "bo"]] * 2
    fliplog("audit", "verify")


@pytest.mark.slow
def test_the_bots_to_beat_may_be_a_path_and_a_house_bot(tmp_path):
    write(tmp_path, {"weak.py": QUITTER, "handins/ada.py": FIRST, "handins/bo.py": BROKEN})
    run = "tournament", "run", "--submissions", tmp_path / "handins", "--name", "Lab", *TRUSTED
    against = "--qualify-against", tmp_path / "weak.py"
    rows = rows_of(fliplog(*run, *against, "--qualify-against", "Random", "--csv"))
    assert {name: row["qualifying:weak"] for name, row in rows.items()} == {"ada": "2", "bo": "0"}
    assert [key for key in rows["ada"] if key.startswith("qualifying:")] == [
        "qualifying:weak",
        "qualifying:random",
    ]
    assert "annulled: 4" in fliplog("tournament", "rerun", "Lab", "ada").err
    verify_and_prove("Lab", tmp_path)
    write(tmp_path, {"weak.py": BROKEN})
    assert "Everyone would beat it" in fliplog(*run, *against, exits=1).err


async def resign_each_game(http, agent_id):
    """Be a connected agent that loses, until cancelled."""
    while True:
        for turn in await http.turns(agent_id, wait=30):
            if not turn["result"]:
                await http.act(agent_id, turn["matchId"], {"type": "resign"})


@pytest.mark.slow
@pytest.mark.server
async def test_the_bot_to_beat_may_be_an_agent_also_over_http(arena, tmp_path):
    await arena.add("boss", "operator")
    folder = write(tmp_path / "handins", {"ada.py": FIRST, "alice.py": LAST})
    run = "tournament", "run", "--submissions", folder, "--qualify-against", "alice", *TRUSTED
    run += ("--openings", "none", "--json")
    body = {"entrants": ["greedy", "random"], "qualifyAgainst": ["alice"], "size": 4}
    body |= {"clock": {"perMoveMs": 30_000}, "openings": []}
    async with arena.running() as url, over_http(url, arena.tokens) as http:
        losing = asyncio.create_task(resign_each_game(http, "alice"))
        hosted = (await asyncio.to_thread(fliplog, *run)).json()
        posted = (await http.post("/v1/tournaments", "boss", body)).json()["tournamentId"]
        await finished(arena, posted)
        served = (await http.get(f"/v1/tournaments/{posted}")).json()
        losing.cancel()
    for shown, entrants in ((hosted, {"ada", "alice-2"}), (served, {"greedy", "random"})):
        assert {row["agentId"]: row["qualifying"] for row in shown["standings"]} == {
            name: {"alice": 2} for name in entrants
        }
        verify_and_prove(shown["tournamentId"], tmp_path)


EXECUTABLE = f"#!{sys.executable} -S\n{JSONL}"


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"new": EXECUTABLE, "old": EXECUTABLE}, ["new", "old"]),
        ({"new/bot": EXECUTABLE, "old/bot": EXECUTABLE}, ["new-bot", "old-bot"]),
        ({"new/bot.py": FIRST, "old/bot.py": LAST}, ["new-bot", "old-bot"]),
        pytest.param({"bot.c": C_FIRST, "bot.py": LAST}, ["bot.c", "bot.py"], marks=needs_gcc),
    ],
)
def test_an_author_compares_two_files_with_nothing_else(files, names, fliplog_home):
    write(fliplog_home, files)
    for name in (name for name, text in files.items() if text == EXECUTABLE):
        (fliplog_home / name).chmod(0o755)
    paths = [f"./{name}" for name in files]
    done = fliplog("tournament", "compare", *paths, *SMALL, "--games", 4, "--json")
    shown = done.json()
    assert (shown["played"], forfeits(shown)) == (4, dict.fromkeys(names, 0))
    assert shown["comparison"]["verdict"] == "undecided"
    assert len({each["digest"] for each in shown["programs"]}) == 2


def test_a_comparison_with_a_file_that_does_not_build_stores_nothing(fliplog_home):
    write(fliplog_home, {"new.py": BROKEN, "old.py": FIRST})
    assert "SyntaxError" in fliplog("tournament", "compare", "./new.py", "./old.py", exits=1).err
    said = fliplog("tournament", "compare", "old.py", "greedy", exits=1).err
    assert "write ./old.py" in said
    assert fliplog("tournament", "list", "--json").json() == []
