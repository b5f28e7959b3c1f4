"""A hosted program and an agent of the same name have nothing to do with each other."""

import asyncio
import json
import sys

import pytest

from tests.host.entries.classes import (
    BROKEN,
    FIRST,
    TRUSTED,
    entrants_file,
    forfeits,
    held_handin,
    matches,
    until_up,
)
from tests.host.handins.samples import write
from tests.support.arena import RESIGN, move, until
from tests.support.command_line import fliplog
from tests.support.over_http import gateway
from tests.support.tournaments import PATIENT

CONFIDING = """
import json, os, sys, time
for line in sys.stdin:
    while not os.path.exists("go"): time.sleep(0.02)
    row, col = json.loads(line)["validMoves"][0]
    note = {"text": "my-private-plan", "numbers": {"privateNumber": 7}}
    print(json.dumps({"type": "move", "row": row, "col": col, "note": note}), flush=True)
"""


async def seen_by(http, token_of, agent_id, match_id):
    """The text of each place where a reader may be shown an agent's notes in a match."""
    signed_in = await http.client.post(
        "/signin", data={"token": http.tokens[token_of]}, headers={"Sec-Fetch-Site": "same-origin"}
    )
    assert signed_in.status_code == 303
    answers = {"page": await http.get(f"/matches/{match_id}", at=1)}
    http.client.cookies.clear()
    answers["notes"] = await http.get(f"/v1/matches/{match_id}/notes", token_of)
    answers["stats"] = await http.get(f"/v1/agents/{agent_id}/stats", token_of)
    answers["export"] = await http.get("/v1/export", token_of, format="moves-csv", agent=agent_id)
    assert {place: each.text for place, each in answers.items() if each.status_code != 200} == {}
    return {place: each.text for place, each in answers.items()}


@pytest.mark.server
@pytest.mark.slow
async def test_a_broken_hand_in_named_like_an_agent_touches_nothing_of_that_agent(arena, tmp_path):
    await arena.add("boss", "operator")
    rated, in_play = await arena.match(size=4), await arena.match(clock=PATIENT)
    for agent_id, action in (("alice", move(0, 1)), ("bob", move(0, 0)), ("bob", RESIGN)):
        assert (await arena.send(agent_id, rated, action)).code is None
    write(tmp_path, {"alice.py": "def choose(view): my-private-plan(", "zoe.py": FIRST})

    async def all_of_alice(http):
        board = (await asyncio.to_thread(fliplog, "leaderboard", "--size", 4, "--json")).json()
        return (
            [row for row in board["agents"] if row["agentId"] == "alice"],
            await arena.events(in_play),
            await seen_by(http, "alice", "alice", rated) | {"page": None},
        )

    async with gateway(arena, "projector") as http:
        await http.post(f"/v1/matches/{rated}/notes", "alice", {"turnNumber": 0, "text": "Mine"})
        await until(lambda: http.turns("alice"))
        before = await all_of_alice(http)
        run = "tournament", "run", "--submissions", tmp_path, *TRUSTED, "--json"
        done = await asyncio.to_thread(fliplog, *run)
        assert "alice plays as alice-2" in done.err
        assert forfeits(done.json()) == {"zoe": 0, "alice-2": 2}
        assert await all_of_alice(http) == before
        assert before[0] and "Mine" in before[2]["notes"]
        hosted = (await asyncio.to_thread(matches))[0]["matchId"]
        assert "my-private-plan" in (await seen_by(http, "boss", "alice-2", hosted))["notes"]
        assert "my-private-plan" not in str(await seen_by(http, "alice", "alice-2", hosted))


@pytest.mark.server
@pytest.mark.slow
async def test_an_agents_token_has_no_say_and_no_sight_in_a_seat_hosted_under_its_id(
    arena, tmp_path
):
    await arena.add("boss", "operator")
    write(tmp_path, {"bot.py": CONFIDING})
    file = entrants_file(tmp_path, alice=f"{sys.executable} -S bot.py")
    terms = *TRUSTED, "--concurrency", 1, "--openings", "none", "--json"
    run = "tournament", "run", "alice", "random", "--entrants", file, *terms
    async with gateway(arena, "projector") as http:
        running = asyncio.create_task(asyncio.to_thread(fliplog, *run))
        try:
            [(match_id,)] = await until(lambda: arena.sql("SELECT match_id FROM matches"))
            assert (await arena.state(match_id)).players["B"] == "alice"
            for refused in (
                await http.act("alice", match_id, move(0, 1)),
                await http.act("alice", match_id, RESIGN),
                await http.post(
                    f"/v1/matches/{match_id}/notes", "alice", {"turnNumber": 0, "text": "Forged"}
                ),
            ):
                assert "not_a_player" in refused.text and not refused.is_success
            assert (await arena.send("alice", match_id, RESIGN)).code == "not_a_player"
            assert await http.turns("alice", wait=0) == []
        finally:
            (tmp_path / "go").touch()
            done = await running
        assert forfeits(done.json()) == {"alice": 0, "random": 0}
        await asyncio.to_thread(matches)  # It brings the boards up to date.
        for place, text in (await seen_by(http, "boss", "alice", match_id)).items():
            assert "privateNumber" in text and "Forged" not in text, place
        for place, text in (await seen_by(http, "alice", "alice", match_id)).items():
            assert "privateNumber" not in text and "my-private-plan" not in text, place


@pytest.mark.command_line
@pytest.mark.slow
def test_two_classes_at_once_each_play_their_own_ada(tmp_path):
    sound = write(tmp_path / "sound", {"ada.py": held_handin(tmp_path), "bo.py": FIRST})
    other = write(tmp_path / "other", {"ada.py": "def choose(view): exit(1)", "bo.py": FIRST})
    run = "tournament", "run", *TRUSTED, "--games", 6, "--json", "--submissions"
    with until_up(tmp_path, *run, sound) as first:
        assert forfeits(fliplog(*run, other).json()) == {"ada": 6, "bo": 0}
        (tmp_path / "go").touch()
        assert forfeits(json.loads(first.communicate(timeout=60)[0])) == {"ada": 0, "bo": 0}
    fliplog("audit", "verify")


def test_an_entrant_that_never_built_has_won_no_match(tmp_path):
    files = {"ada.py": BROKEN, "bo.py": BROKEN, "cy.py": "def choose(view): exit(1)"}
    fliplog("tournament", "run", "random", "--submissions", write(tmp_path, files), *TRUSTED)
    winners = [each["result"]["winner"] for each in matches()]
    assert len(winners) == 10 and set(winners) == {"cy", "random"}


@pytest.mark.slow
def test_a_hand_in_named_like_a_house_bot_or_a_revoked_agent_plays_under_another_id(tmp_path):
    fliplog("agent", "add", "gone")
    fliplog("agent", "revoke", "gone")
    write(tmp_path, {"greedy.py": FIRST, "gone.py": FIRST})
    for _ in range(2):
        done = fliplog("tournament", "run", "greedy", "--submissions", tmp_path, *TRUSTED, "--json")
        assert forfeits(done.json()) == {"greedy": 0, "greedy-2": 0, "gone-2": 0}
