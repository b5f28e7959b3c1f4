"""200 HTTP clients, each an agent that waits for its turn and posts its move.

They speak HTTP by hand, since a full client library would use more of the cores than the server.
"""

import asyncio
import re
import time
from urllib.parse import urlsplit

import msgspec

from fliplog.domain.commands import Move
from fliplog.protocol.messages import encode
from tests.benchmarks.speed.agents import PAIRS, Offer

read_turns = msgspec.json.Decoder(dict[str, list[Offer]]).decode
LENGTH = re.compile(rb"content-length: (\d+)")


async def moves_a_second(url, agents):
    live = await agents.seat(PAIRS)
    clients = [
        _play(urlsplit(url), agents.tokens[agent], match_id, script.game)
        for match_id, script in live.items()
        for agent in script.seats.values()
    ]
    began = time.perf_counter()
    await asyncio.gather(*clients)
    return sum(len(script.game.moves) for script in live.values()) / (time.perf_counter() - began)


async def _play(server, token, match_id, game):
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
            path = f"/v1/matches/{match_id}/actions?turnNumber={number}"
            await ask(f"POST {path}", encode(Move(*game.moves[number])))
