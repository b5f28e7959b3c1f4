import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from fliplog.domain.commands import RevokeAgent, RotateKey
from fliplog.gateway.http import limits
from fliplog.gateway.live.connection import AgentConnection
from fliplog.queue.contract import Message
from tests.support.arena import RESIGN, move, until
from tests.support.gateway_parts import FaultyQueue, tuned_gateway
from tests.support.over_http import gateway, problem


class Socket:
    def __init__(self, connection):
        self.connection, self._frames = connection, []

    async def send(self, command_id, match, action, **more):
        command = {"commandId": command_id, "matchId": match, "action": action, **more}
        await self.connection.send(json.dumps(command))

    async def next(self, kind):
        async with asyncio.timeout(30):
            while not (found := [frame for frame in self._frames if kind in frame]):
                self._frames.append(json.loads(await self.connection.recv()))
        self._frames.remove(found[0])
        return found[0][kind]

    async def closed(self):
        with pytest.raises(ConnectionClosed) as raised:
            await self.next("nothing")
        return raised.value.rcvd.code, raised.value.rcvd.reason


@asynccontextmanager
async def socket(http, agent, **headers):
    url = str(http.client.base_url.copy_with(scheme="ws", path="/v1/socket"))
    async with connect(url, additional_headers=http.headers(agent, **headers), proxy=None) as each:
        yield Socket(each)


async def refusal(http, agent, **headers):
    with pytest.raises(InvalidStatus) as raised:
        async with socket(http, agent, **headers):
            pass
    return raised.value.response.status_code, json.loads(raised.value.response.body)["code"]


async def test_a_socket_carries_turns_pipelined_commands_notes_and_seeks(arena):
    match = await arena.match()
    async with gateway(arena, "projector") as http:
        await until(lambda: http.turns("alice"))
        async with socket(http, "alice") as alice, socket(http, "bob") as bob:
            assert "sec-websocket-extensions" not in alice.connection.response.headers
            heard, [polled] = await alice.next("turn"), await http.turns("alice")
            assert heard | {"leftMs": None} == polled | {"leftMs": None}
            noted = move(2, 3) | {"note": "x" * 600_000}
            await alice.send("a", match, move(0, 0), agentId="alice")
            await alice.send("b", match, noted, turnNumber=0)
            await alice.send("b", match, move(2, 3), turnNumber=0)
            await alice.send("b", match, RESIGN)
            await alice.send("c", match, {"type": "dance"})
            await alice.send("d", None, {"type": "seek"})
            receipts = [await alice.next("receipt") for _ in range(6)]
            assert sorted((each["commandId"], each["code"] or "") for each in receipts) == [
                ("a", "no_flips"),
                ("b", ""),
                ("b", ""),
                ("b", "command_id_reused"),
                ("c", "malformed"),
                ("d", ""),
            ]
            assert (
                await http.act("alice", match, move(2, 3), "b", turnNumber=0)
            ).json() in receipts
            assert (await bob.next("turn"))["view"]["turnNumber"] == 1
            assert await until(lambda: arena.sql("SELECT turn_number FROM notes")) == [(0,)]


async def test_a_bad_frame_gets_a_problem_and_the_socket_stays_open(arena):
    match = await arena.match()
    frames = {
        "": ("malformed", None),
        "[1]": ("malformed", None),
        "{": ("malformed", None),
        b"\xff": ("malformed", None),
        "[" * 9000: ("malformed", None),
        '{"commandId": 7}': ("malformed", None),
        '{"commandId": "a", "agentId": "bob"}': ("forbidden", "a"),
        json.dumps({"commandId": "b", "action": "x" * 17_000}): ("too_large", "b"),
    }
    async with gateway(arena) as http, socket(http, "alice") as alice:
        for frame, expected in frames.items():
            await alice.connection.send(frame)
            found = await alice.next("problem")
            assert (found["code"], found.get("commandId")) == expected
        await alice.send("a", match, RESIGN)
        assert (await alice.next("receipt"))["status"] == "accepted"


async def test_only_a_current_token_in_the_header_opens_a_socket_and_keeps_it_open(arena):
    async with gateway(arena) as http:
        cookie = f"fliplog_session={arena.tokens['alice']}"
        assert await refusal(http, None, Cookie=cookie) == (401, "unauthenticated")
        assert problem(await http.get("/v1/socket", "alice")) == (426, "upgrade_required")
        async with socket(http, "alice") as alice, socket(http, "bob") as bob:
            await arena.order(RevokeAgent("alice"))
            await arena.order(RotateKey("bob"))
            assert await alice.closed() == await bob.closed() == (1008, "unauthenticated")


