"""An agent on HTTP that outlasts outages, and remembers what it was told had been accepted."""

import uuid
from collections import defaultdict
from contextlib import asynccontextmanager, suppress

import httpx

from tests.support.arena import move, until


class Player:
    def __init__(self, client, name):
        self.client, self.name = client, name
        self.acknowledged = defaultdict(list)
        self.failures = 0

    def use(self, token):
        self.client.headers["Authorization"] = f"Bearer {token}"

    async def ask(self, method, path, key=None, body=None, **params):
        """The first answer that is no failure of the server's."""

        async def answered():
            with suppress(httpx.TransportError):
                headers = {"Idempotency-Key": key} if key else {}
                response = await self.client.request(
                    method, f"/v1{path}", headers=headers, json=body, params=params
                )
                assert response.status_code != 500, response.text
                if response.status_code < 500:
                    return response
            self.failures += 1
            return None

        response = await until(answered)
        assert response.is_success, response.text
        return response

    async def begin(self, size=4):
        """A new match against a house bot."""
        seats = {"black": self.name, "white": "greedy", "size": size}
        return (await self.ask("POST", "/matches", uuid.uuid4().hex, seats)).json()["matchId"]

    async def turn(self, match):
        async def offered():
            return (await self.ask("GET", "/turns", match=match, wait=1)).json()["turns"]

        return (await until(offered))[0]

    async def move(self, match):
        """Answer the next turn. False if the match is over."""
        turn = await self.turn(match)
        if turn["result"]:
            return False
        view, key = turn["view"], uuid.uuid4().hex
        action, path = move(*view["validMoves"][0]), f"/matches/{match}/actions"
        await self.ask("POST", path, key, action, turnNumber=view["turnNumber"])
        self.acknowledged[match].append(key)
        return True

    async def finish(self, match):
        """Play to the end, and check that the log has each acknowledged move, once and in order."""
        while await self.move(match):
            pass
        events = await self.events(match)
        placed = [e for e in events if e["type"] == "DiscPlaced" and e["actor"] == self.name]
        assert [event["commandId"] for event in placed] == self.acknowledged[match]
        assert [event["type"] for event in events[-2:]] == ["DiscPlaced", "MatchEnded"]
        assert events[-1]["commandId"] == events[-2]["commandId"], "it did not end on the board"

    async def events(self, match):
        return (await self.ask("GET", f"/matches/{match}/events")).json()["events"]


@asynccontextmanager
async def playing(port, token):
    async with httpx.AsyncClient(
        base_url=f"http://127.0.0.1:{port}",
        headers={"Authorization": f"Bearer {token}"},
        timeout=20,
        trust_env=False,
    ) as client:
        yield Player(client, token.split(".")[1])
