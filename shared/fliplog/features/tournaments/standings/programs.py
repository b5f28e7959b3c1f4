"""Which versions of the entrants' programs played a tournament's games."""

from collections import Counter

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.state import Tournament, seats

SHORT_DIGEST_LENGTH = 12


class ProgramVersion(JsonStruct, frozen=True):
    """A program, and how many of the results that stand are its. The `current` one plays on."""

    agent_id: str
    digest: str
    games: int
    current: bool


def program_versions(state: Tournament) -> list[ProgramVersion]:
    """Each entrant's current program, and any earlier one whose results stand."""
    current = state.digests
    if state.entries:
        sent = (entry.submission for entry in state.entries.current.values())
        current = current | {each.agent_id: each.digest for each in sent if each.digest}
    games = Counter(dict.fromkeys(current.items(), 0))
    for result in state.sheet.results():
        if result.digests and not (
            state.entries and result.game in state.schedule.qualifying.games
        ):
            games.update((seats(result)[mark], digest) for mark, digest in result.digests.items())
    return [
        ProgramVersion(name, digest, count, digest == current.get(name))
        for (name, digest), count in sorted(games.items())
    ]
