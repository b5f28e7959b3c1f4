"""`fliplog mcp`, through the official SDK's client."""

import asyncio
import json
import os
import re

import pytest
from mcp import Client, StdioServerParameters

from fliplog.client.session import Session
from fliplog.rules import parse_square
from tests.support.arena import move
from tests.support.command_line import PROGRAM, fliplog


def connected(url, token):
    env = os.environ | {"FLIPLOG_URL": url, "FLIPLOG_TOKEN": token}
    program, *args = *PROGRAM, "mcp"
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
