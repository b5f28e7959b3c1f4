"""The command service's care of a note that came inside an action."""

import asyncio
import json

from fliplog.command.matchmaker import Matchmaker
from fliplog.command.service import Intake
from fliplog.features.notes.reading import OPERATOR, read_notes
from fliplog.features.notes.writer import NoteWriter
from fliplog.protocol.sealing import seal
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from tests.support.arena import SECRET, move, until


async def handled(arena, writer, match, note):
    """An intake that has just handled a move with this note, and that move's message."""
    intake = Intake(arena.ledger, MemoryQueue(8), "1", SECRET, Matchmaker(arena.ledger), writer)
    sealed = {"sealed": seal(arena.tokens["alice"], json.dumps(note).encode())}
    sent = arena.entry("alice", match, move(2, 3) | {"note": sealed}, 0, "once")
    message = Message(match, sent.signed, {"signature": sent.signature}, now())
    await intake.handle([message])
    return intake, message


class DeadWriter:
    """The writer of a process that is killed before it stores anything."""

    def submit(self, sent):
        return asyncio.Future()


async def test_an_action_is_delivered_again_until_its_note_is_stored(arena):
    match = await arena.match()
    killed, message = await handled(arena, DeadWriter(), match, "why")
    assert killed.unfinished() == [message]

    restarted, _ = await handled(arena, NoteWriter(arena.ledger, 1000), match, "why")
    await until(lambda: not restarted.unfinished())

    assert [note.text for note in await read_notes(arena.store, match, OPERATOR)] == ["why"]
    assert (await arena.state(match)).turn_number == 1


async def test_a_dropped_note_is_recorded_as_a_refusal(arena):
    writer = NoteWriter(arena.ledger, 1000)
    intake, _ = await handled(arena, writer, await arena.match(), {"txt": "mistyped"})
    await until(lambda: not intake.unfinished())
    await intake.refusals.flush()
    assert await arena.sql("SELECT reason FROM refusals") == [("note_unusable",)]
