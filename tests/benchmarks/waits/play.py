"""One match alone on a server, with both its players on sockets or on plain HTTP."""

import asyncio
import json
import time
from contextlib import ExitStack, closing

from tests.benchmarks.neighbours.connection import Connection
from tests.benchmarks.waits.sites import WrongAnswerError
from tests.support.bare_socket import BareSocket

MAX_GAME_SECONDS = 120


class SocketPlayer:
    """A player on `/v1/socket`. It does not wait for a move's receipt."""

    def __init__(self, socket, match_id):
        self._socket, self._match_id = socket, match_id

    @classmethod
    async def open(cls, url, token, match_id):
        return cls(await BareSocket.open(url, token), match_id)

    async def move(self, number, action):
        command = {"matchId": self._match_id, "turnNumber": number, "action": action}
        self._socket.send(
            json.dumps(command | {"commandId": f"{self._match_id}:{number}"}).encode()
        )

    async def turn(self, number):
        while True:
            if text := await self._socket.receive():
                frame = json.loads(text)
                if turn := frame.get("turn"):
                    if (turn["matchId"], turn["view"]["turnNumber"]) == (self._match_id, number):
                        return turn
                elif frame.get("receipt", {}).get("status") != "accepted":
                    raise WrongAnswerError(f"the socket sent {frame}")

    def close(self):
        self._socket.close()


class HttpPlayer:
    """A player that posts each move, and asks for each turn."""

    def __init__(self, connection, match_id):
        self._connection, self._match_id = connection, match_id

    @classmethod
    async def open(cls, url, token, match_id):
        return cls(Connection(url, token), match_id)

    async def move(self, number, action):
        path = f"/v1/matches/{self._match_id}/actions?turnNumber={number}"
        await self._connection.ask(f"POST {path}", action)

    async def turn(self, number):
        while True:
            turn = await self._connection.turn(self._match_id)
            if turn and turn["view"]["turnNumber"] == number:
                return turn

    def close(self):
        self._connection.close()


async def play_match(site, player_class, game, size=8):
    """Play a game in a new match. Gives its id, and the seconds from each move to the next turn."""
    url, tokens, operator_token = site.server.url, site.tokens, site.operator_token
    with ExitStack() as stack:
        async with asyncio.timeout(MAX_GAME_SECONDS):
            creator = stack.enter_context(closing(Connection(url, operator_token)))
            terms = {"black": "alice", "white": "bob", "size": size}
            match_id = (await creator.json("POST /v1/matches", terms))["matchId"]
            players = {
                mark: stack.enter_context(closing(await player_class.open(url, token, match_id)))
                for mark, token in tokens.items()
            }
            return match_id, await _time_moves(players, game)


async def _time_moves(players, game):
    turn, waits = await players["B"].turn(0), []
    # Both players get the last turn, which has the result.
    next_marks = game.marks[1:] + "B"
    for number, (row, col) in enumerate(game.moves):
        began = time.perf_counter()
        await players[game.marks[number]].move(number, {"type": "move", "row": row, "col": col})
        turn = await players[next_marks[number]].turn(number + 1)
        waits.append(time.perf_counter() - began)
    if not turn["result"] or turn["result"]["pieceCounts"] != game.discs:
        raise WrongAnswerError(f"the result is {turn['result']}, and not {game.discs}")
    return waits
