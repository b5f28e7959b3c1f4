"""Storing notes in the background, within their bounds, and erasing old ones."""

import asyncio
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec import Struct
from sqlalchemy import Connection

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.errors import UnavailableError
from fliplog.features.notes import queries as notes
from fliplog.features.notes.queries import NoteRow
from fliplog.ledger.execute import Ledger
from fliplog.protocol.limits import is_id
from fliplog.protocol.messages import Receipt, encode
from fliplog.protocol.note_json import parse_leniently
from fliplog.protocol.notes import CUT, FaultReport, Note, read_fault_report, read_note
from fliplog.protocol.signatures import without_tokens
from fliplog.runtime.logs import log
from fliplog.store.contract import Store

MAX_PER_TURN = 64
MAX_MS_AFTER_END = 60 * 60 * 1000
"""How long after its end a match still takes notes."""
MAX_WAITING_BYTES = 64 * 2**20
"""The most bytes of notes that may wait to be stored. One agent may have a quarter of them."""
BATCH_BYTES = 128 * 1024
FLUSH_SECONDS = 5
_OVERHEAD_BYTES = 4096
"""What any note counts for, besides its bytes, in a batch and while it waits."""
_MAX_ATTEMPTS = 20
_ERASE_BATCH = 100

NoteStatus = Literal[
    "stored",
    "cut",
    "duplicate",
    "over_quota",
    "too_many",
    "unusable",
    "unknown_match",
    "not_a_player",
    "unknown_turn",
    "match_over",
    "overloaded",
    "unavailable",
]


class SentNote(Struct, frozen=True):
    """A note from an authenticated agent. One from inside an action is still unparsed JSON."""

    agent_id: str
    match_id: str
    turn_number: int
    note_id: str
    entered_at: int
    size: int
    note: Note | bytes | None
    fault: FaultReport | None = None


def from_action(note: bytes, receipt: Receipt, answered: int | None, at: int) -> SentNote:
    """The note that came inside an action.

    It belongs to the turn that the action `answered`, or else to the one that its receipt shows.
    """
    current = receipt.turn_number or 0
    if answered is None or not 0 <= answered <= current:
        answered = current - 1 if receipt.status == "accepted" else current
    match_id, note_id = receipt.match_id or "", f"action:{receipt.command_id}"
    return SentNote(receipt.agent_id, match_id, answered, note_id, at, len(note), note)


def from_body(
    body: object, agent_id: str, match_id: str, note_id: str, at: int, size: int
) -> SentNote | None:
    """A note that was sent by itself; None unless it is an object with a whole `turnNumber`."""
    if not isinstance(body, dict) or type(turn_number := body.get("turnNumber")) is not int:
        return None
    note, fault = read_note(body), read_fault_report(body.get("fault"))
    return SentNote(agent_id, match_id, turn_number, f"note:{note_id}", at, size, note, fault)


class _QueuedNote(NamedTuple):
    """A queued note, and the status that its sender may be waiting for."""

    sent: SentNote
    status: asyncio.Future[NoteStatus]

    @property
    def weight(self) -> int:
        return self.sent.size + _OVERHEAD_BYTES


