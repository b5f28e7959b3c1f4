"""A turn as it is published and served: the stored view, with today's deadline."""

from msgspec import Raw

from fliplog.domain import clock, instants
from fliplog.domain.match import Match
from fliplog.domain.view import views
from fliplog.protocol.messages import Turn, encode
from fliplog.store.rows import TurnRow
from fliplog.store.uptime import Uptime


def deadline_of(turn: TurnRow, uptime: Uptime) -> int:
    return clock.deadline(turn.offered_at, turn.allowance_ms, uptime.outages_for(turn.agent_id))


def open_turn(turn: TurnRow, view: str, uptime: Uptime) -> Turn[Raw]:
    deadline = instants.to_text(deadline_of(turn, uptime))
    return Turn(turn.match_id, turn.agent_id, Raw(view), deadline, None, turn.bank_ms)


def final_turns(match_id: str, match: Match) -> list[Turn[Raw]]:
    """One for each agent of a match that is over. An imported game has none."""
    return [
        Turn(match_id, view.you, Raw(encode(view)), None, match.result)
        for mark, view in views(match).items()
        if match.setup.seats[mark].agent_id
    ]
