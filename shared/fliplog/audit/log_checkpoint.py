"""Log checkpoints: JSON that signs every partition's head at one moment.

One is kept away from the database, to prove later that the log has only grown since. The results
tree has a signed thing of its own, in `tree/tree_head.py`.
"""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec.structs import replace

from fliplog.audit import queries as audit
from fliplog.audit.log_key import public_half
from fliplog.audit.report import Fault, Report, Signer
from fliplog.audit.saved import read_saved
from fliplog.domain import instants
from fliplog.domain.json_struct import JsonStruct
from fliplog.runtime.clock import now
from fliplog.store.contract import Store
from fliplog.store.queries.identity import Identity

MAX_FILE_BYTES = 1 << 20

_Word = Annotated[str, msgspec.Meta(pattern=r"^[!-~]{1,128}$")]


class CheckpointHead(JsonStruct, frozen=True):
    """A partition's last position, and its running hash there."""

    partition: int
    position: int
    log_hash: _Word


class LogCheckpoint(JsonStruct, frozen=True):
    """A log's signed heads. The Ed25519 public `key`, the hashes and the signature are in hex."""

    format: Literal["fliplog-checkpoint-1"]
    log_id: _Word
    epoch: _Word
    at: _Word
    key: _Word
    heads: tuple[CheckpointHead, ...]
    signature: str


async def take_log_checkpoint(store: Store, log: Identity, key: Ed25519PrivateKey) -> LogCheckpoint:
    stored = await store.read(audit.partition_heads)
    heads = tuple(
        CheckpointHead(number, head.position, head.log_hash.hex())
        for number, head in stored.items()
    )
    at, public = instants.to_text(now()), public_half(key)
    unsigned = LogCheckpoint("fliplog-checkpoint-1", log.log_id, log.epoch, at, public, heads, "")
    return replace(unsigned, signature=key.sign(_signed_text(unsigned)).hex())


def read_log_checkpoint(path: Path) -> LogCheckpoint:
    return read_saved(path, LogCheckpoint, "a log checkpoint", MAX_FILE_BYTES)


def authenticate(
    checkpoint: LogCheckpoint,
    log: Identity,
    given: str | None,
    remembered: str | None,
    report: Report,
) -> bool:
    """Check that it is signed, and for this log. A `given` key outranks a stored one."""
    expected = given or remembered
    if not is_signed(checkpoint):
        cause = "the log checkpoint's signature is wrong: it was changed after it was signed"
    elif checkpoint.log_id != log.log_id:
        cause = f"the log checkpoint is of log {checkpoint.log_id}, and this is log {log.log_id}"
    elif expected not in (None, checkpoint.key):
        whose = "the key you gave" if given else "this log's key"
        cause = f"the log checkpoint was signed by {checkpoint.key}, but {whose} is {expected}"
    else:
        report.checkpoint = Signer(
            checkpoint.key, checkpoint.at, "you" if given else "database" if remembered else None
        )
        return True
    report.add(Fault("checkpoint", cause))
    return False


def is_signed(checkpoint: LogCheckpoint) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(checkpoint.key))
        key.verify(bytes.fromhex(checkpoint.signature), _signed_text(checkpoint))
    except (InvalidSignature, ValueError):
        return False
    return True


def _signed_text(checkpoint: LogCheckpoint) -> bytes:
    """The signed bytes: lines rather than JSON, so that reformatting the file breaks nothing."""
    lines = [checkpoint.format, checkpoint.log_id, checkpoint.epoch, checkpoint.at, checkpoint.key]
    lines += [f"{head.partition} {head.position} {head.log_hash}" for head in checkpoint.heads]
    return "".join(f"{line}\n" for line in lines).encode()
