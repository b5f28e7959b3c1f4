"""`fliplog audit checkpoint`: the log's heads, signed."""

from typing import Annotated

import typer

from fliplog.audit import checkpoint
from fliplog.audit import queries as audit
from fliplog.cli.running import on_database
from fliplog.display.terminal import note, print_json
from fliplog.features.database import Database


def take_checkpoint(
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Make the key at hand the log's key from now on.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="It is JSON either way.")] = False,
) -> None:
    """Print the log's heads, signed. Keep them where the database's owner cannot reach."""

    async def taken(database: Database) -> checkpoint.Checkpoint:
        before = await database.store.read(audit.public_key)
        key = await checkpoint.signing_key(database.store, database.settings, replacing=new_key)
        if new_key and checkpoint.public_half(key) == before:
            note(
                "Warning: the key has not changed. "
                "First set a new FLIPLOG_CHECKPOINT_KEY, or remove checkpoint.key."
            )
        return await checkpoint.take(database.store, database.identity, key)

    print_json(on_database(taken))
