"""An agent's socket or stream of turns, and the frames that wait to be sent on it."""

import asyncio
import sys
from collections import deque
from collections.abc import Iterable
from functools import partial

import msgspec

from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.http.limits import Limits
from fliplog.gateway.live.frames import OutgoingFrame
from fliplog.gateway.live.subscriptions import Inbox
from fliplog.protocol import signatures
from fliplog.protocol.messages import Turn, encode
from fliplog.queue.contract import Message

POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013
MAX_DEBT_SECONDS = 1.0
"""A connection cannot wait for its allowance of work, so it is closed this far beyond it."""
FRAMES_PER_SLICE = 64
_FRAME_OVERHEAD_BYTES = 100


class _TurnResult(JsonStruct, frozen=True):
    """The fields of a turn that say whether it is the final one."""

    match_id: str
    result: object = None


_read_result = msgspec.json.Decoder(_TurnResult).decode


class AgentConnection(Inbox):
    """One connection's state, and the inbox of its agent's turns. Close it when it ends.

    `matches` are those of which it has been sent a turn, but not the final one. Unsent frames
    count toward its agent's buffers, and it is closed if it is evicted from those.
    """

    def __init__(self, agent_id: str, token: str, limits: Limits) -> None:
        super().__init__(0)
        self.agent_id, self.token = agent_id, token
        self.matches: set[str] = set()
        self.has_unsent, self.has_gap = asyncio.Event(), asyncio.Event()
        self.closing: asyncio.Future[tuple[int, str]] = asyncio.get_running_loop().create_future()
        too_slow = partial(self.close, TRY_AGAIN_LATER, "too_slow")
        self.reservation = limits.buffers.reserve(agent_id, too_slow)
        self._deliveries = limits.deliveries
        self._unsent: deque[OutgoingFrame] = deque()

    def put(self, message: Message) -> None:
        if self.closing.done():
            return
        if self._deliveries.borrow(self.agent_id, 1) > MAX_DEBT_SECONDS:
            self.close(TRY_AGAIN_LATER, "rate_limited")
            return
        value = message.value or b""
        if signatures.verify(self.token, "turn", value, message.headers.get("signature", "")):
            outcome = _read_result(value)
            self._track(outcome.match_id, outcome.result is None)
            self.send(OutgoingFrame("turn", value))

    def interrupt(self) -> None:
        self.has_gap.set()
        self.has_unsent.set()

    def send(self, frame: OutgoingFrame) -> None:
        """Queue a frame, without waiting."""
        if not self.closing.done():
            self._unsent.append(frame)
            self.has_unsent.set()
            self.reservation.add(len(frame.value) + _FRAME_OVERHEAD_BYTES)

    def send_stored(self, turns: Iterable[Turn[msgspec.Raw]], first: bool = False) -> None:
        """Queue turns that were read from the database: last, or `first`, before all that wait."""
        already_queued = len(self._unsent)
        for turn in turns:
            self._track(turn.match_id, turn.result is None)
            self.send(OutgoingFrame("turn", encode(turn)))
        if first:
            self._unsent.rotate(-already_queued)

    def next_frame(self) -> OutgoingFrame | None:
        frame = self._unsent.popleft() if self._unsent else None
        if frame:
            self.reservation.release(len(frame.value) + _FRAME_OVERHEAD_BYTES)
        if not self._unsent:
            self.has_unsent.clear()
        return frame

    def close(self, code: int = 1000, reason: str = "") -> None:
        """Drop what is unsent, and have the connection closed. The reason is a problem's code."""
        self._unsent.clear()
        self.reservation.close()
        if not self.closing.done():
            self.closing.set_result((code, reason))

    def _track(self, match_id: str, is_in_play: bool) -> None:
        if is_in_play:
            self.matches.add(sys.intern(match_id))  # An agent's connections share the string.
        else:
            self.matches.discard(match_id)
