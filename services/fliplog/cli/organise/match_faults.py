"""The faults of a match, as `match show` tells them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fliplog.display.note_text import note_details
from fliplog.domain.match.state import Match
from fliplog.features.notes import failed_tries
from fliplog.features.notes.reading import OPERATOR, MatchFault, MatchNotes, ShownNote
from fliplog.protocol.notes import FaultKind
from fliplog.rules import Square, other
from fliplog.store.contract import Store


class Faults(NamedTuple):
    """The report of the fault that ended a match, and each player's count of forgiven ones."""

    fatal: ShownNote | None
    forgiven: dict[str, Counter[FaultKind]]


async def read_faults(store: Store, match_id: str, match: Match) -> Faults:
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
    return Faults(fatal, forgiven)


def tell_faults(fault: MatchFault | None, legal: Sequence[Square], faults: Faults) -> Iterator[str]:
    """The lines below a board that marks the `legal` moves. Agents' text is not escaped yet."""
    if fault:
        yield f"Fault of {fault.agent_id} on turn {fault.turn_number}: {fault.kind}"
        if legal:
            yield f"  In the position above, it could play (*): {', '.join(map(str, legal))}"
        if faults.fatal:
            yield from note_details(faults.fatal)
    for player, counts in faults.forgiven.items():
        if counts:
            counted = ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items()))
            yield f"Forgiven faults of {player}: {counted}."
