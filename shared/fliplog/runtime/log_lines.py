"""How log lines are written to stderr: a JSON object a line, or coloured text on a terminal."""

import logging
import sys
from contextlib import suppress

import structlog
from structlog.typing import EventDict, Processor

from fliplog.protocol.signatures import without_tokens


class _Writer:
    """Writes to stderr, or drops the line: a full disk must not end the service."""

    def msg(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(line + "\n")
            sys.stderr.flush()

    debug = info = warning = error = critical = exception = msg


def set_up(threshold: int) -> logging.Formatter:
    """Configure structlog, and return a formatter that gives libraries' lines the same form."""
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
    return structlog.stdlib.ProcessorFormatter(processors=[_plain, *steps])


def _plain(_logger: object, _method: str, entry: EventDict) -> EventDict:
    return {key: value for key, value in entry.items() if not key.startswith("_")}


def _withhold_tokens(_logger: object, _method: str, entry: EventDict) -> EventDict:
    return {
        key: without_tokens(value) if isinstance(value, str) else value
        for key, value in entry.items()
    }
