"""Checkpoints, which sign every partition's head at one moment, and the log's one signing key.

A checkpoint is to be kept somewhere else. The database knows only the key's public half.
"""

import re
import secrets
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec.structs import replace

from fliplog.audit import queries as audit
from fliplog.audit.report import Fault, Report, Signer
from fliplog.audit.saved import read_saved
from fliplog.domain import instants
from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.protocol.signatures import is_weak
from fliplog.runtime.clock import now
from fliplog.runtime.settings import Settings
from fliplog.store.contract import Store
from fliplog.store.queries.identity import Identity

MAX_FILE_BYTES = 1 << 20

_Word = Annotated[str, msgspec.Meta(pattern=r"^[!-~]{1,128}$")]
_KEY_FILE = "checkpoint.key"
_ADVICE = (
    "Set FLIPLOG_CHECKPOINT_KEY to its private key. "
    "If that is lost, run: fliplog audit checkpoint --new-key"
)


class Head(JsonStruct, frozen=True):
    """A partition's last position, and its running hash there."""

    partition: int
    position: int
    log_hash: _Word


class Checkpoint(JsonStruct, frozen=True):
    """A log's signed heads. The Ed25519 public `key`, the hashes and the signature are in hex."""

    format: Literal["fliplog-checkpoint-1"]
    log_id: _Word
    epoch: _Word
    at: _Word
    key: _Word
    heads: tuple[Head, ...]
    signature: str


async def take(store: Store, log: Identity, key: Ed25519PrivateKey) -> Checkpoint:
    tips = await store.read(audit.partition_heads)
    heads = tuple(Head(number, tip.position, tip.log_hash.hex()) for number, tip in tips.items())
    at, public = instants.to_text(now()), public_half(key)
    unsigned = Checkpoint("fliplog-checkpoint-1", log.log_id, log.epoch, at, public, heads, "")
    return replace(unsigned, signature=key.sign(_signed_text(unsigned)).hex())


def read_checkpoint(path: Path) -> Checkpoint:
    return read_saved(path, Checkpoint, "a checkpoint", MAX_FILE_BYTES)


def authenticate(
    checkpoint: Checkpoint, log: Identity, given: str | None, remembered: str | None, report: Report
) -> bool:
    """Check that a checkpoint is signed, and for this log. A `given` key outranks a stored one."""
    expected = given or remembered
    if not _is_signed(checkpoint):
        cause = "the checkpoint's signature is wrong: it was changed after it was signed"
    elif checkpoint.log_id != log.log_id:
        cause = f"the checkpoint is of log {checkpoint.log_id}, and this is log {log.log_id}"
    elif expected not in (None, checkpoint.key):
        whose = "the key you gave" if given else "this log's key"
        cause = f"the checkpoint was signed by {checkpoint.key}, but {whose} is {expected}"
    else:
        report.checkpoint = Signer(
            checkpoint.key, checkpoint.at, "you" if given else "database" if remembered else None
        )
        return True
    report.add(Fault("checkpoint", cause))
    return False


def _is_signed(checkpoint: Checkpoint) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(checkpoint.key))
        key.verify(bytes.fromhex(checkpoint.signature), _signed_text(checkpoint))
    except (InvalidSignature, ValueError):
        return False
    return True


def _signed_text(checkpoint: Checkpoint) -> bytes:
    """The signed bytes: lines rather than JSON, so that reformatting the file breaks nothing."""
    lines = [checkpoint.format, checkpoint.log_id, checkpoint.epoch, checkpoint.at, checkpoint.key]
    lines += [f"{head.partition} {head.position} {head.log_hash}" for head in checkpoint.heads]
    return "".join(f"{line}\n" for line in lines).encode()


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
        seed = hex_key(settings.private_file(_KEY_FILE, generate), _KEY_FILE)
    if is_weak(seed):
        raise UsageError(
            "The checkpoint key is too weak: whoever guesses it can sign any result. Set "
            "FLIPLOG_CHECKPOINT_KEY to the output of `openssl rand -hex 32`, and run: "
            "fliplog audit checkpoint --new-key"
        )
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
