"""A projection that uses none of Fliplog's code: each agent's wins, from the log's first event.

    pip install aiokafka httpx
    python projection.py http://127.0.0.1:8000 127.0.0.1:9092 fliplog.events

It reads the history over HTTP, then follows the Kafka feed, and prints each change as JSON.
"""

import asyncio
import json
import sys
from collections import Counter

import httpx
from aiokafka import AIOKafkaConsumer


class Wins:
    """The projection. It keeps each fact's place in the log, so that a restore can be undone."""

    def __init__(self):
        self.positions = Counter()
        self.facts = {}

    def take(self, partition, position, body):
        """Apply an event if it is its partition's next. A repeat is dropped."""
        if position != self.positions[partition] + 1:
            return
        self.positions[partition] = position
        event = json.loads(body)
        if event["type"] in ("MatchEnded", "MatchAnnulled"):
            self.facts[partition, position] = event["streamId"], event["data"].get("winner")

    def cut(self, cuts):
        """Forget what a restore took away: all past `cuts[partition]`, as LogRestored has it."""
        self.positions = Counter({p: min(at, cuts[p]) for p, at in self.positions.items()})
        self.facts = {(p, at): fact for (p, at), fact in self.facts.items() if at <= cuts[p]}

    def table(self):
        # An annulment follows its match's ending, and replaces the winner with None.
        winners = dict(self.facts.values())
        return Counter(winner for winner in winners.values() if winner)


class History:
    """The log over HTTP, which has every event and is always of the present epoch."""

    def __init__(self, http):
        self.http, self.cursor, self.epoch = http, "", None

    async def catch_up(self, wins):
        while True:
            response = await self._next_page()
            page = response.json()
            if "cuts" in page:
                wins.cut(page["cuts"])
            for event in page.get("events", []):
                wins.take(event["partition"], event["position"], event["body"])
            self.cursor, self.epoch = page["next"], response.headers["fliplog-epoch"]
            if page.get("events") == []:
                return

    async def _next_page(self):
        query = {"after": self.cursor, "limit": 1000}
        while True:
            try:
                response = await self.http.get("/v1/events", params=query)
                if response.status_code == 410:  # The cursor is past a restore's cuts.
                    return response
                if response.status_code != 429 and not response.is_server_error:
                    return response.raise_for_status()
            except httpx.TransportError as error:
                print(f"Waiting for the gateway: {error!r}", file=sys.stderr)
            await asyncio.sleep(1)


async def follow(url, kafka, topic):
    """Yield the table of wins: once the history is read, and then after each message."""
    wins = Wins()
    async with (
        httpx.AsyncClient(base_url=url) as http,
        AIOKafkaConsumer(topic, bootstrap_servers=kafka) as feed,
    ):
        # Fix our place on the feed first: what it has before that, the history has too.
        for each in feed.assignment():
            await feed.position(each)
        history = History(http)
        await history.catch_up(wins)
        yield wins.table()
        async for message in feed:
            headers = {name: value.decode() for name, value in message.headers}
            partition, position = int(headers["partition"]), int(headers["position"])
            if headers["epoch"] != history.epoch or position > wins.positions[partition] + 1:
                await history.catch_up(wins)  # A restore, or a gap.
            if headers["epoch"] == history.epoch:
                wins.take(partition, position, message.value)
            yield wins.table()


async def main(url, kafka, topic="fliplog.events"):
    shown = None
    async for table in follow(url, kafka, topic):
        if table != shown:
            print(json.dumps(shown := table, sort_keys=True), flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
