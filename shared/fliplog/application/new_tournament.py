"""Creating a tournament. All is checked in `draft_tournament`, before anything is stored."""

import os
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from fliplog.domain.agent import unknown_agent
from fliplog.domain.commands import CreateTournament, RegisterAgent, derived_id
from fliplog.domain.events import TournamentCreated
from fliplog.domain.tournament.create import terms_fault
from fliplog.domain.tournament.options import TournamentOptions, terms_of
from fliplog.engine.openings import choose_openings
from fliplog.errors import UsageError
from fliplog.ledger.execute import Ledger


class TournamentDraft(NamedTuple):
    """A tournament with valid terms that is not in the log yet."""

    tournament_id: str
    terms: TournamentCreated
    actor: str
    command_id: str


def draft_tournament(
    options: TournamentOptions, actor: str, command_id: str, hosted: Sequence[str] = ()
) -> TournamentDraft:
    """Fill in the defaults and check the terms. Raises UsageError.

    The id and the openings follow from the actor and the command id, so a retry is idempotent.
    """
    tournament_id = derived_id(actor, command_id)
    pick = partial(choose_openings, options.size, seed=tournament_id)
    terms = terms_of(options, os.cpu_count() or 1, pick, hosted)
    if not all(name.isprintable() for name in terms.entrants):
        raise UsageError("An entrant is named by its agent id.")
    if problem := terms_fault(terms):
        raise UsageError(problem)
    return TournamentDraft(tournament_id, terms, actor, command_id)


async def register_entrants(
    ledger: Ledger, draft: TournamentDraft, listed: Collection[str]
) -> None:
    """Register those of `listed` that are new, unless another entrant is unknown or revoked."""
    new = []
    for name in draft.terms.entrants:
        agent = await ledger.agent(name)
        if agent is None and name in listed:
            new.append(name)
        elif (agent is None or agent.revoked) and (why := unknown_agent(name, agent).rejection):
            raise UsageError(why.message)
    for name in new:
        await ledger.submit(draft.actor, RegisterAgent(name))


async def create_tournament(ledger: Ledger, draft: TournamentDraft) -> None:
    """Add the tournament to the log. Raises RejectedError, as for an unknown entrant."""
    await ledger.submit(draft.actor, CreateTournament(draft.terms), None, draft.command_id)
