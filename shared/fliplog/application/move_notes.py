"""Putting notes beside the moves that they belong to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fliplog.application.notes import Reader, ShownNote
from fliplog.protocol.messages import encode
from fliplog.records.writing.game import Game
from fliplog.records.writing.tables import NoteCells
from fliplog.store.queries.failed_tries import FailedTries


def by_frame(notes: Iterable[ShownNote], last: int) -> dict[int, list[ShownNote]]:
    """Notes by the turn number of the frame that shows them.

    An answer to view N makes frame N + 1. A turn that no move ended stays with the `last` frame.
    """
    grouped = defaultdict(list)
    for note in notes:
        grouped[min(note.turn_number + 1, last)].append(note)
    return dict(grouped)


def by_turn(notes: Iterable[ShownNote]) -> dict[tuple[str, int], list[ShownNote]]:
    """Notes by their agent, and the turn number of the view that it answered."""
    grouped = defaultdict(list)
    for note in notes:
        grouped[note.agent_id, note.turn_number].append(note)
    return dict(grouped)


def note_of_move(turn: Sequence[ShownNote]) -> ShownNote | None:
    """The move's own note among an agent's in one turn: the last, unless that tells of a fault."""
    return turn[-1] if turn and not turn[-1].fault else None


def note_cells(
    game: Game, notes: Iterable[ShownNote], rejected: Iterable[FailedTries], reader: Reader
) -> Iterable[NoteCells]:
    """The note columns of each of a game's placements, made on demand.

    Like a fault's kind, the count of failed tries is the owner's until the match is over.
    """
    turns, counts = by_turn(notes), Counter[tuple[str, int | None]]()
    for each in rejected:
        counts[each.agent_id, each.turn_number] += each.tries
    owned = reader.owns(game.setup, over=bool(game.end))
    for turn_number, placed in enumerate(game.placements):
        player = game.name(placed.mark)
        turn = turns.get((player, turn_number), [])
        own = note_of_move(turn)
        earlier = [_as_try(note) for note in turn if note is not own]
        failed = counts[player, turn_number] + sum(note.fault is not None for note in turn)
        yield NoteCells(
            text=own.text if own else None,
            numbers=encode(own.numbers).decode() if own and own.numbers else None,
            failed_tries=failed if (game.end or player in owned) and not game.imported else None,
            try_notes=encode(earlier).decode() if earlier else None,
        )


def _as_try(note: ShownNote) -> dict[str, object]:
    return {"text": note.text, "numbers": note.numbers, "fault": note.fault}
