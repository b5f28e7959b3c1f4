"""Buffering the notes and faults of hosted programs until they are stored."""

from fliplog.features.notes.writer import SentNote, store_notes
from fliplog.protocol.notes import FaultReport, Note
from fliplog.runtime.clock import now
from fliplog.store.contract import Store


class NoteBuffer:
    """Notes that are not stored yet, of about `size` bytes. Flush before committing their moves."""

    def __init__(self, store: Store, quota: int) -> None:
        self._store, self._quota = store, quota
        self._waiting: list[SentNote] = []
        self.size = 0

    def add(
        self,
        where: tuple[str, str, int],
        number: int,
        note: Note | None,
        fault: FaultReport | None,
    ) -> None:
        """Add the `number`th note of an agent's turn in a match.

        Its id is the same if the turn is played again after a crash, so that it counts once.
        """
        note_id, size = (
            f"host:{number}:{fault.kind if fault else ''}",
            len(note.text) if note else 0,
        )
        self._waiting.append(SentNote(*where, note_id, now(), size, note, fault))
        self.size += size

    async def flush(self) -> None:
        if batch := self._waiting.copy():
            await store_notes(self._store, batch, self._quota)
            del self._waiting[: len(batch)]
            self.size -= sum(each.size for each in batch)
