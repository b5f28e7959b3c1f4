"""`fliplog submit`: upload a bot to an open tournament, and wait for its report."""

import asyncio
import io
import json
import zipfile
from pathlib import Path
from typing import Annotated

import typer

from fliplog.client.connection import gateway_session
from fliplog.client.entries import Entry, upload
from fliplog.display.terminal import note, printable
from fliplog.errors import UsageError
from fliplog.features.tournaments.season.entering import MAX_UPLOAD_BYTES, checked_upload


def submit(
    tournament: Annotated[
        str, typer.Argument(help="The tournament's id, its name or the address of its page.")
    ],
    file: Annotated[
        Path,
        typer.Argument(
            exists=True,
            help="A source file, a zip, or a folder, whose hidden files and links are left out.",
        ),
    ],
    label: Annotated[str | None, typer.Option(help="A public label for this version.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the entry as JSON.")] = False,
) -> None:
    """Upload a bot as the agent whose token is in FLIPLOG_TOKEN, and print its report.

    It waits until the server at FLIPLOG_URL has checked the entry, and exits
    with 1 if the entry failed.
    """
    try:
        name, content = _read(file)
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename}: {error.strerror}.") from None
    checked_upload(name, content)
    entry = asyncio.run(_checked(tournament, name, content, label))
    lines = [json.dumps(entry)] if as_json else entry["report"].splitlines()
    print(*map(printable, lines), sep="\n")
    if entry["status"] == "failed":
        raise typer.Exit(1)


async def _checked(tournament: str, name: str, content: bytes, label: str | None) -> Entry:
    said = None
    async with gateway_session() as session:
        async for entry in upload(session, tournament, name, content, label):
            # The report's second line says what the entry waits for, and its place in the queue.
            news = f"Version {entry['version']} is received. {entry['report'].splitlines()[1]}"
            if entry["status"] == "checking" and news != said:
                note(said := news)
    return entry


def _read(path: Path) -> tuple[str, bytes]:
    """The name and the bytes to upload. It stops reading soon after there are too many."""
    if not path.is_dir():
        with path.open("rb") as file:
            return path.name, file.read(MAX_UPLOAD_BYTES + 1)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for each in sorted(path.rglob("*")):
            inside = each.relative_to(path)
            is_hidden = any(part.startswith((".", "__pycache__")) for part in inside.parts)
            is_wanted = each.is_file() and not (is_hidden or each.is_symlink())
            if is_wanted and packed.tell() <= MAX_UPLOAD_BYTES:
                archive.write(each, inside)
        if not archive.namelist():
            raise UsageError(f"{path} has no files.")
    return f"{path.resolve().name}.zip", packed.getvalue()
