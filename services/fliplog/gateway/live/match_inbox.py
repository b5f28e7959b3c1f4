"""The inbox of a request that waits for its turn in one match."""

import msgspec

from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.live.subscriptions import Inbox
from fliplog.protocol import signatures
from fliplog.queue.contract import Message


class _View(JsonStruct, frozen=True):
    turn_number: int


class _Turn(JsonStruct, frozen=True):
    """The fields of a turn that say whether it is the awaited one."""

    match_id: str
    view: _View
    seed: int | None = None


_read_turn = msgspec.json.Decoder(_Turn).decode


class MatchInbox(Inbox):
    """An inbox that holds the latest of an agent's turns in one match, and wakes for no other."""

    def __init__(self, match_id: str, token: str, epoch: str) -> None:
        super().__init__(1)
        self._match_id, self._token, self._epoch = match_id, token, epoch
        self._latest: Message | None = None

    def put(self, message: Message) -> None:
        if message.key == self._match_id:
            self._latest = message
            super().put(message)

    def turn_since(self, turn_number: int) -> msgspec.Raw | None:
        """The latest turn as it was published, if it is ours and no older than a turn number.

        Give the number that the log had at some time during the request. The turn was then still
        to be answered at that time or later, however late or often the queue delivers it.
        """
        message = self._latest
        if not message or not message.value or message.headers.get("epoch") != self._epoch:
            return None
        signature = message.headers.get("signature", "")
        if not signatures.verify(self._token, "turn", message.value, signature):
            return None
        turn = _read_turn(message.value)
        is_current = turn.match_id == self._match_id and turn.view.turn_number >= turn_number
        # A house bot's turn has the match's seed, which HTTP never gives.
        return msgspec.Raw(message.value) if is_current and turn.seed is None else None
