"""`fliplog agent keygen`: a player makes its signing key, and registers it over HTTP."""

import asyncio
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from fliplog.client.connection import FIRST_CONTACT_SECONDS
from fliplog.client.errors import ClientError
from fliplog.client.key_file import create_key, public_half, read_key
from fliplog.client.session import Session
from fliplog.client.signer import Signer
from fliplog.display.terminal import note, printable
from fliplog.domain.signing import key_text
from fliplog.errors import UsageError
from fliplog.runtime.output_files import check_output
from fliplog.runtime.settings import load_settings


def keygen(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The private key's file.")],
) -> None:
    """Make a signing key for the agent of FLIPLOG_TOKEN, register it, and print its public half.

    An existing FILE is registered as it is. To replace a key, name it in FLIPLOG_SIGNING_KEY.
    """
    settings = load_settings()
    if not settings.token:
        raise UsageError("Set FLIPLOG_TOKEN to the agent's token, and FLIPLOG_URL to the server.")
    token = settings.token.strip()
    path = Path(os.path.expanduser(file))
    if not os.path.lexists(path):  # FLIPLOG_SIGNING_KEY may name the new file already.
        check_output(path, replace(settings, signing_key=None))

    async def run() -> str:
        async with Session(settings.url, token, FIRST_CONTACT_SECONDS) as session:
            return await _register(session, path, settings.signing_key)

    print(asyncio.run(run()))


async def _register(session: Session, file: Path, old_file: str | None) -> str:
    """Register the key in a file, which is made first if need be. Returns its public half."""
    name, key = session.agent_id, read_key(file) if os.path.lexists(file) else None
    status = await session.key_status()
    if key and public_half(key) == status.key:
        note(printable(f"The key in {file} is already registered for {name}."))
        return public_half(key)
    old = Signer(name, old_file if status.key else None)
    old.confirm(status.log_id, status.key)

    body = {"key": public_half(key or create_key(file))}
    if old.key and status.key:
        text = key_text(status.log_id, name, status.key, body["key"], status.key_nonce)
        body["sig"] = old.key.sign(text).hex()
    try:
        await session.request("PUT", "/v1/me/key", body)
    except ClientError as error:
        # The server may have the key although its answer was lost.
        raise UsageError(f"{error} Keep {file}, and run this again to register it.") from None
    note(printable(f"{name} must now sign. Set FLIPLOG_SIGNING_KEY to {file.absolute()}"))
    return body["key"]
