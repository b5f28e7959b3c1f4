"""`fliplog serve` and `fliplog run`: starting the services."""

from typing import Annotated, Literal

import typer

from fliplog import bootstrap
from fliplog.errors import UsageError
from fliplog.runtime import logs
from fliplog.runtime.process import run_loop
from fliplog.runtime.settings import load_settings

ServiceName = Literal["command", "projector", "bot", "gateway", "arena", "host"]
GATEWAY_PORT = 8000

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The gateway's port; 0 picks one.")]
OptionalPort = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=65535,
        help=f"For /healthz, /readyz and /metrics. Only the gateway has a default: {GATEWAY_PORT}.",
    ),
]


def serve(port: Port = GATEWAY_PORT, host: Host = "127.0.0.1") -> None:
    """Run every service in one process."""
    _start(None, host, port)


def run(service: ServiceName, port: OptionalPort = None, host: Host = "127.0.0.1") -> None:
    """Run one service. Any number of each may run, and all but `host` need Kafka."""
    _start(service, host, GATEWAY_PORT if port is None and service == "gateway" else port)


def _start(only: ServiceName | None, host: str, port: int | None) -> None:
    settings = load_settings()
    if only and only != "host" and not settings.kafka:
        raise UsageError(
            "Separate services meet through Kafka: set FLIPLOG_KAFKA, or run: fliplog serve"
        )
    logs.configure(settings.log_level)
    run_loop(bootstrap.serve(settings, [only] if only else bootstrap.SERVICES, host, port))
