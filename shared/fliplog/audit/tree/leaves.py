"""A leaf of the results tree, which names one event and, through `prevHash`, all before it."""


def leaf_bytes(stream_id: str, version: int, digest: bytes) -> bytes:
    """The leaf of an event. `digest` is the SHA-256 of the event's stored bytes."""
    return f"{stream_id} {version} {digest.hex()}\n".encode()
