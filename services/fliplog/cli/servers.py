"""`serve`, `run` and `db`."""

from enum import StrEnum
from typing import Annotated

import typer

from fliplog.cli.terminal import note
from fliplog.runtime.errors import UsageError

db = typer.Typer(help="Look after the database.", no_args_is_help=True)


class ServiceName(StrEnum):
    command = "command"
    projector = "projector"
    bot = "bot"
    gateway = "gateway"
    arena = "arena"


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
    """Run one service, on Kafka. Any number of each may run."""
    _start(service, host, GATEWAY_PORT if port is None and service == "gateway" else port)


@db.command()
def upgrade(
    partitions: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="For a new database: 8 by default, and fixed for good."),
    ] = None,
) -> None:
    """Make or upgrade the schema, and make the Kafka topics."""
    from fliplog.cli.database import run_loop
    from fliplog.ledger import founding
    from fliplog.runtime import logs
    from fliplog.runtime.settings import load_settings
    from fliplog.store.contract import connect
    from fliplog.store.tables import REVISION

    settings = load_settings()
    logs.configure(settings.log_level)

    async def upgraded() -> None:
        store = connect(settings.database())
        try:
            log = await founding.upgrade(store, lambda: settings.server_secret(True), partitions)
        finally:
            await store.close()
        note(f"The database has schema {REVISION} and {log.partitions} partitions.")
        if settings.kafka:
            from fliplog.queue.kafka_connection import Broker
            from fliplog.queue.kafka_topics import ensure_topics

            await ensure_topics(Broker.from_settings(settings), log.partitions)
            note(f"Kafka has the topics {settings.topic_prefix}.*")

    run_loop(upgraded())


def _start(only: str | None, host: str, port: int | None) -> None:
    from fliplog.cli import wiring
    from fliplog.cli.database import run_loop
    from fliplog.runtime import logs
    from fliplog.runtime.settings import load_settings

    settings = load_settings()
    if only and not settings.kafka:
        raise UsageError(
            "Separate services meet through Kafka: set FLIPLOG_KAFKA, or run: fliplog serve"
        )
    logs.configure(settings.log_level)
    run_loop(wiring.serve(settings, [str(only)] if only else wiring.SERVICES, host, port))
