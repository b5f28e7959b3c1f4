"""Sealing a note for Kafka, where other agents may read every topic.

It is AES-256-GCM, under a key that HKDF derives from the sender's token. The message around it is
signed, which binds it to its match and its turn.
"""

import os
from base64 import b64decode, b64encode
from contextlib import suppress

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from fliplog.domain.json_struct import JsonStruct

UNSEALED = "unsealed"
"""Why a note is refused that is in the clear, or that its sender's token does not open."""
_NONCE_BYTES = 12


class _Sealed(JsonStruct, frozen=True):
    sealed: str


def seal(token: str, note: bytes) -> str:
    """The value of `sealed` for a note's JSON: in base64, a nonce, the ciphertext and its tag."""
    nonce = os.urandom(_NONCE_BYTES)
    return b64encode(nonce + _cipher(token).encrypt(nonce, note, None)).decode()


def unseal(token: str, sent: bytes) -> bytes | None:
    """What the key `sealed` of a JSON object holds; None unless this token sealed it."""
    with suppress(ValueError, RecursionError, msgspec.DecodeError, InvalidTag):
        box = b64decode(msgspec.json.decode(sent, type=_Sealed).sealed)
        return _cipher(token).decrypt(box[:_NONCE_BYTES], box[_NONCE_BYTES:], None)
    return None


def _cipher(token: str) -> AESGCM:
    return AESGCM(HKDF(SHA256(), 32, salt=None, info=b"fliplog.seal").derive(token.encode()))
