"""Hearing that a command is to end."""

import asyncio
import signal
from collections.abc import Callable, Iterable
from contextlib import suppress

ENDING = (signal.SIGINT, signal.SIGTERM)


def on_signals(then: Callable[[], object], numbers: Iterable[int] = ENDING) -> None:
    for number in numbers:
        # Windows's event loops take no handlers. There Ctrl-C stays a KeyboardInterrupt.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, then)
