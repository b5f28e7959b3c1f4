"""Notes on a real broker, with every service in the test's own process."""

import json
import re
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import TopicAuthorizationFailedError

from fliplog.client.kafka import KafkaSession
from fliplog.features.notes.reading import OPERATOR, read_notes
from fliplog.protocol.notes import FaultReport, Note
from fliplog.protocol.signatures import sign
from fliplog.queue.contract import Topic
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.layout import check_topics
from fliplog.queue.kafka.subscription import KafkaSubscription
from tests.support.arena import RESIGN, move, on_postgres, until
from tests.support.cluster import KafkaArena
from tests.support.over_http import over_http
from tests.support.probing import ask

pytestmark = pytest.mark.slow

PRIVATE = "my-private-plan"


def sealed(token, note):
    """A note as the recipe in the manual seals it."""
    page = (Path(__file__).parents[3] / "docs/reference/notes.md").read_text()
    recipe = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], recipe)
    return recipe["sealed"](token, note)


@asynccontextmanager
async def on_kafka(arena, kafka, prefix):
    arena.database.settings.kafka, arena.database.settings.topic_prefix = kafka.bootstrap, prefix
    async with (
        arena.running("command", "gateway", "projector") as url,
        AIOKafkaProducer(bootstrap_servers=kafka.bootstrap) as producer,
    ):
        agents = KafkaArena(SimpleNamespace(kafka=kafka, prefix=prefix), arena.database, producer)
        agents.tokens = arena.tokens
        yield agents, url


@on_postgres
async def test_notes_sealed_by_the_manuals_recipe_are_readable_on_no_topic(
    arena, kafka, topic_prefix
):
    match, long = await arena.match(), PRIVATE.ljust(200_000)

    async def post_note(signer, note_id, **body):
        sender = {"agentId": "alice", "matchId": match, "noteId": note_id, "turnNumber": 0}
        value = json.dumps(sender | sealed(arena.tokens[signer], body)).encode()
        await agents.post(match, value, sign(arena.tokens[signer], "note", value), "notes")

    async def stored(count):
        shown = await read_notes(arena.store, match, OPERATOR)
        return len(shown) >= count and shown

    async def refused():
        rows = await arena.sql("SELECT reason FROM refusals")
        return {row[0] for row in rows} == {
            "note_unauthenticated",
            "note_malformed",
            "no_signature",
        }

    async with on_kafka(arena, kafka, topic_prefix) as (agents, url):
        token, odd = arena.tokens["alice"], {"text": PRIVATE, "numbers": {"eval": float("nan")}}
        tried = move(0, 0) | {"note": sealed(token, odd)}
        value = json.dumps(
            {"action": tried, "commandId": "t", "agentId": "alice", "matchId": match}
        )
        await agents.post_signed("alice", match, value.encode())
        await agents.post(match, value.encode(), None)
        for note in (long, "a retry"):
            noted = move(2, 3) | {"note": sealed(token, note)}
            played = agents.command("alice", match, noted, 0, "once")
            await agents.post(match, *played)
        await until(lambda: stored(2))
        await post_note("bob", "forged", text=PRIVATE)
        await agents.post(match, b"[", None, "notes")
        for _ in range(2):
            await post_note("alice", "n", text=PRIVATE, fault={"kind": "crashed"})
        await until(lambda: stored(3))
        async with over_http(url, arena.tokens) as http:
            await http.act("bob", match, RESIGN | {"note": "by-the-gateway"})
        shown = await until(lambda: stored(4))
        assert [note.text for note in shown] == [PRIVATE, long, PRIVATE, "by-the-gateway"]
        await until(refused)
        await agents.settled()
        codes = [receipt["code"] for receipt in await agents.receipts("alice")]
        assert codes == ["no_flips", None, None]
        assert "by-the-gateway" not in str([each.value for each in await agents.read("commands")])
        for topic in get_args(Topic):
            assert PRIVATE not in await everything_on(kafka, agents.topic(topic))
    for table in ("events", "receipts", "refusals"):
        assert PRIVATE not in str(await arena.sql(f"SELECT * FROM {table}"))


