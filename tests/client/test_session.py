import asyncio
from contextlib import aclosing

import pytest

from deploy.stack.process import free_port
from fliplog.client import ClientError, run_async
from fliplog.client.session import MAX_POLL_SECONDS, Session
from tests.client.proxy import proxy_to
from tests.support.arena import move, until


async def test_a_move_whose_answer_is_lost_is_sent_again_and_applied_once(server):
    (black, access), (white, _) = server.agent(), server.agent()
    match_id = server.match(black, white, size=8)
    async with proxy_to(server.port) as proxy, Session(proxy.url, access["token"]) as session:
        proxy.losing = 2
        receipt = await session.act(match_id, move(2, 3), 0)
        assert (receipt.status, receipt.turn_number) == ("accepted", 1)
        assert len(proxy.actions) == 3 and len(set(proxy.actions)) == 1
        assert (await session.view(match_id)).turn_number == 1
        assert (await session.act(match_id, move(2, 3), 0)).code == "stale_turn"


async def test_a_long_wait_is_made_of_polls_that_a_proxy_lets_through(server):
    assert MAX_POLL_SECONDS < 30
    (_, access), (absent, _) = server.agent(), server.agent()
    async with (
        proxy_to(server.port) as proxy,
        Session(proxy.url, access["token"], max_poll_seconds=0.125) as session,
    ):
        seek = await session.seek(absent)
        assert await session.turns(0.3125) == []
        assert (await session.wait_for_seek(seek.seek_id, 0.3125)).status == "open"
    assert proxy.waits == [0.125, 0.125, 0.0625] * 2


@pytest.mark.parametrize("use_socket", [True, False])
async def test_a_silent_connection_is_replaced_and_the_ending_that_it_hid_is_told(
    server, use_socket
):
    (black, ours), (white, theirs) = server.agent(), server.agent()
    match_id = server.match(black, white)
    async with (
        proxy_to(server.port) as proxy,
        Session(proxy.url, ours["token"], silence=1, use_socket=use_socket) as session,
        Session(**theirs) as opponent,
        aclosing(session.stream_turns()) as turns,
    ):
        assert (await anext(turns)).match_id == match_id
        ending, streams = asyncio.ensure_future(anext(turns)), proxy.streams
        proxy.go_silent()
        await opponent.act(match_id, {"type": "resign"}, None)
        proxy.reopen()
        assert (await ending).result.winner == black
        assert proxy.streams > streams


async def test_a_seek_that_is_closed_is_renewed_and_is_withdrawn_at_the_end(server):
    name, access = server.agent()
    playing = asyncio.create_task(run_async(print, seek=True, size=22, **access))
    [first] = await until(lambda: server.seeks(name))
    async with Session(**access) as session:
        await session.cancel_seek(first["seekId"])
    await until(lambda: [seek for seek in server.seeks(name) if seek != first])
    playing.cancel()
    await asyncio.wait([playing])
    assert server.seeks(name) == []


async def test_a_refused_token_is_an_error_at_once(server):
    async with Session(server.url, f"flp.root.{'0' * 40}", patience=None) as session:
        with pytest.raises(ClientError, match="refused the token"):
            await session.turns()


async def test_patience_ends_with_an_error_that_names_the_server():
    url = f"http://127.0.0.1:{free_port()}"
    async with Session(url, f"flp.root.{'0' * 40}", patience=0.1) as session:
        with pytest.raises(ClientError, match=f"Cannot reach {url}"):
            await session.turns()
