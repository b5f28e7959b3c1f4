"""Reaching an arena from outside: its address, its key, and downloading a proof."""

from pathlib import Path

import httpx
import typer

from fliplog.audit.proofs.format import MAX_PROOF_BYTES
from fliplog.audit.tree.tree_head import TreeHeadError, read_key
from fliplog.audit.tree.watch.remote import RefusedError, RemoteLog, UnreachableError
from fliplog.client.session import LOOPBACK
from fliplog.errors import UsageError

PROOF_SECONDS = 600.0
_PROOF_HINTS = {404: " Give the whole id.", 409: " There is none until play is over."}


def read_address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
        usable = address.scheme in ("http", "https") and address.host and not address.query
    except (httpx.InvalidURL, UnicodeError):
        usable = False
    if not usable or not 0 <= (address.port or 0) <= 65535:
        raise typer.BadParameter("it must be like http://127.0.0.1:8000", param_hint="URL")
    return address


def read_public_key(text: str | None) -> bytes | None:
    try:
        return None if text is None else read_key(text)
    except TreeHeadError as error:
        raise typer.BadParameter(str(error), param_hint="--public-key") from None


def client_for(address: httpx.URL) -> httpx.AsyncClient:
    use_proxy = address.host not in LOOPBACK
    return httpx.AsyncClient(base_url=address, timeout=None, trust_env=use_proxy)


async def download_proof(address: httpx.URL, path: Path) -> None:
    """Save the proof at an address. Raises UsageError."""
    try:
        async with client_for(address) as client:
            with path.open("wb") as file:
                log = RemoteLog(client, PROOF_SECONDS)
                await log.copy(str(address), MAX_PROOF_BYTES, file)
    except (UnreachableError, ValueError, OSError) as error:
        hint = _PROOF_HINTS.get(error.status, "") if isinstance(error, RefusedError) else ""
        raise UsageError(f"Cannot download the proof: {error}.{hint}") from None
