"""Opening a tournament with files of this machine: the lab's, and those of the bots to beat."""

import secrets
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from fliplog.domain.tournament.create import TournamentOptions
from fliplog.features.tournaments.creating import TournamentDraft, draft_tournament
from fliplog.features.tournaments.season.opening import open_tournament
from fliplog.features.tournaments.setups import Setup
from fliplog.host.entries.entering import gather_roster
from fliplog.host.entries.finding import Say
from fliplog.host.handins import read_linked
from fliplog.host.starting import check_roster, create_hosted_tournament
from fliplog.ledger.execute import Ledger


async def open_with_programs(
    ledger: Ledger, actor: str, options: TournamentOptions, setup: Setup, work: Path, say: Say
) -> TournamentDraft:
    """Open a tournament, once its bots to beat are built in the sandbox. Raises UsageError."""
    linked = read_linked([*map(Path, setup.link)])
    roster = await gather_roster(ledger, options, structs.replace(setup, sandbox=True), work, say)
    await check_roster(ledger, roster, say)
    lineup, options = roster.lineup, structs.replace(options, qualify_against=roster.to_beat)
    draft = draft_tournament(options, actor, secrets.token_hex(12), list(lineup.programs))
    if lineup.candidates:
        roster = replace(roster, lineup=replace(lineup, linked=linked))
        await create_hosted_tournament(ledger, draft, roster, say)
    else:
        await open_tournament(ledger, draft, lineup.setup, linked)
    return draft
