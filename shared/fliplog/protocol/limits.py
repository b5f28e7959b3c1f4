"""The limits of a command's size and of its ids, for senders and readers alike."""

MAX_COMMAND_BYTES = 16 * 1024


def is_id(text: object) -> bool:
    """Whether this is 1 to 128 printable ASCII characters."""
    return isinstance(text, str) and 0 < len(text) <= 128 and text.isascii() and text.isprintable()
