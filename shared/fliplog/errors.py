"""The two kinds of failure that are no bug of ours."""


class UsageError(Exception):
    """A person must do something. The message says what; no traceback is shown."""


class UnavailableError(Exception):
    """The database or the broker cannot serve us now. Trying again later is safe."""


class NewerEventError(UnavailableError):
    """An event in the log that a newer release wrote. This process must not go past it."""
