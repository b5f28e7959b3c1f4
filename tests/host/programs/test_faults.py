"""What the arena keeps of a program's faults and notes."""

import asyncio
import re
import signal
import subprocess
from contextlib import closing

import httpx
import pytest
from msgspec.structs import replace

from fliplog.client.session import Session
from fliplog.domain.clock import Clock
from fliplog.domain.match.state import Result
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.player import ProgramPlayer
from tests.host.programs.scripted import python, shell
from tests.support.command_line import PROGRAM, fliplog

pytestmark = pytest.mark.server

FUMBLER = """
import json, sys
answers = iter({answers!r})
for line in sys.stdin:
    view, answer = json.loads(line), next(answers, "legal")
    print(view["turnNumber"], view.get("rejected", {{}}).get("kind"), file=sys.stderr)
    row, col = view["validMoves"][0] if answer == "legal" else (0, 0)
    move = {{"type": answer if answer == "prose" else "move", "row": row, "col": col}}
    print(json.dumps(move | {{"note": {{"numbers": {{"tokens": 10}}}}}}), flush=True)
"""


def fumbler(*answers, **options):
    return python(FUMBLER.format(answers=answers), **options)


@pytest.fixture
def stored(arena, url):
    """A match's public fault, and alice's notes."""

    async def stored(match_id):
        async with Session(url, arena.tokens["alice"]) as session:
            match = await session.request("GET", f"/v1/matches/{match_id}")
            notes = await session.request("GET", f"/v1/matches/{match_id}/notes")
        return match.json()["fault"], notes.json()["notes"]

    return stored


def faults(notes):
    return [(note["fault"]["kind"], note["fault"]["fatal"]) for note in notes if note["fault"]]


async def test_standard_error_is_the_note_of_its_own_turn(arena, play, stored):
    match_id = await arena.match("alice", "greedy", size=4)
    await play(fumbler())
    fault, notes = await stored(match_id)
    events = [e["data"] for e in await arena.events(match_id) if e["type"] == "DiscPlaced"]
    ours = [(n, f"{n} None") for n, disc in enumerate(events) if disc["mark"] == "B"]
    assert (fault, sorted((note["turnNumber"], note["text"]) for note in notes)) == (None, ours)


async def test_a_forgiven_crash_and_a_fatal_one_are_stored_with_last_lines(arena, play, stored):
    match_id = await arena.match()
    await play(shell("read view; echo no book >&2; kill -SEGV $$"))
    fault, notes = await stored(match_id)
    assert fault == {"agentId": "alice", "kind": "crashed", "turnNumber": 0}
    assert faults(notes) == [("crashed", False), ("crashed", True)]
    assert "Segmentation fault" in notes[1]["fault"]["message"]
    assert notes[1]["fault"]["lastLines"][-1] == "! no book"


async def test_a_ready_made_fault_resigns_without_running_anything(arena, play, stored, tmp_path):
    match_id = await arena.match()
    broken = ProgramError("build_failed", "did not compile", "bot.c:3: expected ';'")
    final, _ = await play(shell(f"touch {tmp_path}/ran", fault=broken))
    fault, [note] = await stored(match_id)
    assert (final.result.reason, fault["kind"]) == ("resignation", "build_failed")
    assert note["fault"]["said"] == broken.said
    assert not (tmp_path / "ran").exists()


ILLEGAL, UNREADABLE = "illegal_move", "unreadable"


