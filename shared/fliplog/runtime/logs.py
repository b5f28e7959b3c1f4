"""Logging to stderr: a JSON object a line, or coloured text on a terminal."""

import logging
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import structlog
from structlog.typing import EventDict, FilteringBoundLogger, Processor

from fliplog.protocol.signatures import without_tokens

log: FilteringBoundLogger = structlog.get_logger()


class _Writer:
    """Writes to stderr, or drops the line: a full disk must not end the service."""

    def msg(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(line + "\n")
            sys.stderr.flush()

    debug = info = warning = error = critical = exception = msg


class RateLimitedLog:
    """Logs an event that others can provoke, at most `per_second` times a second.

    The next line to be written says how many were `omitted`.
    """

    def __init__(
        self, event: str, per_second: int = 20, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._event, self._per_second, self._clock = event, per_second, clock
        self._second = self._written = self._omitted = 0

    def info(self, **fields: object) -> None:
        if (second := int(self._clock())) != self._second:
            self._second, self._written = second, 0
        if self._written == self._per_second:
            self._omitted += 1
            return
        log.info(self._event, **fields, **({"omitted": self._omitted} if self._omitted else {}))
        self._written, self._omitted = self._written + 1, 0


def configure(level: str) -> None:
    threshold = logging.getLevelNamesMapping()[level.upper()]
    steps: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="timestamp"),
        structlog.processors.format_exc_info,
        _withhold_tokens,
        structlog.dev.ConsoleRenderer()
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer(),
    ]
    structlog.configure(
        processors=steps,
        wrapper_class=structlog.make_filtering_bound_logger(threshold),
        logger_factory=lambda *_: _Writer(),
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(structlog.stdlib.ProcessorFormatter(processors=[_plain, *steps]))
    logging.basicConfig(level=max(threshold, logging.WARNING), handlers=[libraries], force=True)
    # These two report each retry of an outage that we report once. Below WARNING, aiokafka
    # would log the requests that it sends, and so the SASL password.
    floor = logging.WARNING if level == "debug" else logging.CRITICAL + 1
    for chatty in ("aiokafka", "sqlalchemy.pool"):
        logging.getLogger(chatty).setLevel(floor)


def _plain(_logger: object, _method: str, entry: EventDict) -> EventDict:
    return {key: value for key, value in entry.items() if not key.startswith("_")}


def _withhold_tokens(_logger: object, _method: str, entry: EventDict) -> EventDict:
    return {
        key: without_tokens(value) if isinstance(value, str) else value
        for key, value in entry.items()
    }