async def test_a_bot_with_an_old_token_leaves_a_trace_though_it_never_sends_a_move(arena):
    for name in ("alice", "bob"):
        await arena.order(RotateKey(name))
    async with gateway(arena) as http:
        assert problem(await http.get("/v1/turns")) == await refusal(http, None)
        assert problem(await http.get("/v1/turns", "alice")) == await refusal(http, "bob")
        await until(lambda: arena.sql("SELECT count(*) FROM refusals HAVING count(*) = 2"))
        for name in ("alice", "bob"):
            arena.tokens[name] = await arena.database.token(name)
            [kept] = (await http.get("/v1/me/refusals", name)).json()["refusals"]
            assert (kept["code"], kept["claimedAgentId"]) == ("unauthenticated", name)


@pytest.mark.slow
async def test_a_socket_counts_as_a_stream_and_each_frame_as_a_request(arena):
    arena.database.settings.rate_limit, arena.database.settings.max_open_streams = 5, 1
    async with gateway(arena) as http, socket(http, "alice") as alice:
        assert await refusal(http, "alice") == (429, "too_many_streams")
        for number in range(100):
            await alice.send(f"c{number}", "none", RESIGN)
        found = await alice.next("problem")
        assert found["code"] == "rate_limited" and found["commandId"].startswith("c")


async def test_commands_in_flight_are_bounded_and_never_left_unanswered(arena):
    queue = FaultyQueue(arena, losing=["receipts"])
    async with (
        tuned_gateway(arena, queue=queue, max_in_flight_per_agent=1, receipt_seconds=0.3) as http,
        socket(http, "alice") as alice,
    ):
        await alice.send("a", "none", RESIGN)
        await alice.send("b", "none", RESIGN)
        found = [await alice.next("problem") for _ in range(2)]
        assert {each["commandId"]: each["code"] for each in found} == {
            "a": "outcome_unknown",
            "b": "overloaded",
        }


async def test_a_stopping_gateway_first_finds_a_missed_receipt(arena):
    match, queue = await arena.match(), FaultyQueue(arena, losing=["receipts"])
    async with tuned_gateway(arena, queue=queue) as http, socket(http, "alice") as alice:
        await alice.send("a", match, RESIGN)
        await until(lambda: queue.lost)
        http.context.life.drain()
        assert (await alice.next("receipt"))["result"]["winner"] == "bob"
        assert await alice.closed() == (1012, "")


async def test_a_gap_in_the_subscription_loses_no_turn_or_ending(arena):
    ending, queue = await arena.match(), FaultyQueue(arena, losing=["turns"])
    async with tuned_gateway(arena, projector=True, queue=queue) as http:
        await until(lambda: http.turns("alice"))
        async with socket(http, "alice") as alice:
            assert (await alice.next("turn"))["matchId"] == ending
            await http.act("bob", ending, RESIGN)
            begun = await arena.match()
            await until(lambda: http.turns("alice"))
            queue.break_subscription("turns")
            turns = [await alice.next("turn") for _ in range(2)]
            assert {each["matchId"]: bool(each["result"]) for each in turns} == {
                begun: False,
                ending: True,
            }


async def test_a_flood_of_refused_frames_closes_its_socket_and_no_other(arena):
    match = await arena.match()
    async with gateway(arena) as http, socket(http, "alice") as alice, socket(http, "bob") as bob:
        flood = Frame(Opcode.TEXT, b"{").serialize(mask=True) * 50_000
        alice.connection.transport.write(flood)
        assert await alice.closed() == (1013, "rate_limited")
        await bob.send("a", match, RESIGN)
        assert (await bob.next("receipt"))["status"] == "accepted"


async def test_an_unfinished_frame_counts_toward_the_agents_buffers(arena):
    arena.database.settings.max_buffer_mb = 1
    async with gateway(arena) as http, socket(http, "alice") as alice:
        frame = Frame(Opcode.TEXT, b" " * 600_000).serialize(mask=True)
        alice.connection.transport.write(frame[:500_000])
        await asyncio.wait_for(alice.connection.wait_closed(), 10)
        assert alice.connection.close_code == 1006


async def test_a_turn_with_a_wrong_signature_is_not_passed_on():
    alice = AgentConnection("alice", "token", limits.Limits(1, 1, 8, 2**20))
    alice.put(Message("m", b'{"matchId": "m"}', {"agent": "alice", "signature": "v1=0"}))
    assert alice.next_frame() is None
