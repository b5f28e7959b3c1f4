"""The arena's gateway, as an HTTP client sees it."""

import json
from contextlib import asynccontextmanager

import httpx


class Http:
    def __init__(self, client, tokens):
        self.client, self.tokens = client, tokens

    def headers(self, agent, key=None, **more):
        token = {"Authorization": f"Bearer {self.tokens[agent]}"} if agent else {}
        return token | ({"Idempotency-Key": key} if key else {}) | more

    async def get(self, path, agent=None, /, **params):
        return await self.client.get(path, headers=self.headers(agent), params=params)

    async def post(self, path, agent, body=None, key=None, **params):
        sent = {"content": body} if isinstance(body, bytes) else {"json": body}
        return await self.client.post(path, headers=self.headers(agent, key), params=params, **sent)

    async def act(self, agent, match, action, key=None, **params):
        return await self.post(f"/v1/matches/{match}/actions", agent, action, key, **params)

    async def turns(self, agent, **params):
        return (await self.get("/v1/turns", agent, **params)).json()["turns"]

    @asynccontextmanager
    async def stream(self, path, agent=None, **headers):
        """The response, and an iterator over the JSON of its server-sent events."""
        headers = self.headers(agent, Accept="text/event-stream", **headers)
        async with self.client.stream("GET", path, headers=headers) as response:
            lines = response.aiter_lines()
            yield response, (json.loads(x[5:]) async for x in lines if x.startswith("data:"))


@asynccontextmanager
async def over_http(url, tokens):
    async with httpx.AsyncClient(base_url=url, timeout=90, trust_env=False) as client:
        yield Http(client, tokens)


@asynccontextmanager
async def gateway(arena, *more_services):
    async with (
        arena.running("command", "gateway", *more_services) as url,
        over_http(url, arena.tokens) as http,
    ):
        yield http


def problem(response):
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]
