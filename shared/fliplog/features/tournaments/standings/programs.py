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
    games = Counter(dict.fromkeys(state.digests.items(), 0))
    for result in state.sheet.results():
        if result.digests:
            games.update((seats(result)[mark], digest) for mark, digest in result.digests.items())
    return [
        ProgramVersion(name, digest, count, digest == state.digests.get(name))
        for (name, digest), count in sorted(games.items())
    ]
