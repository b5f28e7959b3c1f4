"""A response's head and body leave in one write, and a head never waits for a body."""

import asyncio
from unittest.mock import Mock, call

import pytest

from fliplog.runtime.http.connections import JoiningTransport


@pytest.fixture
def wire():
    return Mock(spec=["write", "close"], is_closing=lambda: False)


async def test_a_head_and_its_body_are_one_write(wire):
    transport = JoiningTransport(wire, asyncio.get_running_loop())
    for part in (b"head", b"body", b"more"):
        transport.write(part)
    await asyncio.sleep(0)
    assert wire.mock_calls == [call.write(b"headbody"), call.write(b"more")]


async def test_a_head_that_nothing_follows_goes_out_alone(wire):
    JoiningTransport(wire, asyncio.get_running_loop()).write(b"head")
    await asyncio.sleep(0)
    assert wire.mock_calls == [call.write(b"head")]


async def test_closing_sends_the_head_first(wire):
    transport = JoiningTransport(wire, asyncio.get_running_loop())
    transport.write(b"head")
    transport.close()
    await asyncio.sleep(0)
    assert wire.mock_calls == [call.write(b"head"), call.close()]
