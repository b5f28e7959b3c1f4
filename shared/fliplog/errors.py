"""The failures that are no bug of ours."""


class UsageError(Exception):
    """A failure that a person must mend. The message says how, and no traceback is shown."""


class UnavailableError(Exception):
    """An outage of the database or the broker. Trying again later is safe."""


class NewerEventError(UnavailableError):
    """An event in the log that a newer release wrote. This process must not go past it."""
