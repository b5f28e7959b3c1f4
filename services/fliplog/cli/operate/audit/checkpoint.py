"""`fliplog audit checkpoint`: printing a log checkpoint."""

from typing import Annotated

import typer

from fliplog.audit.log_checkpoint import LogCheckpoint, take_log_checkpoint
from fliplog.audit.log_key import public_half, signing_key, stored_public_key
from fliplog.audit.mirror.kept import read_signed
from fliplog.cli.running import on_database
from fliplog.display.terminal import note, print_json
from fliplog.errors import ReadOnlyError
from fliplog.features.database import Database


def take_checkpoint(
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Make the key at hand the log's key from now on.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="It is JSON either way.")] = False,
) -> None:
    """Print a log checkpoint, which signs the log's heads. Keep it away from the database."""

    async def taken(database: Database) -> LogCheckpoint:
        if database.identity.is_mirror:
            if new_key:
                raise ReadOnlyError
            return (await database.store.read(read_signed)).checkpoint
        before = await database.store.read(stored_public_key)
        key = await signing_key(database.store, database.settings, replacing=new_key)
        if new_key and public_half(key) == before:
            note(
                "Warning: the key has not changed. "
                "First set a new FLIPLOG_CHECKPOINT_KEY, or remove checkpoint.key."
            )
        return await take_log_checkpoint(database.store, database.identity, key)

    print_json(on_database(taken))