class NoteWriter:
    """A process's one writer of notes. It runs only while some wait.

    It makes one small transaction at a time, so that moves never queue behind many, and takes the
    agents in turn. Each agent's notes are stored in the order in which they came.
    """

    def __init__(self, ledger: Ledger, quota: int, max_waiting: int = MAX_WAITING_BYTES) -> None:
        self._ledger, self._quota, self._max_waiting_bytes = ledger, quota, max_waiting
        self._queues: dict[str, deque[_QueuedNote]] = {}
        self._weights: Counter[str] = Counter()
        self._task: asyncio.Task[None] | None = None

    def submit(self, sent: SentNote) -> asyncio.Future[NoteStatus]:
        """Queue a note, without waiting. The future never raises; do not cancel it."""
        waiting = _QueuedNote(sent, asyncio.get_running_loop().create_future())
        own, in_all = self._weights[sent.agent_id], self._weights.total()
        if own > self._max_waiting_bytes / 4 or in_all > self._max_waiting_bytes:
            waiting.status.set_result("overloaded")
            return waiting.status
        self._queues.setdefault(sent.agent_id, deque()).append(waiting)
        self._weights[sent.agent_id] += waiting.weight
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())
        return waiting.status

    async def flush(self) -> None:
        """Store what waits, as far as that takes no longer than `FLUSH_SECONDS`."""
        if self._task and not self._task.done():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._task, FLUSH_SECONDS)

    async def _work(self) -> None:
        while self._queues:
            agent_id = next(iter(self._queues))
            queue, batch, weight = self._queues.pop(agent_id), [], 0
            while queue and weight < BATCH_BYTES:
                batch.append(queue.popleft())
                weight += batch[-1].weight
            if queue:
                self._queues[agent_id] = queue
            statuses = await self._store_with_retries([each.sent for each in batch])
            self._weights -= Counter({agent_id: weight})
            for each, status in zip(batch, statuses, strict=True):
                each.status.set_result(status)

    async def _store_with_retries(self, batch: list[SentNote]) -> list[NoteStatus]:
        for _ in range(_MAX_ATTEMPTS):
            try:
                return await self._store(batch)
            except UnavailableError:
                await asyncio.sleep(0.5)
            except Exception as error:
                # Not the error's text, which can quote the note.
                log.error("notes failed", agentId=batch[0].agent_id, cause=type(error).__name__)
                break
        return ["unavailable"] * len(batch)

    async def _store(self, batch: list[SentNote]) -> list[NoteStatus]:
        match_ids = {sent.match_id for sent in batch if is_id(sent.match_id)}
        streams = await self._ledger.streams.fresh(match_ids) if match_ids else {}
        states = {match_id: stream.state for match_id, stream in streams.items()}
        rows = await asyncio.to_thread(
            lambda: [
                _reason_to_refuse(sent, states.get(sent.match_id)) or _row(sent) for sent in batch
            ]
        )
        return await self._ledger.store.write(_add, rows, self._quota)


def _reason_to_refuse(sent: SentNote, match: object) -> NoteStatus | None:
    if not isinstance(match, Match):
        return "unknown_match"
    if match.own_mark(sent.agent_id) is None:
        return "not_a_player"
    return None if 0 <= sent.turn_number <= match.turn_number else "unknown_turn"


def _row(sent: SentNote) -> NoteRow | NoteStatus:
    note, fault = sent.note, sent.fault
    if isinstance(note, bytes):
        note = read_note(parse_leniently(note))
    if not (note or fault):
        return "unusable"
    note = note or Note()
    details = encode(fault) if fault and fault != FaultReport(fault.kind, fault.fatal) else b""
    return NoteRow(
        match_id=sent.match_id,
        agent_id=sent.agent_id,
        turn_number=sent.turn_number,
        note_id=without_tokens(sent.note_id),
        place=0,
        noted_at=sent.entered_at,
        public=note.public,
        numbers=encode(note.numbers).decode() if note.numbers else None,
        fault_kind=fault.kind if fault else None,
        fatal=bool(fault and fault.fatal),
        size=len(note.text.encode()) + len(details),
        dropped=None,
        fault_details=details.decode() or None,
        text=note.text or None,
    )


def _add(
    connection: Connection, rows: Sequence[NoteRow | NoteStatus], quota: int
) -> list[NoteStatus]:
    match_ids = {row.match_id for row in rows if isinstance(row, NoteRow)}
    ends = {match_id: notes.ended_at(connection, match_id) for match_id in match_ids}

    def if_in_time(row: NoteRow) -> NoteRow | NoteStatus:
        ended_at = ends[row.match_id]
        return "match_over" if ended_at and row.noted_at > ended_at + MAX_MS_AFTER_END else row

    rows = [if_in_time(row) if isinstance(row, NoteRow) else row for row in rows]
    usable = [row for row in rows if isinstance(row, NoteRow)]
    outcomes = iter(notes.add(connection, usable, quota, MAX_PER_TURN))

    def status(row: NoteRow) -> NoteStatus:
        added = next(outcomes)
        return "cut" if added == "stored" and row.text and row.text.endswith(CUT) else added

    return [status(row) if isinstance(row, NoteRow) else row for row in rows]


async def store_notes(store: Store, batch: Sequence[SentNote], quota: int) -> None:
    """Store notes whose matches, players and turns need no checking."""
    await store.write(_add, [_row(sent) for sent in batch], quota)


class Erased(JsonStruct, frozen=True):
    """How many notes lost their text, and how many bytes of quota that freed."""

    notes: int
    freed_bytes: int


async def erase_notes(
    store: Store, before: int, agent_id: str | None = None, tournament_id: str | None = None
) -> Erased:
    """Erase the text and fault details of older notes, in steps short enough for play to go on."""
    count = freed = 0
    for writer in [agent_id] if agent_id else await store.read(notes.writers):
        while sizes := await store.write(notes.erase, writer, before, _ERASE_BATCH, tournament_id):
            count, freed = count + len(sizes), freed + sum(sizes)
    return Erased(count, freed)
