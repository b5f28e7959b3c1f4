"""What a client cannot overcome by trying again."""

from fliplog.errors import UsageError


class ClientError(UsageError):
    """The message says what to do. `code` is the server's, or `unreachable`, or `malformed`."""

    def __init__(self, message: str, code: str = "malformed") -> None:
        super().__init__(message)
        self.code = code
