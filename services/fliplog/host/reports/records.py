"""What each entrant did in a tournament: its games, its faults and its slowest move."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from fliplog.domain.events import DiscPlaced, GameEnded
from fliplog.domain.tournament.state import Tournament, seats
from fliplog.features.entry_reports.faults import EntrantFault, read_faults
from fliplog.features.matches.replay import Frame, replay
from fliplog.features.tournaments.standings.table import scored
from fliplog.store.contract import Store


class TimedMove(NamedTuple):
    """A move, by what it cost on the clock."""

    charged_ms: int
    match_id: str
    turn_number: int


@dataclass
class EntrantRecord:
    """One entrant's part in a tournament. It holds nothing that another entrant's program wrote."""

    qualifying: list[GameEnded] = field(default_factory=list)
    main_stage: list[GameEnded] = field(default_factory=list)
    faults: list[EntrantFault] = field(default_factory=list)
    slowest: TimedMove | None = None


async def read_records(
    store: Store, state: Tournament, names: Iterable[str]
) -> dict[str, EntrantRecord]:
    """The records of these entrants, by their ids in lower case. Annulled games are left out."""
    records = {name.lower(): EntrantRecord() for name in names}
    for result in scored(state):
        ours = {mark: name for mark, name in seats(result).items() if name.lower() in records}
        frames = await replay(store, result.match_id) if ours and result.match_id else []
        for mark, name in ours.items():
            record = records[name.lower()]
            in_main_stage = result.game in state.schedule.main.games
            (record.main_stage if in_main_stage else record.qualifying).append(result)
            if not (result.match_id and frames):
                continue
            record.faults += await read_faults(store, result.match_id, frames, name)
            for move in _timed_moves(result.match_id, frames, mark):
                if not record.slowest or move.charged_ms > record.slowest.charged_ms:
                    record.slowest = move
    return records


def _timed_moves(match_id: str, frames: Sequence[Frame], mark: str) -> Iterator[TimedMove]:
    for before, after in pairwise(frames):
        placed = after.events[0].data
        if isinstance(placed, DiscPlaced) and placed.mark == mark and not placed.opening:
            yield TimedMove(placed.charged_ms, match_id, before.match.turn_number)
