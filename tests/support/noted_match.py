"""A match with notes and faults, for the tests of what shows them."""

import secrets

from fliplog.features.notes import queries as notes
from fliplog.features.notes.queries import NoteRow
from fliplog.projections.follow import catch_up
from fliplog.protocol.messages import encode
from fliplog.protocol.notes import FaultReport
from tests.support.arena import RESIGN, move

HOSTILE = '=1+1,"x"\n<script>alert(1)</script>\x1b[2J\rFault of bob'
CRASH = FaultReport("crashed", True, "<b>said", "It died of signal 11.", ("one\x1b[0m", "<i>two"))


async def note(arena, match_id, agent_id, turn, text=None, fault=None, public=False, **numbers):
    """Store a note as it is."""
    row = NoteRow(
        *(match_id, agent_id, turn, secrets.token_hex(8), 0, 0, public),
        numbers=encode(numbers).decode() if numbers else None,
        fault_kind=fault and fault.kind,
        fatal=bool(fault and fault.fatal),
        size=len(text or ""),
        dropped=None,
        fault_details=fault and encode(fault).decode(),
        text=text,
    )
    assert await arena.store.write(notes.add, [row], 2**30, 100) == ["stored"]


async def play(arena, match_id, moves):
    for _ in range(moves):
        match = await arena.state(match_id)
        square = match.board.legal_moves(match.to_move)[0]
        await arena.send(match.players[match.to_move], match_id, move(*square))


async def noted_match(arena, ended=True):
    """Four moves on 4×4. Alice fails twice before her first, and crashes on turn 4."""
    match_id = await arena.match(size=4)
    await arena.send("alice", match_id, move(1, 1))
    await play(arena, match_id, 4)
    await note(arena, match_id, "alice", 0, "mumbling", FaultReport("unreadable"), tokens=5)
    await note(arena, match_id, "alice", 0, HOSTILE, eval=3, tokens=70)
    await note(arena, match_id, "bob", 1, "bob's secret", eval=2.5)
    await note(arena, match_id, "alice", 2, "alice's secret", eval=-1e18)
    await note(arena, match_id, "bob", 3, "for everyone", public=True)
    if ended:
        await arena.send("alice", match_id, RESIGN)
        await note(arena, match_id, "alice", 4, fault=CRASH)
    await catch_up(arena.store)
    return match_id
