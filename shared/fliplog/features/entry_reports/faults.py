"""An entrant's faults in a tournament's match, each with its position."""

from collections.abc import Sequence
from typing import NamedTuple

from fliplog.domain.match.state import Match
from fliplog.features.matches.replay import Frame
from fliplog.features.notes import failed_tries
from fliplog.features.notes.reading import OPERATOR, MatchNotes, ShownNote, read_fault
from fliplog.protocol.notes import FaultKind
from fliplog.store.contract import Store


class EntrantFault(NamedTuple):
    """One fault, with the `position` in which it happened. It is `fatal` if it lost the game."""

    match_id: str
    kind: FaultKind
    fatal: bool
    position: Match
    note: ShownNote | None = None


async def read_faults(
    store: Store, match_id: str, frames: Sequence[Frame], name: str, whole: bool = True
) -> list[EntrantFault]:
    """An entrant's faults in one match: those reported for it, and those that the arena saw.

    Unless they are wanted `whole`, only one page of its reports is read.
    """

    def position(turn_number: int) -> Match:
        return frames[min(turn_number, len(frames) - 1)].match

    match, found = frames[-1].match, []
    for note in await MatchNotes(store, match_id, match, OPERATOR, name).faults(whole):
        if fault := note.fault:
            found.append(
                EntrantFault(match_id, fault.kind, fault.fatal, position(note.turn_number), note)
            )
    rejected = [
        EntrantFault(match_id, each.kind, False, position(each.turn_number))
        for each in await store.read(failed_tries.of_matches, [match_id])
        if each.agent_id == name and each.turn_number is not None
        for _ in range(each.tries)
    ]
    ending = await read_fault(store, match_id, match)
    if ending and ending.agent_id == name and not any(fault.fatal for fault in found):
        last = EntrantFault(match_id, ending.kind, True, position(ending.turn_number))
        if (as_a_try := last._replace(fatal=False)) in rejected:
            rejected.remove(as_a_try)
        found.append(last)
    return sorted(rejected + found, key=lambda fault: (fault.position.turn_number, fault.fatal))
