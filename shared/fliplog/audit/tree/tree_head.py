"""Signed tree heads: the results tree's size and root, under the log's key.

The format is c2sp.org/tlog-checkpoint, in a c2sp.org/signed-note. So routes and files call one a
`checkpoint`, though it is no log checkpoint.
"""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from fliplog.audit.tree.merkle import EMPTY_ROOT, HASH_SIZE

MAX_SIGNED_HEAD_LENGTH = 128 * 1024
"""Room for the 16 signatures that a verifier must accept, at 5 kB each."""

_ED25519 = b"\x01"
_KEY_SIZE = 32
_KEY_ID_SIZE = 4
_ORIGIN = re.compile(r"fliplog/([\w.:-]+)/([\w.:-]+)", re.ASCII)
_SIZE = re.compile(r"0|[1-9][0-9]{0,18}")
_SIGNATURE_LINE = re.compile(r"— ([^\s+]+) (\S+)")
_NOT_TEXT = re.compile(r"[\x00-\x09\x0b-\x1f\ud800-\udfff]")


class TreeHeadError(ValueError):
    """A signed tree head or a key is malformed, or the head is not signed by the key."""


@dataclass(frozen=True)
class TreeHead:
    """A tree at one moment: whose it is, how many leaves it has, and its root."""

    origin: str
    size: int
    root: bytes


def origin_of(log_id: str, epoch: str) -> str:
    """The name of a log's tree, and of the key that signs it, until the next restore."""
    return f"fliplog/{log_id}/{epoch}"


def log_id_of(origin: str) -> str:
    found = _ORIGIN.fullmatch(origin)
    if found is None:
        raise TreeHeadError("the tree head's origin is not of the form fliplog/LOG/EPOCH")
    return found[1]


def sign(head: TreeHead, private_key: Ed25519PrivateKey) -> str:
    """The text of a signed tree head. The key's name is the origin."""
    body = f"{head.origin}\n{head.size}\n{_encode(head.root)}\n"
    key_id = _key_id(head.origin, private_key.public_key().public_bytes_raw())
    return f"{body}\n— {head.origin} {_encode(key_id + private_key.sign(body.encode()))}\n"


def read_signed_head(text: str, public_key: bytes) -> TreeHead:
    """Read a tree head that this key signed. Witnesses' and other signatures are ignored."""
    if len(text) > MAX_SIGNED_HEAD_LENGTH:
        raise TreeHeadError(f"the tree head is longer than {MAX_SIGNED_HEAD_LENGTH} characters")
    if _NOT_TEXT.search(text):
        raise TreeHeadError("the tree head has a control character, or is not UTF-8")
    body, blank, signatures = text.rpartition("\n\n")
    if not blank or not signatures.endswith("\n"):
        raise TreeHeadError("the tree head is not a signed note: text, a blank line and signatures")
    head = _read_head(body)
    key_id = _key_id(head.origin, public_key)
    ours = [
        signature[_KEY_ID_SIZE:]
        for name, signature in map(_read_signature, signatures[:-1].split("\n"))
        if name == head.origin and signature.startswith(key_id)
    ]
    if not ours:
        raise TreeHeadError("the tree head has no signature by this key")
    for signature in ours:
        try:
            Ed25519PublicKey.from_public_bytes(public_key).verify(signature, f"{body}\n".encode())
        except InvalidSignature:
            raise TreeHeadError("the tree head's signature is wrong") from None
    return head


def verifier_key(origin: str, public_key: bytes) -> str:
    """A public key as other tools for signed notes take it: `NAME+ID+KEY`."""
    return f"{origin}+{_key_id(origin, public_key).hex()}+{_encode(_ED25519 + public_key)}"


def read_key(text: str) -> bytes:
    """The Ed25519 public key in 64 hex digits or in a verifier key, of whichever epoch."""
    text = text.strip()
    if re.fullmatch(r"[0-9a-fA-F]{64}", text):
        return bytes.fromhex(text)
    found = re.fullmatch(r"([!-*,-~]+)\+([0-9a-f]{8})\+(\S+)", text)
    if found is None:
        raise TreeHeadError("a public key is 64 hex digits, or a verifier key: NAME+ID+KEY")
    typed = _decode(found[3], "the verifier key")
    public_key = typed[1:]
    if not typed.startswith(_ED25519) or len(public_key) != _KEY_SIZE:
        raise TreeHeadError("the verifier key is not an Ed25519 key")
    if _key_id(found[1], public_key).hex() != found[2]:
        raise TreeHeadError("the verifier key's id does not match its name and key")
    return public_key


def _read_head(body: str) -> TreeHead:
    lines = body.split("\n")
    if len(lines) < 3 or not all(lines):
        raise TreeHeadError("the tree head must have an origin, a size and a root, each on a line")
    origin, size, encoded_root = lines[:3]
    log_id_of(origin)
    if not _SIZE.fullmatch(size):
        raise TreeHeadError("the tree head's size is not a number of leaves")
    root = _decode(encoded_root, "the tree head's root")
    if len(root) != HASH_SIZE:
        raise TreeHeadError(f"the tree head's root has {len(root)} bytes, not {HASH_SIZE}")
    if size == "0" and root != EMPTY_ROOT:
        raise TreeHeadError("the tree head has no leaves, but not the empty tree's root")
    return TreeHead(origin, int(size), root)


def _read_signature(line: str) -> tuple[str, bytes]:
    found = _SIGNATURE_LINE.fullmatch(line)
    if found is None:
        raise TreeHeadError("a signature line of the tree head is malformed")
    return found[1], _decode(found[2], "a signature of the tree head")


def _key_id(name: str, public_key: bytes) -> bytes:
    return sha256(f"{name}\n".encode() + _ED25519 + public_key).digest()[:_KEY_ID_SIZE]


def _encode(data: bytes) -> str:
    return b64encode(data).decode()


def _decode(text: str, what: str) -> bytes:
    """Decode base64 in its one canonical spelling, so that no two texts mean the same."""
    try:
        data = b64decode(text, validate=True)
    except ValueError:
        raise TreeHeadError(f"{what} is not base64") from None
    if _encode(data) != text:
        raise TreeHeadError(f"{what} is not canonical base64")
    return data
