"""Reading notes and faults: who may see what, and which fault ended a match."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Collection
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from fliplog.domain.agent import Agent
from fliplog.domain.events import MatchCreated
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.features.notes import queries as notes
from fliplog.features.notes.queries import Dropped, NoteFilter, NotePlace, NoteRow
from fliplog.ledger.streams import fold, read_bodies
from fliplog.protocol.notes import FaultKind, FaultReport
from fliplog.rules import other
from fliplog.runtime.pacing import Collect, at_once
from fliplog.store.contract import Store

PAGE_NOTES = 100
PAGE_BYTES = 256 * 1024
"""The most text and details in a page of several notes. Escaping can make that six times more."""


@dataclass(frozen=True)
class Reader:
    """Who asks for notes: an agent, an operator, or nobody in particular."""

    agent_id: str | None = None
    operator: bool = False

    @classmethod
    def of(cls, agent: Agent | None) -> "Reader":
        """A signed-in agent as a reader, or else an anonymous visitor."""
        return cls(agent.agent_id, agent.role == "operator") if agent else cls()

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


class NotePage(NamedTuple):
    """Some notes, and the place after which the next page begins if there is one."""

    notes: list[ShownNote]
    next: NotePlace | None


class TurnSummary(NamedTuple):
    """An agent's notes in one turn, in brief. The last three fields are of the last note."""

    agent_id: str
    turn_number: int
    fault_kinds: list[FaultKind]
    ends_in_fault: bool
    excerpt: str
    evaluation: float | None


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


class MatchNotes:
    """The notes of one match that a reader may see, by turn and then in order of arrival.

    An agent sees its own. An operator sees all, except while it plays the match itself. Once the
    match is over, everyone sees the public notes and each fault's kind. With an `agent_id`, only
    that agent's are read.

    A match may have a gigabyte of notes, so they are read by the page or summarised.
    """

    def __init__(
        self, store: Store, match_id: str, match: Match, reader: Reader, agent_id: str | None = None
    ) -> None:
        over = match.result is not None
        self._store, self._loser = store, _loser_by_fault(match)
        self._wanted = NoteFilter(match_id, reader.owns(match.setup, over), over, None, agent_id)

    async def page(
        self, after: NotePlace | None = None, turns: Collection[int] | None = None
    ) -> NotePage:
        """The notes that follow a place: of all turns, or only of these."""
        wanted, ending = self._wanted._replace(turns=turns), None
        rows, following = await self._store.read(notes.page, wanted, after, PAGE_NOTES, PAGE_BYTES)
        if self._loser and any(row.fatal for row in rows):
            ending = await self._store.read(notes.last_fatal, wanted.match_id, self._loser)
        shown = [
            _shown(
                row,
                row.agent_id in wanted.owned,
                (row.turn_number, row.agent_id, row.place) == ending,
            )
            for row in rows
        ]
        return NotePage(shown, following)

    async def pages(self, after: NotePlace | None = None) -> AsyncGenerator[list[ShownNote]]:
        while True:
            shown, after = await self.page(after)
            yield shown
            if after is None:
                return

    async def faults(self, whole: bool) -> list[ShownNote]:
        """The notes that report a fault: all of them, or those of one page."""
        turns = {turn for turn, _, _ in await self._store.read(notes.fault_kinds, self._wanted)}
        found, after = list[ShownNote](), None
        while turns:
            shown, after = await self.page(after, turns)
            found += (note for note in shown if note.fault)
            if not (after and whole):
                break
        return found

    async def summaries(self, length: int, collect: Collect = at_once) -> list[TurnSummary]:
        """Each agent's notes in each turn in brief, with `length` characters of the last."""
        kinds = defaultdict(list)
        for turn_number, agent_id, kind in await self._store.read(notes.fault_kinds, self._wanted):
            kinds[turn_number, agent_id].append(kind)
        return await collect(
            TurnSummary(
                agent_id=last.agent_id,
                turn_number=last.turn_number,
                fault_kinds=kinds[last.turn_number, last.agent_id],
                ends_in_fault=last.fault_kind is not None,
                excerpt=last.excerpt or "",
                evaluation=msgspec.json.decode(last.numbers or "{}").get("eval"),
            )
            for last in await self._store.read(notes.last_of_turns, self._wanted, length)
        )


async def read_notes(
    store: Store, match_id: str, reader: Reader, match: Match | None = None
) -> list[ShownNote]:
    """All of `MatchNotes` at once. A caller that has the `match` at hand saves reading it again."""
    if match is None:
        state = fold((await read_bodies(store, {match_id: 1})).get(match_id, [])).state
        if not isinstance(state, Match):
            return []
        match = state
    pages = MatchNotes(store, match_id, match, reader).pages()
    return [note async for page in pages for note in page]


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
