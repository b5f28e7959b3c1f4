"""`fliplog audit watch`: following a log's results tree from outside."""

import asyncio
from pathlib import Path
from typing import Annotated

import httpx
import msgspec
import typer

from fliplog.audit.tree.watch.check import UNDECIDED, Finding, check_log
from fliplog.audit.tree.watch.remote import RemoteLog
from fliplog.cli.operate.audit.remote import client_for, read_address, read_public_key
from fliplog.display.terminal import note, printable
from fliplog.runtime.output_files import check_output
from fliplog.runtime.process import run_loop
from fliplog.runtime.settings import load_settings

SECONDS_BETWEEN_CHECKS = 5.0


def watch(
    url: Annotated[str, typer.Argument(metavar="URL", help="The arena's address.")],
    state: Annotated[
        Path, typer.Option(metavar="FILE", help="Keeps the key and the last good tree head.")
    ],
    once: Annotated[bool, typer.Option("--once", help="Check once, and exit.")] = False,
    public_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="The log's key. Without it, the first seen is trusted."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each finding as a line of JSON.")
    ] = False,
) -> None:
    """Check that each new signed tree head of a log extends the last. Exits 1 on a fork."""
    address, key = read_address(url), read_public_key(public_key)
    check_output(state, load_settings())
    if not run_loop(follow(address, state, key, once, as_json)).ok:
        raise typer.Exit(1)


async def follow(
    address: httpx.URL,
    state: Path,
    key: bytes | None,
    once: bool,
    as_json: bool,
    pause_seconds: float = SECONDS_BETWEEN_CHECKS,
) -> Finding:
    """Check until there is a conflict, and print what is news. Gives the last finding."""
    async with client_for(address) as client:
        last = None
        while True:
            finding = await check_log(RemoteLog(client), state, key)
            is_quiet = last is not None and last.ok and finding.status == "unchanged"
            if finding != last and not is_quiet:
                _show(finding, as_json)
            if once or not (finding.ok or finding.status in UNDECIDED):
                return finding
            last = finding
            await asyncio.sleep(pause_seconds)


def _show(finding: Finding, as_json: bool) -> None:
    if as_json:
        print(msgspec.json.encode(finding).decode(), flush=True)
    elif finding.ok:
        print(printable(finding.message), flush=True)
    else:
        note(printable(finding.message))
