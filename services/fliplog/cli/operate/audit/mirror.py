"""`fliplog audit mirror`: keeping a checked copy of an arena's public log."""

from pathlib import Path
from typing import Annotated

import typer

from fliplog.audit.mirror.run import MirrorReport, update_mirror
from fliplog.audit.tree.watch.remote import RemoteLog
from fliplog.cli.operate.audit.progress import progress_bars
from fliplog.cli.operate.audit.remote import client_for, read_address, read_public_key
from fliplog.cli.options import JsonFlag
from fliplog.display.terminal import note, print_json, printable
from fliplog.runtime import logs
from fliplog.runtime.process import run_loop

TRIES_WHILE_BUSY = 10


def mirror(
    url: Annotated[str, typer.Argument(metavar="URL", help="The arena's address.")],
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="The copy. Read it with FLIPLOG_HOME=FOLDER.")
    ],
    public_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="The log's key. Without it, the first seen is trusted."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Copy an arena's log, or what is new in it, and check its signatures. Exits 1 on a fault."""
    address, key = read_address(url), read_public_key(public_key)
    logs.configure("warning")

    async def updated() -> MirrorReport:
        async with client_for(address) as client:
            log = RemoteLog(client, tries_while_busy=TRIES_WHILE_BUSY)
            return await update_mirror(log, folder.expanduser().absolute(), key, progress)

    with progress_bars() as progress:
        report = run_loop(updated())
    if as_json:
        print_json(report)
    else:
        (print if report.ok else note)(printable(report.message))
    if not report.ok:
        raise typer.Exit(1)
