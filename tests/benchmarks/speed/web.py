"""Agents that play through a gateway: on plain HTTP, on sockets, and with the Python client.

The first two speak by hand, since a full client library would use more of the cores than the
server. In each, the black players wait at a barrier with their first turns, and the time runs
from there.
"""

import asyncio
import re
import time
from collections import defaultdict
from contextlib import closing
from urllib.parse import urlsplit

import msgspec

from fliplog.client import run_async
from fliplog.domain.commands import Command, Move
from fliplog.protocol.messages import encode
from tests.benchmarks.speed.agents import Offer
from tests.support.bare_socket import BareSocket

LENGTH = re.compile(rb"content-length: (\d+)")


class _Status(msgspec.Struct):
    status: str


class _Frame(msgspec.Struct):
    turn: Offer | None = None
    receipt: _Status | None = None


read_turns = msgspec.json.Decoder(dict[str, list[Offer]]).decode
read_frame = msgspec.json.Decoder(_Frame).decode


async def moves_a_second(play, url, agents, count):
    """Seat `count` matches, and let each agent `play` its share of them."""
    live, shares = await agents.seat(count), defaultdict(dict)
    for match_id, script in live.items():
        for mark, agent in script.seats.items():
            shares[agent, mark][match_id] = script.game
    start = asyncio.Barrier(len(shares) // 2 + 1)
    async with asyncio.TaskGroup() as players:
        for (agent, mark), games in shares.items():
            barrier = start if mark == "B" else None
            players.create_task(play(url, agents.tokens[agent], games, barrier))
        await start.wait()
        began = time.perf_counter()
    return sum(len(script.game.moves) for script in live.values()) / (time.perf_counter() - began)


async def on_http(url, token, games, start):
    """Play one match: wait for the turn, and post the move."""
    [(match_id, game)], server = games.items(), urlsplit(url)
    reader, writer = await asyncio.open_connection(server.hostname, server.port)

    async def ask(request, body=b""):
        headers = f"Host: {server.netloc}\r\nAuthorization: Bearer {token}\r\n"
        writer.write(
            f"{request} HTTP/1.1\r\n{headers}Content-Length: {len(body)}\r\n\r\n".encode() + body
        )
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(LENGTH.search(head)[1]))
        assert head.startswith(b"HTTP/1.1 200"), answer
        return answer

    while True:
        for turn in read_turns(await ask(f"GET /v1/turns?wait=30&match={match_id}"))["turns"]:
            if turn.result:
                assert turn.result.piece_counts == game.discs
                return writer.close()
            number = turn.view.turn_number
            if number == 0:
                await start.wait()
            path = f"/v1/matches/{match_id}/actions?turnNumber={number}"
            await ask(f"POST {path}", encode(Move(*game.moves[number])))


async def on_socket(url, token, games, start):
    """Play any number of matches on one connection."""
    with closing(await BareSocket.open(url, token)) as socket:
        answered = dict.fromkeys(games, -1)

        async def next_turn():
            while True:
                if text := await socket.receive():
                    frame = read_frame(text)
                    if frame.turn:
                        return frame.turn
                    assert frame.receipt and frame.receipt.status == "accepted", text

        def answer(turn):
            match_id, number = turn.match_id, turn.view.turn_number
            if turn.result:
                assert turn.result.piece_counts == games[match_id].discs
                answered.pop(match_id, None)
            elif number > answered.get(match_id, number):
                answered[match_id], move = number, Move(*games[match_id].moves[number])
                command = Command(f"{match_id}:{number}", turn.agent_id, match_id, number, move)
                socket.send(encode(command))

        if start:
            firsts = {}
            while len(firsts) < len(games):
                turn = await next_turn()
                firsts[turn.match_id] = turn
            await start.wait()
            for turn in firsts.values():
                answer(turn)
        while answered:
            answer(await next_turn())


async def with_client(url, token, games, start):
    """Play one match with `fliplog.client`, as it comes."""
    [game] = games.values()

    async def choose(view):
        if view.turn_number == 0:
            await start.wait()
        return game.moves[view.turn_number]

    [result] = await run_async(choose, url=url, token=token, games=1, on_result=lambda _: None)
    assert result.piece_counts == game.discs
