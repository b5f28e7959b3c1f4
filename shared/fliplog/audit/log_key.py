"""The log's one Ed25519 key, which signs log checkpoints and tree heads.

The database knows only its public half.
"""

import re
import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import Connection, text

from fliplog.errors import UsageError
from fliplog.protocol.signatures import is_weak
from fliplog.runtime.settings import Settings
from fliplog.store import tables
from fliplog.store.contract import Store
from fliplog.store.upsert import upsert

_KEY_NAME = "checkpoint_public_key"
_KEY_FILE = "checkpoint.key"
_ADVICE = (
    "Set FLIPLOG_CHECKPOINT_KEY to its private key. "
    "If that is lost, run: fliplog audit checkpoint --new-key"
)


async def signing_key(
    store: Store, settings: Settings, may_generate: bool = True, replacing: bool = False
) -> Ed25519PrivateKey:
    """Load the log's key: the first one used. Any other is refused, unless `replacing` it."""
    known = None if replacing else await store.read(stored_public_key)

    def generate() -> str:
        if known:
            raise UsageError(f"This log's key is {known}. {_ADVICE}")
        if not may_generate:
            raise UsageError("Set FLIPLOG_CHECKPOINT_KEY to the same 64 hex digits everywhere.")
        return secrets.token_hex(32)

    if settings.checkpoint_key:
        seed = hex_key(settings.checkpoint_key, "FLIPLOG_CHECKPOINT_KEY")
    else:
        seed = hex_key(settings.private_file(_KEY_FILE, generate), _KEY_FILE)
    if is_weak(seed):
        raise UsageError(
            "The log's key is too weak: whoever guesses it can sign any result. Set "
            "FLIPLOG_CHECKPOINT_KEY to the output of `openssl rand -hex 32`, and run: "
            "fliplog audit checkpoint --new-key"
        )
    key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed))
    known = known or await store.write(remember_public_key, public_half(key), replacing)
    if known != public_half(key):
        raise UsageError(f"This log has another key, {known}. {_ADVICE}")
    return key


def public_half(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def hex_key(typed: str, source: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", key := typed.strip().lower()):
        raise UsageError(f"{source} must be an Ed25519 key as 64 hex digits.")
    return key


def stored_public_key(connection: Connection) -> str | None:
    """The public half of the log's key; None until the key has first been used."""
    query = text("SELECT value FROM meta WHERE name = :n")
    key: str | None = connection.scalar(query, {"n": _KEY_NAME})
    return key


def remember_public_key(connection: Connection, key: str, replacing: bool) -> str | None:
    """Store the key, and return the one in force: unless `replacing`, an earlier one stays."""
    upsert(connection, tables.meta, [(_KEY_NAME, key)], replacing)
    return stored_public_key(connection)
