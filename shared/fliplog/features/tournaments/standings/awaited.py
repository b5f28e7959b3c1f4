"""The players for whom a tournament's games wait, as a report lists them."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.wording import plural


class AwaitedPlayer(JsonStruct, frozen=True):
    """A player, and how many games wait for it: until it connects, or else until `next_try_at`."""

    agent_id: str
    games: int
    next_try_at: str | None


def waiting_lines(awaited: Sequence[AwaitedPlayer]) -> Iterator[str]:
    """For whom games wait, as sentences."""
    if away := [_with_games(each) for each in awaited if not each.next_try_at]:
        names = f"{', '.join(away[:-1])} and {away[-1]}" if away[1:] else away[0]
        yield f"Waiting for {names} to connect."
    for each in awaited:
        if each.next_try_at:
            yield (
                f"Waiting for {_with_games(each)}, who made no move at the last try. "
                f"The next try is at {datetime.fromisoformat(each.next_try_at):%H:%M:%S} UTC."
            )


def _with_games(player: AwaitedPlayer) -> str:
    return f"{player.agent_id} ({plural(player.games, 'game')})"
