"""Opening a tournament: reading its closing times, and storing what its uploads are built with."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from pathlib import Path

from msgspec.structs import replace

from fliplog.domain import instants
from fliplog.domain.events import Season
from fliplog.errors import UsageError
from fliplog.features.tournaments.creating import TournamentDraft, create_tournament
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.setups import Setup, pack, remove_setup, save_setup
from fliplog.ledger.execute import Ledger, RejectedError
from fliplog.runtime.clock import now

_END_OF_DAY = time(23, 59, 59, 999_000)


def read_season(season: Season, zone: tzinfo | None = UTC) -> Season:
    """A season with its times as typed made exact. Raises UsageError.

    A date means the end of that day. A time without an offset is in `zone`, or with None in this
    machine's.
    """
    closes_at, late_until = (_exact(each, zone) for each in (season.closes_at, season.late_until))
    if (last := late_until or closes_at) and instants.from_text(last) < now():
        raise UsageError(f"{last} has passed, so the tournament could take no entry.")
    return replace(season, closes_at=closes_at, late_until=late_until)


async def open_tournament(
    ledger: Ledger, draft: TournamentDraft, setup: Setup, linked: Mapping[Path, bytes]
) -> None:
    """Store a draft that has a season, with the lab's `linked` files. Raises RejectedError."""
    tournament_id = draft.tournament_id
    is_new = await find_tournament(ledger, tournament_id) is None
    if is_new:  # Stored first, so that no upload is ever built without it.
        await ledger.store.write(save_setup, tournament_id, setup, pack(linked))
    try:
        await create_tournament(ledger, draft)
    except RejectedError:
        if await find_tournament(ledger, tournament_id) is None:
            await ledger.store.write(remove_setup, tournament_id)
        raise


def _exact(typed: str | None, zone: tzinfo | None) -> str | None:
    if typed is None:
        return None
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text := typed.strip().upper())
        with suppress(ValueError):
            moment = datetime.combine(date.fromisoformat(text), _END_OF_DAY)
        moment = moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
        return instants.to_text(instants.from_text(moment.isoformat()))
    raise UsageError(
        f"{typed[:40]!r} is no time. Write 2027-03-31, 2027-03-31T18:00 or 2027-03-31T18:00-04:00."
    )
