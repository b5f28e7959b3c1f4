"""The one key that signs a log's checkpoints. The database knows only its public half."""

import re
import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.errors import UsageError
from fliplog.runtime.settings import Settings
from fliplog.store.contract import Store
from fliplog.store.queries import audit

_FILE = "checkpoint.key"
_ADVICE = (
    "Set FLIPLOG_CHECKPOINT_KEY to its private key. "
    "If that is lost, run: fliplog audit checkpoint --new-key"
)


async def signing_key(
    store: Store, settings: Settings, may_generate: bool = True, replacing: bool = False
) -> Ed25519PrivateKey:
    """Load the log's key: the first one used. Any other is refused, unless `replacing` it."""
    known = None if replacing else await store.read(audit.public_key)

    def generate() -> str:
        if known:
            raise UsageError(f"This log's checkpoints are signed by {known}. {_ADVICE}")
        if not may_generate:
            raise UsageError("Set FLIPLOG_CHECKPOINT_KEY to the same 64 hex digits everywhere.")
        return secrets.token_hex(32)

    if settings.checkpoint_key:
        seed = hex_key(settings.checkpoint_key.get_secret_value(), "FLIPLOG_CHECKPOINT_KEY")
    else:
        seed = hex_key(settings.private_file(_FILE, generate), _FILE)
    key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed))
    known = known or await store.write(audit.remember_public_key, public_half(key), replacing)
    if known != public_half(key):
        raise UsageError(f"This log's checkpoints are signed by another key, {known}. {_ADVICE}")
    return key


def public_half(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def hex_key(text: str, source: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", key := text.strip().lower()):
        raise UsageError(f"{source} must be an Ed25519 key as 64 hex digits.")
    return key
