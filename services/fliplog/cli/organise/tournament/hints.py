"""Commands to suggest: how to go on with a tournament, and how to check a hand-in for it."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from fliplog.display.terminal import note
from fliplog.domain.events import TournamentCreated
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.create import TOURNAMENT_CLOCK
from fliplog.features.database import Database
from fliplog.features.operations.gateway_url import gateway_url
from fliplog.features.tournaments.loading import find_tournament, load_tournament
from fliplog.features.tournaments.reading import needs_resuming
from fliplog.features.tournaments.setups import Setup
from fliplog.host.entries.stored import read_entries_if_allowed
from fliplog.projections.follow import catch_up


def resume_command(tournament_id: str) -> str:
    return f"fliplog tournament resume {tournament_id[:8]}"


def check_command(
    terms: TournamentCreated, to_beat: Sequence[str], openings: str | None, setup: Setup
) -> str:
    """The `--check` command with a tournament's terms. It leaves out the seed and any default."""
    own_clock = terms.clock != TOURNAMENT_CLOCK
    openings_file = Path(openings).name if openings and terms.openings else None
    default_games = None if openings_file else 2  # With a file, its length sets the default.
    given = [
        ("--games", terms.games if terms.games != default_games else None),
        ("--size", terms.size if terms.size != 8 else None),
        ("--per-move-ms", terms.clock.per_move_ms if own_clock else None),
        ("--initial-ms", terms.clock.initial_ms),
        ("--increment-ms", terms.clock.increment_ms or None),
        ("--openings", openings_file if terms.openings else "none"),
        ("--max-illegal-moves", terms.max_illegal_moves),
        ("--memory-mb", setup.memory_mb),
        ("--cflags", None if setup.cflags is None else shlex.join(setup.cflags)),
        *(("--link", Path(path).name) for path in setup.link),
        *(("--qualify-against", bot) for bot in to_beat),
    ]
    words = [word for option, value in given if value is not None for word in (option, str(value))]
    return shlex.join(["fliplog", "tournament", "run", "--submissions", "FILE", "--check", *words])


async def latest_url(database: Database, name: str) -> str:
    """The page of a name's latest run: at the running gateway, or where `serve` would be."""
    base = await gateway_url(database) or database.settings.url.rstrip("/")
    return f"{base}/tournaments/latest?name={quote(name, safe='')}"


async def mention_if_waiting(database: Database, tournament_id: str) -> None:
    """Say how to resume a tournament, if it is unfinished and nothing is running it."""
    if not database.identity.is_mirror and await needs_resuming(database.ledger, tournament_id):
        command = resume_command(tournament_id)
        note(f"Tournament {tournament_id[:8]} is waiting. Go on with: {command}")
        _, state = await load_tournament(database.ledger, tournament_id)
        stored = await database.store.read(read_entries_if_allowed, tournament_id)
        if state.terms.hosted and not stored:
            note("Add the options that it was first run with, such as --submissions or --entrants.")


async def mention_replay(database: Database, match_id: str) -> None:
    """Say that an aborted or annulled match is played again, if it was a tournament's game."""
    match = (await database.ledger.streams.latest(match_id)).state
    if isinstance(match, Match) and match.setup.origin.kind == "tournament":
        tournament_id = match.setup.origin.details["tournamentId"]
        state = await find_tournament(database.ledger, tournament_id)
        if state and state.final:
            note("Its tournament is final, so the standings there do not change.")
        elif state and state.would_replay(int(match.setup.origin.details["game"])):
            note("Its tournament plays the game again, and waits until both players are there.")
            await catch_up(database.store)  # Or the tournament would still seem to be over.
            await mention_if_waiting(database, tournament_id)
