"""Starting a hosted tournament or a check: its openings, who may enter, and what is stored."""

import os
import secrets
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from fliplog.display.terminal import printable
from fliplog.domain.agent import unknown_agent
from fliplog.domain.commands import RegisterAgent
from fliplog.domain.tournament.create import MAX_COMPARED, TournamentOptions
from fliplog.domain.tournament.schedule import players
from fliplog.errors import UsageError
from fliplog.features.tournaments.creating import (
    TournamentDraft,
    create_tournament,
    draft_tournament,
)
from fliplog.host.entries.entering import Roster, refuse_failures
from fliplog.host.entries.finding import Say, naming_file
from fliplog.host.entries.stored import claim_ids, key_of_id
from fliplog.host.resuming import record_lineup
from fliplog.ledger.execute import Ledger, trusted
from fliplog.records.reading.entrants import read_openings
from fliplog.runtime.clock import now

CHECK_SEED = 0
"""The default seed of a check, so that it repeats. Marking draws a seed of its own."""


class TooFewEntrantsError(UsageError):
    """Fewer than two entrants were named, and none of them is a hand-in."""


def with_openings(options: TournamentOptions, openings: str | None, say: Say) -> TournamentOptions:
    """The options with the openings of a file, with "none", or else with the built-in ones."""
    if openings is None:
        return options
    if openings.lower() == "none":
        return replace(options, openings=())
    path, pairs = Path(openings), (options.games or MAX_COMPARED) // 2
    with naming_file(path, say) as warn:
        return replace(options, openings=tuple(read_openings(path, options.size, pairs, warn)))


async def check_roster(ledger: Ledger, roster: Roster, say: Say) -> None:
    """Raise UsageError for a file that is named as an agent, or a bot to beat that cannot play."""
    for name in {*roster.entrants, *roster.to_beat} - roster.listed:
        if os.path.exists(name) and not await _can_connect(ledger, name):
            raise UsageError(printable(f"There is no agent {name}. For the file, write ./{name}"))
    bots = (each for each in roster.lineup.entries if each.agent_id in roster.to_beat)
    refuse_failures(bots, "Everyone would beat it. Nothing was stored.", say)


def draft_hosted_tournament(
    options: TournamentOptions, roster: Roster, actor: str, say: Say
) -> TournamentDraft:
    """Draft a tournament of the whole roster. Raises UsageError.

    A hand-in that fails to build is entered, and forfeits. A program given by its path must work.
    """
    entries = roster.lineup.entries
    refuse_failures((each for each in entries if each.source == "path"), "Nothing was stored.", say)
    if len(roster.entrants) < 2:
        if any(each.build for each in entries):
            raise UsageError("A tournament has at least two entrants. To try one, add --check.")
        raise TooFewEntrantsError("name at least two entrants, or give --entrants FILE")
    options = replace(options, entrants=roster.entrants, qualify_against=roster.to_beat)
    return draft_tournament(options, actor, secrets.token_hex(12), list(roster.lineup.programs))


def draft_check(options: TournamentOptions, roster: Roster, actor: str) -> TournamentDraft:
    """Draft a tournament of only the programs' qualifying games. Raises UsageError."""
    hosted = list(roster.lineup.programs)
    entrants = tuple(each for each in roster.entrants if each in hosted)
    if not entrants:
        raise UsageError("There is no program to check: no entrant has a command.")
    options = replace(
        options,
        entrants=entrants,
        qualify=True,
        qualify_against=roster.to_beat,
        seed=CHECK_SEED if options.seed is None else options.seed,
    )
    return draft_tournament(options, actor, secrets.token_hex(12), hosted, qualifying_only=True)


async def create_hosted_tournament(
    ledger: Ledger, draft: TournamentDraft, roster: Roster, say: Say
) -> None:
    """Store a tournament with its programs, and register the new agents."""
    lineup = roster.lineup
    await _check_players(ledger, draft, roster.listed)
    # Of two versions by one student, only the first has the alias that lasts.
    firsts = {each.key: each for each in reversed(lineup.entries)}
    new = [each for each in firsts.values() if not await ledger.agent(each.agent_id)]
    await ledger.store.write(claim_ids, new)
    await _register_players(ledger, draft)
    if lineup.candidates:
        await lineup.store(ledger, draft.tournament_id)
    await create_tournament(ledger, draft)
    await record_lineup(ledger, draft.tournament_id, lineup, say)


async def _check_players(ledger: Ledger, draft: TournamentDraft, listed: Collection[str]) -> None:
    """Raise UsageError for a player who is revoked, or who is unknown and not `listed` as new."""
    for name in players(draft.terms):
        agent = await ledger.agent(name)
        is_missing = agent.revoked if agent else name not in listed
        if is_missing and (why := unknown_agent(name, agent).rejection):
            raise UsageError(why.message)


async def _register_players(ledger: Ledger, draft: TournamentDraft) -> None:
    """Register the players who are new. Another command may be doing the same."""
    new = [name for name in players(draft.terms) if not await ledger.agent(name)]
    await ledger.execute([trusted(draft.actor, RegisterAgent(name), now()) for name in new])


async def _can_connect(ledger: Ledger, name: str) -> bool:
    """Whether there is such an agent, other than one that was registered for a program's file."""
    agent = await ledger.agent(name)
    return bool(agent and not await ledger.store.read(key_of_id, agent.agent_id))