async def test_our_client_puts_no_note_or_fault_on_a_topic_in_the_clear(arena, kafka, topic_prefix):
    match = await arena.match()

    async def all_stored():
        shown = await read_notes(arena.store, match, OPERATOR)
        return len(shown) == 2 and shown

    async with (
        on_kafka(arena, kafka, topic_prefix) as (agents, _),
        KafkaSession(Broker(kafka.bootstrap, topic_prefix), arena.tokens["alice"]) as alice,
    ):
        await alice.begin()
        alice.note(match, 0, Note(PRIVATE), FaultReport("unreadable", said=PRIVATE))
        await alice.act(match, move(2, 3) | {"note": PRIVATE}, 0)
        shown = await until(all_stored)
        assert [note.text for note in shown] == [PRIVATE] * 2
        assert [note.fault.said for note in shown if note.fault] == [PRIVATE]
        for topic in ("commands", "notes"):
            published = await everything_on(kafka, agents.topic(topic))
            assert match in published and PRIVATE not in published


async def test_a_note_in_the_clear_is_refused_and_its_move_stands(arena, kafka, topic_prefix):
    match, token = await arena.match(), arena.tokens["alice"]
    unopened = [PRIVATE, {"sealed": "é"}, {"sealed": ""}, sealed(arena.tokens["bob"], PRIVATE)]
    sender = {"agentId": "alice", "matchId": match, "noteId": "n", "turnNumber": 0}
    value = json.dumps(sender | {"text": PRIVATE}).encode()

    async def all_refused():
        rows = await arena.sql("SELECT 1 FROM refusals WHERE reason = 'note_unsealed'")
        return len(rows) == len(unopened) + 1

    async with on_kafka(arena, kafka, topic_prefix) as (agents, _):
        await agents.post(match, value, sign(token, "note", value), "notes")
        for note in unopened:
            await agents.post(match, *agents.command("alice", match, move(2, 3) | {"note": note}))
        await until(all_refused)
    assert (await arena.state(match)).turn_number == 1
    assert await read_notes(arena.store, match, OPERATOR) == []
    assert PRIVATE not in str(await arena.sql("SELECT * FROM refusals"))


async def everything_on(kafka, topic):
    records = []
    options = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": 50}
    async with AIOKafkaConsumer(topic, bootstrap_servers=kafka.bootstrap, **options) as consumer:
        ends = await consumer.end_offsets(list(consumer.assignment()))
        while [part for part, end in ends.items() if await consumer.position(part) < end]:
            records += (await consumer.getmany(timeout_ms=100)).values()
    return str(records)


async def test_play_goes_on_where_the_notes_topic_is_denied(
    arena, kafka, topic_prefix, monkeypatch
):
    create, positions = AIOKafkaAdminClient.create_topics, KafkaSubscription._positions
    name = f"{topic_prefix}.notes"

    async def create_all_but_notes(admin, topics):
        allowed = [topic for topic in topics if topic.name != name]
        errors = list((await create(admin, allowed)).topic_errors) if allowed else []
        return SimpleNamespace(topic_errors=[*errors, (name, TopicAuthorizationFailedError.errno)])

    async def read_all_but_notes(subscription):
        if subscription._topic == name:
            raise TopicAuthorizationFailedError(name)
        return await positions(subscription)

    monkeypatch.setattr(AIOKafkaAdminClient, "create_topics", create_all_but_notes)
    monkeypatch.setattr(KafkaSubscription, "_positions", read_all_but_notes)
    match = await arena.match()
    [fault] = await check_topics(Broker(kafka.bootstrap, topic_prefix), 8, mend=True)
    assert (fault.message.startswith(f"{name}: missing"), fault.stops_clocks) == (True, False)
    async with on_kafka(arena, kafka, topic_prefix) as (agents, url):
        noted = RESIGN | {"note": sealed(arena.tokens["alice"], "inline")}
        await agents.post(match, *agents.command("alice", match, noted))
        assert (await until(lambda: read_notes(arena.store, match, OPERATOR)))[0].text == "inline"

        async def warned():
            answer = await ask(url, "/readyz")
            return answer.status_code == 200 and "notes" in answer.json()["troubles"]

        await until(warned)
