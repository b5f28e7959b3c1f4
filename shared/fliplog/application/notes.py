"""Reading notes and faults: who may see what, and which fault ended a match."""

from dataclasses import dataclass

import msgspec

from fliplog.domain.events import MatchCreated
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.ledger.streams import fold, read_bodies
from fliplog.protocol.notes import FaultKind, FaultReport
from fliplog.rules import other
from fliplog.store.contract import Store
from fliplog.store.queries import notes
from fliplog.store.queries.notes import Dropped, Excerpts, NoteRow


@dataclass(frozen=True)
class Reader:
    """Who asks for notes: an agent, an operator, or nobody in particular."""

    agent_id: str | None = None
    operator: bool = False

    def owns(self, setup: MatchCreated, over: bool) -> set[str]:
        """Those of a match's agents whose private notes this reader may see.

        What a hosted program wrote is for operators, whoever has the token of its id.
        """
        hosted = {seat.agent_id: seat.hosted for seat in setup.seats.values() if seat.agent_id}
        sees_all = self.operator and (over or self.agent_id not in hosted)
        return {each for each in hosted if sees_all or (each == self.agent_id and not hosted[each])}


NOBODY = Reader()
OPERATOR = Reader(operator=True)


class ShownNote(JsonStruct, frozen=True):
    """As much of a note as its reader may see. `dropped` says why its text is gone, if it is."""

    agent_id: str
    turn_number: int
    text: str | None
    numbers: dict[str, int | float]
    fault: FaultReport | None
    public: bool = False
    dropped: Dropped | None = None


class MatchFault(JsonStruct, frozen=True):
    """The fault that ended a match. It is always the loser's."""

    agent_id: str
    kind: FaultKind
    turn_number: int


def ending_kind(reason: str | None, reported: FaultKind | None) -> FaultKind | None:
    """The kind of fault behind a result's reason, given the loser's fatal report of that turn."""
    if reason == "forfeit":
        return "illegal_move"
    if reason == "timeout":
        return reported or "too_slow"
    return reported if reason == "resignation" else None


async def read_fault(store: Store, match_id: str, match: Match) -> MatchFault | None:
    """The fault that ended a match, if one did. Anyone may know it."""
    loser = _loser_by_fault(match)
    if loser is None or match.result is None:
        return None
    reason = match.result.reason
    # A resignation takes a turn number of its own, after that of the view that it answered.
    turn_number = match.turn_number - 1 if reason == "resignation" else match.turn_number
    kind = ending_kind(reason, await store.read(notes.fatal_kind, match_id, loser, turn_number))
    return MatchFault(loser, kind, turn_number) if kind else None


async def read_notes(
    store: Store,
    match_id: str,
    reader: Reader,
    match: Match | None = None,
    excerpts: Excerpts | None = None,
) -> list[ShownNote]:
    """The notes of a match that this reader may see, by turn and then in order of arrival.

    An agent sees its own. An operator sees all, except while it plays the match itself. Once the
    match is over, everyone sees the public notes and each fault's kind. A caller that has the
    `match` at hand saves reading it again.
    """
    if match is None:
        state = fold((await read_bodies(store, {match_id: 1})).get(match_id, [])).state
        if not isinstance(state, Match):
            return []
        match = state
    over = match.result is not None
    owned = reader.owns(match.setup, over)
    if not (owned or over):
        return []
    rows = await store.read(notes.of_match, match_id, owned, excerpts)
    loser = _loser_by_fault(match)
    ending = next((row for row in reversed(rows) if row.fatal and row.agent_id == loser), None)
    return [
        _shown(row, row.agent_id in owned, row is ending)
        for row in rows
        if row.agent_id in owned or (over and (row.public or row.fault_kind))
    ]


def _loser_by_fault(match: Match) -> str | None:
    """The agent that resigned, ran out of time or forfeited. An imported game has no agents."""
    result = match.result
    if result and result.winner_mark and result.reason in ("resignation", "timeout", "forfeit"):
        return match.setup.seats[other(result.winner_mark)].agent_id
    return None


def _shown(row: NoteRow, owned: bool, fatal: bool) -> ShownNote:
    """A row for its reader. `fatal` is the arena's judgement, whatever the report claimed."""
    fault = FaultReport(row.fault_kind, fatal) if row.fault_kind else None
    if owned and row.fault_details:
        reported = msgspec.json.decode(row.fault_details, type=FaultReport)
        fault = msgspec.structs.replace(reported, fatal=fatal)
    if not (owned or row.public):
        return ShownNote(row.agent_id, row.turn_number, None, {}, fault)
    numbers = msgspec.json.decode(row.numbers) if row.numbers else {}
    return ShownNote(
        row.agent_id, row.turn_number, row.text, numbers, fault, row.public, row.dropped
    )
