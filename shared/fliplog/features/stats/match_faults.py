"""Reading the faults of both players in one match."""

from collections import Counter
from typing import NamedTuple

from fliplog.domain.match.state import Match
from fliplog.features.notes import failed_tries
from fliplog.features.notes.reading import OPERATOR, MatchNotes, ShownNote
from fliplog.protocol.notes import FaultKind
from fliplog.rules import other
from fliplog.store.contract import Store


class MatchFaults(NamedTuple):
    """The report of the fault that ended a match, and each player's count of forgiven ones."""

    fatal: ShownNote | None
    forgiven: dict[str, Counter[FaultKind]]


async def read_faults(store: Store, match_id: str, match: Match) -> MatchFaults:
    """Read the faults that players reported, and count the tries that the arena rejected too."""
    fatal, forgiven = None, {player: Counter[FaultKind]() for player in match.players.values()}
    pages = MatchNotes(store, match_id, match, OPERATOR).pages()
    async for note in (note async for page in pages for note in page):
        if note.fault and note.fault.fatal:
            fatal = note
        elif note.fault:
            forgiven[note.agent_id][note.fault.kind] += 1
    for rejected in await store.read(failed_tries.of_matches, [match_id]):
        if rejected.agent_id in forgiven:
            forgiven[rejected.agent_id][rejected.kind] += rejected.tries
    if (result := match.result) and result.reason == "forfeit" and result.winner_mark:
        # The last illegal move was not forgiven.
        forgiven[match.players[other(result.winner_mark)]] -= Counter(["illegal_move"])
    return MatchFaults(fatal, forgiven)
