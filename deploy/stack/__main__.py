"""`make stack`: Postgres, Kafka and every service, until Ctrl-C."""

import argparse
import fcntl
import os
import shlex
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from deploy.stack.kafka import Kafka
from deploy.stack.postgres import Postgres
from deploy.stack.process import Process, free_port
from deploy.stack.programs import StackError, run, tail
from deploy.stack.services import FLIPLOG, Service

SERVICES = ("command", "projector", "bot", "gateway", "arena", "host")

# Taken when free, so that exported settings stay good from one run to the next.
POSTGRES_PORT = 15432
KAFKA_PORT = 19092
GATEWAY_PORT = 8000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m deploy.stack", description=__doc__)
    parser.add_argument("directory", nargs="?", type=Path, default=".stack", help="data and logs")
    parser.add_argument("--any-ports", action="store_true", help="leave the usual ports free")
    parser.add_argument("--servers-only", action="store_true", help="start no Fliplog service")
    options = parser.parse_args()
    names = () if options.servers_only else SERVICES
    directory = options.directory.absolute()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        with ExitStack() as cleanup:
            _claim(directory, cleanup)
            _watch(_start(directory, names, cleanup, any_ports=options.any_ports))
    except KeyboardInterrupt:
        _say(f"Stopped. The data stays in {directory}.")
    except (StackError, OSError) as error:
        sys.exit(f"error: {error}")


def _claim(directory: Path, cleanup: ExitStack) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    lock = cleanup.enter_context((directory / "lock").open("w"))
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise StackError(f"a stack is already running in {directory}") from None


def _start(
    directory: Path, names: Sequence[str], cleanup: ExitStack, *, any_ports: bool
) -> list[Process]:
    """Start everything and print its settings. `cleanup` stops services before servers."""
    _say("Starting Postgres and Kafka (the first run fetches Kafka with Maven)...")
    postgres = Postgres(directory / "postgres", None if any_ports else free_port(POSTGRES_PORT))
    kafka = Kafka(directory / "kafka", None if any_ports else free_port(KAFKA_PORT))
    _start_together([postgres, kafka], cleanup)

    port = free_port() if any_ports else free_port(GATEWAY_PORT)
    settings = {
        "FLIPLOG_URL": f"http://127.0.0.1:{port}",
        "FLIPLOG_HOME": str(directory / "home"),
        "FLIPLOG_DATABASE_URL": postgres.create_database("fliplog"),
        "FLIPLOG_KAFKA": kafka.bootstrap,
    }
    (directory / "home").mkdir(mode=0o700, exist_ok=True)
    run(*FLIPLOG, "db", "upgrade", env={**os.environ, **settings}, cwd=directory)
    if names and not (directory / "home" / "checkpoint.key").exists():
        # A gateway on Kafka invents no key to sign with.
        with suppress(StackError):
            run(*FLIPLOG, "audit", "checkpoint", env={**os.environ, **settings}, cwd=directory)

    _say(f"Starting the services: {', '.join(names) or 'none'}...")
    ports = {"gateway": str(port)}
    services = [
        Service(["run", name, "--port", ports.get(name, "0")], settings, directory / f"{name}.log")
        for name in names
    ]
    _start_together(services, cleanup)
    for name, service in zip(names, services, strict=True):
        _say(f"  {name:<10} {service.url}/metrics")

    _say(f"Ready, with logs in {directory}. Ctrl-C stops everything. In another terminal:\n")
    for name, value in settings.items():
        print(f"export {name}={shlex.quote(value)}", flush=True)
    return [postgres, kafka, *services]


def _start_together(processes: Sequence[Process], cleanup: ExitStack) -> None:
    for process in processes:
        cleanup.callback(process.stop)
        process.start(wait=False)
    for process in processes:
        process.wait_ready()


def _watch(processes: list[Process]) -> None:
    """Block while all are running: half a stack would only look like a stalled match."""
    while True:
        for process in processes:
            if not process.running:
                raise StackError(
                    f"{process.name} ended with status {process.returncode}. "
                    f"From {process.log_path}:\n{tail(process.log())}"
                )
        time.sleep(0.5)


def _interrupt(*_: object) -> None:
    # A second signal, such as the one that make passes on, must not cut the shutdown short.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    _say("\nStopping...")
    raise KeyboardInterrupt


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
