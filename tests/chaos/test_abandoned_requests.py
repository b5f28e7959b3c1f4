import asyncio

import pytest
from aiokafka.errors import NotCoordinatorForGroupError

from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue


@pytest.mark.parametrize(
    ("kind", "logged"),
    [(NotCoordinatorForGroupError, False), (ConnectionResetError, False), (KeyError, True)],
)
async def test_an_abandoned_request_is_logged_only_if_it_met_a_bug(caplog, kind, logged):
    KafkaQueue(Broker("never connected"))

    asyncio.get_running_loop().create_future().set_exception(kind())

    assert ("never retrieved" in caplog.text) == logged
