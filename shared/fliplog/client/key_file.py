"""An agent's private key in a file: Ed25519, as unencrypted PKCS#8 in PEM."""

import os
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.client.errors import ClientError

MAX_FILE_BYTES = 16 * 1024


def read_key(path: str | os.PathLike[str]) -> Ed25519PrivateKey:
    """Read a key. Raises ClientError for a file that holds anything else."""
    if "PRIVATE KEY-" in str(path):
        raise ClientError("FLIPLOG_SIGNING_KEY must name the key's file, not hold the key itself.")
    try:
        with open(os.path.expanduser(path), "rb") as file:
            key = serialization.load_pem_private_key(file.read(MAX_FILE_BYTES), None)
    except OSError as error:
        raise ClientError(f"Cannot read the signing key {path}: {error.strerror}.") from None
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise ClientError(
            f"{path} is not an unencrypted Ed25519 private key in PEM, "
            "as `fliplog agent keygen FILE` writes."
        )
    return key


def create_key(path: Path) -> Ed25519PrivateKey:
    """Make a key in a new file that only its owner can read. It is on disk when this returns."""
    key = Ed25519PrivateKey.generate()
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    try:
        _write_new(path, pem)
    except OSError as error:
        raise ClientError(f"Cannot write {path}: {error.strerror}.") from None
    return key


def public_half(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def _write_new(path: Path, content: bytes) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
    except BaseException:
        path.unlink()
        raise
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
