"""A history with every kind of ending, and ways round the database's guard to spoil it."""

import hashlib
import json

from sqlalchemy import delete, insert, select, update

from fliplog.audit.verify import verify
from fliplog.projections.follow import catch_up
from fliplog.rules import Board, transcript
from fliplog.store.tables import cursors, events, heads, matches, receipts
from tests.support.arena import move


async def play(arena, match_id, moves=999):
    """Each side takes its first legal move."""
    while moves and (match := await arena.state(match_id)).to_move:
        square = match.board.legal_moves(match.to_move)[0]
        await arena.send(match.players[match.to_move], match_id, move(*square), match.turn_number)
        moves -= 1
    return match_id


def first_moves(size):
    """The transcript of a game in which each side takes its first legal move."""
    board, mark, squares = Board.start(size), "B", []
    while mark:
        squares.append(board.legal_moves(mark)[0])
        board = board.play(mark, squares[-1])
        mark = board.next_to_move(mark)
    return transcript(squares)


async def finished_match(arena):
    match_id = await play(arena, await arena.match(size=4))
    await catch_up(arena.store)
    return match_id


async def audit(arena, **options):
    return await verify(arena.store, arena.database.identity, **options)


async def found(arena, **options):
    return [(f.check, f.stream_id, f.version) for f in (await audit(arena, **options)).faults]


async def drop_guard(arena, tables=("events", "receipts")):
    for table in tables:
        if arena.database.settings.database().startswith("sqlite"):
            await arena.sql(f"DROP TRIGGER IF EXISTS {table}_no_update")
            await arena.sql(f"DROP TRIGGER IF EXISTS {table}_no_delete")
        else:
            await arena.sql(f"DROP TRIGGER IF EXISTS {table}_append_only ON {table}")


async def rewrite(arena, match_id, change, erase_traces=False):
    """Put `change(events)` in a match's place, and recompute every position and hash."""
    await drop_guard(arena)
    await arena.store.write(_rewrite, match_id, change(await arena.events(match_id)), erase_traces)
    arena.store.witness.forget()  # Whoever can do the rest can delete the witness file too.


def _rewrite(connection, match_id, forged, erase_traces):
    rows = connection.execute(select(events).order_by("partition", "position")).mappings().all()
    tips = dict.fromkeys(connection.scalars(select(heads.c.partition)), (0, bytes(32)))
    remaining, previous, kept = iter(forged), None, []
    for row in map(dict, rows):
        if row["stream_id"] == match_id:
            if (event := next(remaining, None)) is None:
                continue
            event |= {"version": row["version"], "prevHash": previous}
            row |= {"body": json.dumps(event, separators=(",", ":")), "type": event["type"]}
            previous = hashlib.sha256(row["body"].encode()).hexdigest()
        position, running = tips[row["partition"]]
        running = hashlib.sha256(running + hashlib.sha256(row["body"].encode()).digest()).digest()
        tips[row["partition"]] = position + 1, running
        kept.append(row | {"position": position + 1, "log_hash": running})
    connection.execute(delete(events))
    connection.execute(insert(events), kept)
    for number, (position, running) in tips.items():
        head = update(heads).where(heads.c.partition == number)
        connection.execute(head.values(position=position, log_hash=running))
    connection.execute(update(cursors).values(projected=0, published=0))
    connection.execute(delete(matches))
    if erase_traces:
        still = [event["commandId"] for event in forged]
        of_match = delete(receipts).where(receipts.c.match_id == match_id)
        connection.execute(of_match.where(receipts.c.command_id.not_in(still)))
