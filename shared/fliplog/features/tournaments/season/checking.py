"""The steps of an entry's check that the arena and a host share: qualifying, and the verdict."""

import secrets

from fliplog.domain.commands import JudgeEntry, StartQualifying
from fliplog.domain.tournament.entries import Entry
from fliplog.domain.tournament.season import judge_entry
from fliplog.domain.tournament.state import Tournament


def qualifying_of(
    tournament_id: str, state: Tournament, entry: Entry, takes_openings: bool = True
) -> StartQualifying:
    """The command that starts an entry's qualifying games, on openings that are drawn now."""
    from fliplog.engine.openings import choose_openings  # Slow to load, and seldom needed.

    terms, drawn = state.terms, list[str]()
    if terms.qualify and terms.openings and takes_openings:
        drawn = choose_openings(terms.size, terms.games // 2, secrets.randbits(48))
    return StartQualifying(
        tournament_id, entry.agent_id, entry.version, tuple(drawn), takes_openings
    )


def verdict_on(tournament_id: str, state: Tournament, entry: Entry) -> JudgeEntry | None:
    """The command that judges an agent's next entry, if it can be judged now."""
    action = JudgeEntry(tournament_id, entry.agent_id, entry.version)
    return action if judge_entry(state, action).events else None
