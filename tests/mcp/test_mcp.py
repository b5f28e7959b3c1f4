"""`fliplog mcp`, through the official SDK's client."""

import asyncio
import json
import os
import re

import pytest
from mcp import Client, StdioServerParameters

from fliplog.client.session import Session
from fliplog.domain.clock import Clock
from fliplog.rules import parse_square
from tests.support.arena import move
from tests.support.command_line import PROGRAM, fliplog


def connected(url, token, *options):
    env = os.environ | {"FLIPLOG_URL": url, "FLIPLOG_TOKEN": token}
    program, *args = *PROGRAM, "mcp", *options
    server = StdioServerParameters(command=program, args=args, env=env, cwd=env["FLIPLOG_HOME"])
    return Client(server)


async def call(client, tool, fails=False, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert answer.is_error == fails, answer.content
    return answer.content[0].text


def match_in(text):
    return re.search(r"Match (\w+),", text)[1]


async def follow(session, match_id, squares):
    for square in squares.split():
        [turn] = await session.turns(30, match_id)
        await session.act(match_id, move(*parse_square(square)), turn.view.turn_number)


async def test_a_model_joins_a_seek_and_plays_a_whole_game(arena):
    async with (
        arena.running() as url,
        Session(url, arena.tokens["bob"]) as bob,
        connected(url, arena.tokens["alice"]) as client,
    ):
        assert all(tool.description for tool in (await client.list_tools()).tools)
        assert "d3 is row 2, col 3" in await call(client, "read_rules")
        await bob.seek(size=4, mark="W")
        terms = json.loads(re.search(r"\{.*\}", await call(client, "list_games"))[0])
        shown = await call(client, "start_match", **terms)
        match_id = match_in(shown)
        assert " 2  *  W  B  . " in shown

        async def play(turn_number, **rest):
            return await call(
                client, "make_move", match_id=match_id, turn_number=turn_number, **rest
            )

        for wrong, code in [
            ({"square": "a1"}, "no_flips"),
            ({"row": 9, "col": 0}, "off_board"),
            ({"square": "pass"}, "malformed"),
            ({"square": "c4", "row": 0}, "malformed"),
            ({}, "malformed"),
        ]:
            rejection = await play(0, fails=True, **wrong)
            assert f"Rejected ({code})" in rejection
            assert "Legal moves: b1, a2, d3, c4." in rejection

        assert "Call wait_for_turn." in await play(0, square="c4", wait_seconds=0)
        replies = asyncio.create_task(follow(bob, match_id, "b4 d4 d2 b1 c1 a3"))
        assert "turn_number 2" in await call(client, "wait_for_turn")
        assert "You had no legal move" in await play(2, square="A2")
        assert "bob played b1" in await play(5, row=2, col=3)
        await play(7, square="d1")
        assert "you move again" in await play(9, square="a1")
        assert "stale_turn" in await play(9, square="a4", fails=True)
        assert '"turnNumber":10' in await call(client, "view_match", match_id=match_id)
        assert "over. You win. alice (Black) wins 9-7." in await play(10, square="a4")
        await replies
    assert (await arena.result(match_id)).piece_counts == {"B": 9, "W": 7}


@pytest.mark.slow
async def test_a_model_resigns_to_a_bot_and_leaves_no_seek_behind(arena):
    async with arena.running() as url, Session(url, arena.tokens["bob"]) as bob:
        async with connected(url, arena.tokens["alice"]) as client:
            assert "no agent" in await call(client, "start_match", fails=True, opponent="nobody")
            await call(client, "view_match", fails=True, match_id="nothing")
            match_id = match_in(await call(client, "start_match", opponent="random"))
            assert "by resignation" in await call(client, "resign", match_id=match_id)
            assert "No match waits" in await call(client, "wait_for_turn", wait_seconds=0)
            for _ in range(2):
                assert "again" in await call(client, "start_match", wait_seconds=0)
            assert len(await bob.open_seeks()) == 1
        assert await bob.open_seeks() == []


def test_without_a_token_the_command_says_how_to_get_one():
    assert "fliplog agent add" in fliplog("mcp", exits=1).err


def test_without_the_sdk_the_command_says_how_to_install_it(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['mcp'] = None")
    assert "pip install" in fliplog("mcp", exits=1, env={"PYTHONPATH": str(tmp_path)}).err


async def test_reasoning_is_kept_once_for_each_try_and_never_costs_the_move(arena):
    match_id = await arena.match(size=4)
    async with arena.running() as url, Session(url, arena.tokens["alice"]) as alice:
        async with (
            Session(url, arena.tokens["bob"]) as bob,
            connected(url, arena.tokens["alice"]) as client,
        ):

            async def play(turn_number, **rest):
                where = {"match_id": match_id, "turn_number": turn_number, "wait_seconds": 0}
                return await call(client, "make_move", **where, **rest)

            await play(0, fails=True, square="the corner", reasoning="one", numbers={"tokens": 1})
            await play(0, fails=True, row="two", col=0)
            await play(0, fails=True, square="a1", reasoning="[3]", numbers={"tokens": 3})
            for repeated in (False, True):
                await play(0, fails=repeated, square="c4", reasoning="four", public=True)
            await follow(bob, match_id, "b4")
            shown = await play(2, square="a2", reasoning=[5], numbers="many", public="perhaps")
            assert "You played a2" in shown
        notes = (await alice.request("GET", f"/v1/matches/{match_id}/notes")).json()["notes"]
    assert [(n["text"] or "", n["numbers"], n["fault"] and n["fault"]["kind"]) for n in notes] == [
        ("one", {"tokens": 1}, "unreadable"),
        ("", {}, "unreadable"),
        ("[3]", {"tokens": 3}, None),
        ("four", {}, None),
    ]
    assert "the corner" in notes[0]["fault"]["said"]


async def test_a_model_can_play_on_a_clock_with_the_legal_moves_hidden(arena):
    options = ("--hide-legal-moves", "--initial-ms", "90000", "--increment-ms", "500")
    async with (
        arena.running() as url,
        Session(url, arena.tokens["bob"]) as bob,
        connected(url, arena.tokens["alice"], *options) as client,
    ):
        await bob.seek(size=4, mark="W", clock=Clock(initial_ms=90000, increment_ms=500))
        assert "bob seeks" in await call(client, "list_games")
        answers = [await call(client, "start_match", size=4)]
        match_id = match_in(answers[0])
        answers.append(await call(client, "wait_for_turn"))
        answers.append(await call(client, "view_match", match_id=match_id))
        for square in ("a1", "b2", "z9", "pass"):
            wrong = {"match_id": match_id, "turn_number": 0, "square": square}
            answers.append(await call(client, "make_move", fails=True, **wrong))
    assert "a1 would flip nothing." in answers[3]
    for answer in answers:
        assert "Your turn" in answer
        assert not re.search(r"\*|egal move|validMoves|\b(b1|a2|c4)\b|\[0, ?1\]", answer)


def test_a_clock_that_cannot_be_is_refused():
    assert "needs --initial-ms" in fliplog("mcp", "--increment-ms", "5", exits=2).err
