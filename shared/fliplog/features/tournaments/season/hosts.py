"""Whether the hosts that are running can take uploads."""

from sqlalchemy import Connection

from fliplog.store.queries import instances

NO_SANDBOX = "no-sandbox"
"""The service under which a host also announces itself, with the cause, if it has no sandbox."""


def any_running(connection: Connection, at: int) -> bool:
    return "" in instances.hosts(connection, at)


def with_sandbox(connection: Connection, at: int) -> list[str]:
    """The ids of the `host` services that can run uploads, in order."""
    unable = {each.instance_id for each in instances.alive(connection, NO_SANDBOX, at)}
    hosts = instances.alive(connection, "host", at)
    return [h.instance_id for h in hosts if not h.address and h.instance_id not in unable]


def why_no_sandbox(connection: Connection, at: int) -> str | None:
    """The cause, if hosts are running and none has a sandbox. While none runs, uploads wait."""
    unable = instances.alive(connection, NO_SANDBOX, at)
    return unable[0].address if unable and not with_sandbox(connection, at) else None
