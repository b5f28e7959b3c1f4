"""The process's log. Most commands write no line, so structlog is loaded for the first one."""

import logging
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from structlog.typing import FilteringBoundLogger


class _LazyLogger:
    """Stands for structlog's logger, and for its formatter of the lines that libraries log."""

    threshold: int | None = None
    formatter = logging.Formatter()

    def __getattr__(self, method: str) -> Any:
        return getattr(self.load(), method)

    def format(self, record: logging.LogRecord) -> str:
        self.load()
        return self.formatter.format(record)

    def load(self) -> Any:
        """Set structlog up, if a threshold waits for that, and return its logger."""
        import structlog

        from fliplog.runtime.log_lines import set_up

        if (threshold := self.threshold) is not None:
            self.formatter, self.threshold = set_up(threshold), None
        return structlog.get_logger()


_lazy = _LazyLogger()
log = cast("FilteringBoundLogger", _lazy)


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
    _lazy.threshold = threshold = logging.getLevelNamesMapping()[level.upper()]
    if "structlog" in sys.modules:  # Then there is nothing to gain by waiting.
        _lazy.load()
    libraries = logging.StreamHandler()
    libraries.setFormatter(cast(logging.Formatter, _lazy))
    logging.basicConfig(level=max(threshold, logging.WARNING), handlers=[libraries], force=True)
    # These two report each retry of an outage that we report once. Below WARNING, aiokafka
    # would log the requests that it sends, and so the SASL password.
    floor = logging.WARNING if level == "debug" else logging.CRITICAL + 1
    for chatty in ("aiokafka", "sqlalchemy.pool"):
        logging.getLogger(chatty).setLevel(floor)
