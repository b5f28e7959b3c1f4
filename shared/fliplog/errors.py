"""The exceptions for expected failures: wrong usage, and outages."""


class UsageError(Exception):
    """A failure that a person must mend. The message says how, and no traceback is shown."""


class ReadOnlyError(UsageError):
    """An attempt to change a mirror."""

    def __init__(self) -> None:
        super().__init__(
            "This is a mirror: a read-only copy of another arena's log. "
            "Play, sign in and make changes at the arena itself."
        )


class UnavailableError(Exception):
    """An outage of the database or the broker. Trying again later is safe."""


class NewerEventError(UnavailableError):
    """An event in the log that a newer Fliplog wrote. This process must not go past it."""


class RolledBackError(UnavailableError):
    """A log that has lost committed events. Nothing is added to it until it is in a new epoch."""

    CAUSE = (
        "The log went back, as after a restore or a failover to a replica that was behind: "
        "it has lost {}, and perhaps more"
    )
    ADVICE = "Stop every service, run `fliplog db restored`, and start them again."

    def __init__(self, lost: str = "") -> None:
        self.cause = self.CAUSE.format(lost)
        super().__init__(f"{self.cause}. {self.ADVICE}")


class UnconfirmedLogError(RolledBackError):
    """A log on a new Postgres server, which may have lost events on its way there."""

    CAUSE = (
        "The log may have gone back: Postgres was promoted, restored or moved, "
        "and no service that ran before has confirmed that nothing is missing"
    )
    ADVICE = (
        "Stop every service and run `fliplog db restored`. If you know that it has every commit, "
        "run `fliplog db restored --nothing-lost` instead."
    )
