"""What the runner needs of HTTP and of Kafka, and what the two have in common."""

from collections import OrderedDict
from collections.abc import AsyncGenerator, Mapping
from typing import Any, Protocol

import msgspec

from fliplog.client.errors import ClientError
from fliplog.domain.clock import Clock
from fliplog.domain.commands import Move, Resign, Seek
from fliplog.domain.match.view import View
from fliplog.protocol.messages import Receipt, Turn
from fliplog.protocol.signatures import agent_of

Action = Move | Resign | Mapping[str, Any]
ClockTerms = Clock | Mapping[str, int] | None

ENDINGS_REMEMBERED = 100_000


class Transport(Protocol):
    agent_id: str
    patience: float | None

    async def begin(self) -> list[str]:
        """Make first contact. Gives the matches that are known to await a move of ours."""

    def stream_turns(self) -> AsyncGenerator[Turn[View], None]:
        """Each turn and each ending once, for ever."""

    async def act(self, match_id: str, action: Action, turn_number: int | None) -> Receipt: ...

    async def find_match(self, terms: Seek) -> str:
        """Seek until there is a match, and give its id."""


class Sightings:
    """Tells a new turn from a repeated or an overtaken one. `open` has each match's latest."""

    def __init__(self) -> None:
        self.open: dict[str, Turn[View] | None] = {}
        self.ended: OrderedDict[str, None] = OrderedDict()
        self._epoch: str | None = None

    def enter(self, epoch: str | None) -> None:
        """After a backup was restored, turns that we have answered may be open again."""
        if self._epoch not in (None, epoch):
            self.open = dict.fromkeys(self.open)
            self.ended.clear()
        self._epoch = epoch

    def is_new(self, turn: Turn[View]) -> bool:
        latest = self.open.get(turn.match_id)
        if turn.match_id in self.ended:
            return False
        if turn.result:
            self.open.pop(turn.match_id, None)
            self.ended[turn.match_id] = None
            if len(self.ended) > ENDINGS_REMEMBERED:
                self.ended.popitem(last=False)
        elif latest and turn.view.turn_number <= latest.view.turn_number:
            return False
        else:
            self.open[turn.match_id] = turn
        return True


def on_wire(action: Action) -> object:
    """JSON encoders know a dict, but not every mapping."""
    return dict(action) if isinstance(action, Mapping) else action


def owner_of(token: str) -> str:
    agent_id = agent_of(token)
    if agent_id is None:
        raise ClientError(
            "That is not a Fliplog token. Set FLIPLOG_TOKEN to what `fliplog agent add NAME` "
            "prints, which begins with `flp.`.",
            "unauthenticated",
        )
    return agent_id


def seek_terms(opponent: str | None, size: int, clock: ClockTerms, mark: str | None) -> Seek:
    """Raises ClientError for terms that the server would refuse."""
    timing = msgspec.to_builtins(clock) if isinstance(clock, Clock) else clock
    wanted = {"opponent": opponent, "size": size, "clock": timing, "mark": mark}
    try:
        return msgspec.convert(wanted, Seek)
    except msgspec.ValidationError as error:
        raise ClientError(f"Cannot seek such a game: {error}.") from None
