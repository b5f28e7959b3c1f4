"""The client's one public exception."""

from fliplog.errors import UsageError


class ClientError(UsageError):
    """A failure that retrying cannot mend. The message says what to do.

    `code` is the server's error code, or else `unreachable`, `unexpected` or `malformed`.
    """

    def __init__(self, message: str, code: str = "malformed") -> None:
        super().__init__(message)
        self.code = code
