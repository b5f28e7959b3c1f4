"""`fliplog audit prove`: the proof of one result."""

import sys
from contextlib import aclosing
from typing import Annotated

import typer

from fliplog.audit.log_key import signing_key, stored_public_key
from fliplog.audit.proofs import making
from fliplog.audit.proofs.format import MAX_PROOF_BYTES
from fliplog.cli.running import on_database
from fliplog.display.terminal import note
from fliplog.domain.tournament.state import tournament_stream
from fliplog.features.database import Database
from fliplog.features.matches.ids import find_match_id
from fliplog.features.tournaments.ids import find_tournament_id

_AHEAD = 4
"""How many chunks the database reads while one is written out."""


def prove(
    match: Annotated[
        str | None, typer.Argument(metavar="[MATCH]", help="A match's id, or its beginning.")
    ] = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="ID", help="A tournament, with all its matches.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="It is JSON either way.")] = False,
) -> None:
    """Print the proof of a result, which anyone can check without the database."""
    if (match is None) == (tournament is None):
        raise typer.BadParameter("give either MATCH or --tournament ID")

    async def printed(database: Database) -> None:
        store, size = database.store, 0
        if match is not None:
            subject = await find_match_id(store, match)
        else:
            subject = tournament_stream(await find_tournament_id(store, tournament))
        key = None
        if not database.identity.is_mirror:
            # On Kafka the gateways share one key, which must not be made here by accident.
            key = await signing_key(store, database.settings, not database.settings.kafka)
        chunks = await making.prove(store, database.identity, key, subject, None, ahead=_AHEAD)
        async with aclosing(chunks):
            async for chunk in chunks:
                size += sys.stdout.buffer.write(chunk)
        sys.stdout.flush()
        if size > MAX_PROOF_BYTES:
            limit = MAX_PROOF_BYTES >> 20
            note(f"Warning: audit verify reads no proof over {limit} MiB, as this is.")
        public = await store.read(stored_public_key)
        note(f"Check it with: fliplog audit verify --proof FILE --public-key {public}")

    on_database(printed, may_create=False)
