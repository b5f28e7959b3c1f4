"""The queue that the settings ask for."""

from fliplog.queue.contract import Queue
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.settings import Settings


def make_queue(settings: Settings, partitions: int | None) -> Queue:
    """Connects to nothing until it is used. Given `partitions`, it makes missing topics."""
    if not settings.kafka:
        return MemoryQueue(partitions or 1)
    from fliplog.queue.kafka import KafkaQueue
    from fliplog.queue.kafka_connection import Broker

    return KafkaQueue(Broker.from_settings(settings), partitions)
