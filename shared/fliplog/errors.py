"""The failures that are no bug of ours."""


class UsageError(Exception):
    """A failure that a person must mend. The message says how, and no traceback is shown."""


class UnavailableError(Exception):
    """An outage of the database or the broker. Trying again later is safe."""


class NewerEventError(UnavailableError):
    """An event in the log that a newer release wrote. This process must not go past it."""


class RolledBackError(UnavailableError):
    """A log that has lost committed events. Play must not go on until it is in a new epoch."""

    ADVICE = "Stop every service, run `fliplog db restored`, and start them again."

    def __init__(self, lost: str) -> None:
        super().__init__(
            "The log went back, as after a failover to a replica that was behind: "
            f"it has lost {lost}, and perhaps more"
        )
