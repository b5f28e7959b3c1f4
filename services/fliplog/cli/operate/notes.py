"""`fliplog notes`: erasing old notes."""

from typing import Annotated

import typer

from fliplog.cli.options import JsonFlag
from fliplog.cli.running import on_database
from fliplog.display.terminal import print_json
from fliplog.domain import instants
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.notes.writer import Erased, erase_notes


def erase(
    before: Annotated[
        str, typer.Option(metavar="TIME", help="A UTC day, or a time: 2025-03-31T18:00:00Z.")
    ],
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent's.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Erase the text of older notes for good. Their numbers and faults' kinds stay."""
    try:
        cutoff = instants.from_text(before)
    except (ValueError, OverflowError):
        raise UsageError(
            f"--before cannot be {before[:40]!r}; write 2025-03-31, or 2025-03-31T18:00:00Z."
        ) from None

    async def erasing(database: Database) -> Erased:
        if agent is None:
            return await erase_notes(database.store, cutoff)
        if found := await database.ledger.agent(agent):
            return await erase_notes(database.store, cutoff, found.agent_id)
        raise UsageError(f"There is no agent {agent[:40]!r}. See: fliplog agent list")

    erased = on_database(erasing)
    if as_json:
        print_json(erased)
    else:
        print(f"Notes erased: {erased.notes:,}. Bytes freed: {erased.freed_bytes:,}.")
