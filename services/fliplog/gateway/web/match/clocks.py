"""The clocks on a match's page: what each player has left for the move, and for the game."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fliplog.domain import events, instants
from fliplog.domain.clock import Clock
from fliplog.domain.match.state import Match, begin
from fliplog.domain.match.timing import RECOVERY_MS, Credit, Timing
from fliplog.features.matches.replay import Frame
from fliplog.gateway.request import RequestContext
from fliplog.rules import Mark, other
from fliplog.rules.squares import MARKS
from fliplog.runtime.clock import now
from fliplog.store.contract import Store
from fliplog.store.queries.heartbeats import outages_between


class ClockReading(NamedTuple):
    """One figure of a player's clock: the time left for a `move`, or for the whole `game`."""

    kind: Literal["move", "game"]
    left_ms: int
    is_running: bool

    @property
    def figure(self) -> str:
        """The time as `9:58.7`, `1:59:58` or `2 d 23:59:58`. clocks.js writes it the same way."""
        seconds, ms = divmod(max(0, self.left_ms), 1000)
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        if not hours:
            return f"{minutes}:{seconds:02}.{ms // 100}"
        days, hours = divmod(hours, 24)
        return f"{f'{days} d ' if days else ''}{hours}:{minutes:02}:{seconds:02}"


async def read_clocks(
    request: RequestContext, match_id: str, played: Sequence[Frame], turn: int
) -> dict[Mark, list[ClockReading]]:
    """Each player's clock at a turn: as it began or, for the last, as it stands or stopped."""
    match, is_last = played[turn].match, turn == len(played) - 1
    clock = match.setup.clock
    if clock is None:
        return {}
    mover, spent_ms = None, 0
    if is_last and match.to_move:
        mover, spent_ms = match.to_move, await _spent_so_far(request, match_id, match)
    elif is_last and match.result and match.result.reason != "completed":
        mover, spent_ms = await _unfinished_turn(request.store, clock, played)

    def readings(mark: Mark) -> list[ClockReading]:
        spent, running = spent_ms if mark == mover else 0, mark == match.to_move == mover
        found = []
        if clock.per_move_ms:
            found.append(ClockReading("move", clock.per_move_ms - spent, running))
        if clock.initial_ms:
            found.append(ClockReading("game", match.banks_ms[mark] - spent, running))
        return found

    return {mark: readings(mark) for mark in MARKS}


async def _spent_so_far(request: RequestContext, match_id: str, match: Match) -> int:
    """The milliseconds that the open turn has cost its player: none until it is offered."""
    turn = await request.queries.open_turn(match_id)
    if not (turn and turn.deadline):
        return 0
    due_in = max(0, instants.from_text(turn.deadline) - now())
    return max(0, match.allowance_ms - due_in)


async def _unfinished_turn(
    store: Store, clock: Clock, played: Sequence[Frame]
) -> tuple[Mark | None, int]:
    """The mark whose turn was open when the match ended, and the milliseconds that it had used.

    The log has a turn's offer only for a time-out. Any other turn is timed from the move before.
    """
    final, mover, began = played[-1].match, None, ""
    for event in (event for frame in played for event in frame.events):
        match event.data:
            case events.MatchCreated() as created:
                mover, began = begin(created).to_move, event.at
            case events.DiscPlaced(mark) | events.TurnSkipped(mark):
                mover, began = other(mark), event.at
            case events.MatchEnded(lost_result=None) as ended if mover:
                allowance = clock.allowance(final.banks_ms[mover])
                if ended.reason == "timeout":
                    return mover, allowance
                since, until = instants.from_text(began), instants.from_text(event.at)
                outages = await store.read(outages_between, since - RECOVERY_MS, until)
                credit = Credit.of(outages).to(final.players[mover], since)
                return mover, min(allowance, Timing(since, until, allowance, credit).charged_ms)
    return None, 0
