"""The agent at the far end of one socket, and the frames that wait to be written to it."""

import asyncio
from collections import deque

import msgspec

from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.live.frames import frame_of
from fliplog.gateway.live.subscriptions import Inbox
from fliplog.protocol import signatures
from fliplog.queue.contract import Message

MAX_UNSENT_BYTES = 16 * 2**20
"""In bytes. A reader that falls further behind is dropped."""
POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013


class _Outcome(JsonStruct, frozen=True):
    """As much of a turn as says whether it is the final one."""

    match_id: str
    result: object = None


_read_outcome = msgspec.json.Decoder(_Outcome).decode


class Peer(Inbox):
    """One socket's state, and the inbox of its agent's turns.

    `matches` are those of which it has been sent a turn, but not the final one.
    """

    def __init__(self, agent_id: str, token: str) -> None:
        super().__init__(0)
        self.agent_id, self.token = agent_id, token
        self.matches: set[str] = set()
        self.in_flight = self.note_bytes = 0
        self.has_unsent, self.has_gap = asyncio.Event(), asyncio.Event()
        self.closing: asyncio.Future[tuple[int, str]] = asyncio.get_running_loop().create_future()
        self._unsent: deque[str] = deque()
        self._unsent_bytes = 0

    def put(self, message: Message) -> None:
        value = message.value or b""
        if signatures.verify(self.token, "turn", value, message.headers.get("signature", "")):
            self.send(self.turn_frame(value))

    def interrupt(self) -> None:
        self.has_gap.set()

    def turn_frame(self, turn: bytes) -> str:
        """Frame a turn, and remember whether its match goes on."""
        outcome = _read_outcome(turn)
        if outcome.result is None:
            self.matches.add(outcome.match_id)
        else:
            self.matches.discard(outcome.match_id)
        return frame_of("turn", turn)

    def send(self, frame: str) -> None:
        """Put a frame in line, without waiting."""
        if self._unsent_bytes > MAX_UNSENT_BYTES:
            self.close(TRY_AGAIN_LATER, "too_slow")
        if not self.closing.done():
            self._unsent.append(frame)
            self._unsent_bytes += len(frame)
            self.has_unsent.set()

    def send_first(self, frames: list[str]) -> None:
        """Put frames at the head of the line."""
        self._unsent.extendleft(reversed(frames))
        self._unsent_bytes += sum(map(len, frames))
        self.has_unsent.set()

    def next_frame(self) -> str | None:
        if not self._unsent:
            return None
        self._unsent_bytes -= len(self._unsent[0])
        return self._unsent.popleft()

    def close(self, code: int, reason: str) -> None:
        """Have the socket closed. The reason is a problem's code."""
        if not self.closing.done():
            self.closing.set_result((code, reason))