@pytest.mark.parametrize(
    ("answers", "attempts", "limit", "reason", "reported", "sent"),
    [
        (["illegal"], None, None, "resignation", [(ILLEGAL, True)], 0),
        (["illegal", "prose"], 3, None, "completed", [(ILLEGAL, False), (UNREADABLE, False)], 0),
        (["illegal", "prose"], 2, None, "resignation", [(ILLEGAL, False), (UNREADABLE, True)], 0),
        (["illegal"] * 4 + ["prose"], None, 5, "completed", [(UNREADABLE, False)], 4),
        (["illegal"] * 2, None, 2, "forfeit", [], 2),
        (["prose"] * 2, None, 2, "resignation", [(UNREADABLE, False), (UNREADABLE, True)], 0),
    ],
)
async def test_a_program_is_asked_again_and_each_try_counts_once(
    arena, play, stored, answers, attempts, limit, reason, reported, sent
):
    match_id = await arena.match("alice", "greedy", size=4, max_illegal_moves=limit)
    final, incidents = await play(fumbler(*answers, attempts=attempts))
    _, notes = await stored(match_id)
    assert (final.result.reason, faults(notes)) == (reason, reported)
    assert [e["type"] for e in await arena.events(match_id)].count("MoveRejected") == sent
    assert (len(incidents), incidents[-1].fatal) == (len(answers), reason != "completed")
    tries = [note for note in notes if note["turnNumber"] == 0]
    told = ["None", *(ILLEGAL if answer == "illegal" else UNREADABLE for answer in answers)]
    told = told if reason == "completed" else told[:-1]
    assert [(n["text"], n["numbers"]) for n in tries] == [(f"0 {t}", {"tokens": 10}) for t in told]


async def test_a_program_whose_move_came_late_is_told_how_long_it_took(arena, url):
    await arena.match()
    incidents = []
    async with Session(url, arena.tokens["alice"]) as session:
        [turn] = await session.turns(wait=30)
        with closing(
            ProgramPlayer(fumbler(), session, incidents.append, asyncio.Semaphore(1))
        ) as player:
            await player.answer(turn)
            player.finish(replace(turn, result=Result("bob", "W", "timeout", {"B": 2, "W": 2})))
    assert [(i.error.kind, i.fatal) for i in incidents] == [("too_slow", True)]
    assert re.search(r"answered in \d+ ms.* before the move arrived", str(incidents[0]))


async def test_a_program_that_waited_for_a_core_is_told_so(arena, play, stored):
    match_id = await arena.match(clock=Clock(per_move_ms=1500))
    await play(fumbler(), cores=0)
    fault, [note] = await stored(match_id)
    assert fault["kind"] == "too_slow"
    assert re.search(r"had waited \d+ ms to be asked", note["fault"]["message"])


BROKEN = {
    "crashed": "sh -c 'kill -SEGV $$'",
    "illegal_move": "sh illegal.sh",
    "unreadable": "echo pardon",
    "out_of_memory": "sh -c 'echo std::bad_alloc >&2; exit 134'",
    "not_started": "./missing",
    "too_slow": "sh -c 'read turn; exec sleep 600'",
}


@pytest.mark.long
async def test_each_kind_is_named_after_a_tournament_is_resumed(arena, tmp_path, fliplog_home):
    (tmp_path / "illegal.sh").write_text("""echo '{"type":"move","row":0,"col":0}'""")
    rows = [f"{kind.replace('_', '-')}\tjsonl\t{command}" for kind, command in BROKEN.items()]
    (tmp_path / "class.csv").write_text("\n".join(["name\tprotocol\tcommand", *rows]))
    entrants = ("--entrants", str(tmp_path / "class.csv"))
    terms = ("--no-sandbox", "--size=4", "--per-move-ms=2500", "--concurrency=2", "--openings=none")
    command = [*PROGRAM, "tournament", "run", *entrants, *terms]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=fliplog_home) as running:
        assert any("Resigning." in line for line in running.stderr)
        running.send_signal(signal.SIGINT)
        assert "Go on with" in running.stderr.read()
    fliplog("tournament", "resume")
    matches = [m["matchId"] for m in fliplog("match", "list", "--limit=100", "--json").json()]
    examples = {}
    async with arena.running() as url, httpx.AsyncClient(base_url=url, trust_env=False) as http:
        for match_id in matches:
            fault = (await http.get(f"/v1/matches/{match_id}")).json()["fault"]
            assert fault["kind"] == fault["agentId"].replace("-", "_")
            examples[fault["kind"]] = match_id
        for kind, match_id in examples.items():
            assert kind in (await http.get(f"/matches/{match_id}")).text
    assert examples.keys() == BROKEN.keys()
    for kind, match_id in examples.items():
        assert fliplog("match", "show", match_id, "--json").json()["fault"]["kind"] == kind
