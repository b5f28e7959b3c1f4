"""Creating a tournament: drafting and checking its terms, and then adding it to the log."""

import os
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from fliplog.domain import commands
from fliplog.domain.events import TournamentCreated
from fliplog.domain.tournament.create import TournamentOptions, terms_fault, terms_of
from fliplog.domain.tournament.schedule import players, remote_players
from fliplog.errors import UsageError
from fliplog.ledger.execute import Ledger
from fliplog.seeds import derived_seed


class TournamentDraft(NamedTuple):
    """A tournament with valid terms that is not in the log yet."""

    tournament_id: str
    terms: TournamentCreated
    actor: str
    command_id: str


def draft_tournament(
    options: TournamentOptions,
    actor: str,
    command_id: str,
    hosted: Sequence[str] = (),
    qualifying_only: bool = False,
) -> TournamentDraft:
    """Fill in the defaults and check the terms. Raises UsageError.

    The id, and the seed if none is given, follow from the actor and the command id, so a retry is
    idempotent. The log is public, and a remote player could foresee the house bots from a seed in
    it. So a drawn seed is kept only where every player is a program that was handed in before.
    """
    from fliplog.engine.openings import choose_openings  # Slow to load, and seldom needed.

    tournament_id = commands.derived_id(actor, command_id)
    seed = derived_seed(tournament_id) if options.seed is None else options.seed
    pick = partial(choose_openings, options.size, seed=seed)
    terms = terms_of(options, os.cpu_count() or 1, pick, hosted)
    terms = replace(terms, qualifying_only=qualifying_only)
    if options.seed is None and not (terms.season or remote_players(terms)):
        terms = replace(terms, seed=seed, seed_drawn=True)
    if not all(name.isprintable() for name in players(terms)):
        raise UsageError("An entrant is named by its agent id.")
    if problem := terms_fault(terms):
        raise UsageError(problem)
    return TournamentDraft(tournament_id, terms, actor, command_id)


async def create_tournament(ledger: Ledger, draft: TournamentDraft) -> None:
    """Add the tournament to the log. Raises RejectedError, as for an unknown entrant."""
    await ledger.submit(draft.actor, commands.CreateTournament(draft.terms), None, draft.command_id)
