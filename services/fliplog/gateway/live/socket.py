"""`GET /v1/socket`, in plain ASGI: admitting an agent, then reading and writing its frames."""

import asyncio
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial

from msgspec import Raw
from msgspec.structs import replace
from starlette.datastructures import Headers, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fliplog.errors import UnavailableError
from fliplog.features.command_history.queries import RefusalKind
from fliplog.features.command_history.refusals import RefusalRecorder
from fliplog.features.presence.recorder import PresenceRecorder
from fliplog.gateway.http.authentication import Authenticator, bearer_token, token_required
from fliplog.gateway.http.buffers import Reservation, visitor_name
from fliplog.gateway.http.common_headers import identity_headers
from fliplog.gateway.http.limits import BYTES_PER_WORK_UNIT, Limits
from fliplog.gateway.http.parameters import unknown_parameter
from fliplog.gateway.http.problems import ProblemError, as_problem
from fliplog.gateway.live.commands import CommandSender, Decided, Outcome
from fliplog.gateway.live.connection import (
    FRAMES_PER_SLICE,
    MAX_DEBT_SECONDS,
    POLICY_VIOLATION,
    TRY_AGAIN_LATER,
    AgentConnection,
)
from fliplog.gateway.live.frames import OutgoingFrame, ids_in, read_frame
from fliplog.gateway.live.subscriptions import Subscriptions
from fliplog.gateway.queries import Queries
from fliplog.protocol.commands import MAX_COMMAND_BYTES
from fliplog.protocol.messages import Turn, encode
from fliplog.runtime.clock import now
from fliplog.runtime.http.socket_connection import MAY_HOLD
from fliplog.runtime.lifetime import Lifetime, first_completed
from fliplog.store.queries.identity import Identity

TOKEN_CHECK_SECONDS = 1.0
CLOSE_SECONDS = 1.0
"""How long the closing frame may wait for a reader to make room for it."""


@dataclass
class Sockets:
    """A gateway's sockets, as an ASGI application."""

    authenticator: Authenticator
    limits: Limits
    queries: Queries
    subscriptions: Subscriptions
    commands: CommandSender
    refusals: RefusalRecorder
    presence: PresenceRecorder
    identity: Identity
    life: Lifetime
    _connections: set[AgentConnection] = field(default_factory=set, init=False)

    async def check_tokens(self) -> None:
        """Close the sockets whose tokens are revoked or rotated, until cancelled."""
        while True:
            await asyncio.sleep(TOKEN_CHECK_SECONDS)
            tokens = list({connection.token for connection in self._connections})
            with suppress(UnavailableError):
                owners = await asyncio.gather(*(self.authenticator.by_token(t, 0) for t in tokens))
                lapsed = {token for token, owner in zip(tokens, owners, strict=True) if not owner}
                for connection in self._connections:
                    if connection.token in lapsed:
                        connection.close(POLICY_VIOLATION, "unauthenticated")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        with ExitStack() as held, suppress(OSError):
            try:
                connection = held.enter_context(closing(await self._admit(scope)))
                held.enter_context(self.limits.stream(connection.agent_id))
                # Or an agent that was closed for its frames could go on by connecting again.
                await self.limits.parsing.wait(connection.agent_id, 0)
                held.enter_context(
                    self.subscriptions.listen("turns", connection.agent_id, connection)
                )
                connection.send_stored(
                    await self.queries.open_turns(connection.agent_id), first=True
                )
            except (ProblemError, UnavailableError) as error:
                await self._handshake_error(error)(scope, receive, send)
                return
            self._connections.add(connection)
            held.callback(self._connections.remove, connection)
            held.enter_context(self.presence.connected(connection.agent_id, "socket"))
            too_slow = partial(connection.close, TRY_AGAIN_LATER, "too_slow")
            arriving = held.enter_context(
                closing(self.limits.buffers.reserve(connection.agent_id, too_slow))
            )
            scope["state"][MAY_HOLD] = partial(_may_hold, arriving)
            held.callback(scope["state"].pop, MAY_HOLD)
            await send({"type": "websocket.accept", "headers": identity_headers(self.identity)})
            sides = (
                self._read(connection, receive),
                _write(connection, send),
                self._fill_gaps(connection),
            )
            if closed_as := await first_completed(*sides, connection.closing):
                code, reason = closed_as
                async with asyncio.timeout(CLOSE_SECONDS):
                    await send({"type": "websocket.close", "code": code, "reason": reason})

    def _handshake_error(self, error: Exception) -> ASGIApp:
        response = as_problem(error).response()
        response.raw_headers += identity_headers(self.identity)
        return response

    async def _admit(self, scope: Scope) -> AgentConnection:
        """Authenticate by the header alone: any site's page can open a socket with a cookie."""
        token = bearer_token(Headers(scope=scope))
        agent = await self.authenticator.by_token(token)
        self.limits.charge(agent.agent_id if agent else visitor_name(scope))
        if agent is None:
            if token:
                self.refusals.add(await self.authenticator.failed_login(token), now(), None)
            raise token_required(token)
        if query := QueryParams(scope["query_string"]):
            raise unknown_parameter(next(iter(query)))
        if self.life.draining:
            raise ProblemError("unavailable", "This gateway is stopping; connect again.")
        return AgentConnection(agent.agent_id, token, self.limits)

    async def _read(self, connection: AgentConnection, receive: Receive) -> tuple[int, str] | None:
        while (event := await receive())["type"] == "websocket.receive":
            if not self._handle_frame(connection, _pop_frame(event)):
                return TRY_AGAIN_LATER, "rate_limited"
        return None

    def _handle_frame(self, connection: AgentConnection, frame: bytes) -> bool:
        """Send a frame's command, or refuse it. False if its agent is beyond its allowance."""
        received_at = now()
        if len(frame) > MAX_COMMAND_BYTES and not self._may_parse(connection, frame):
            return False
        try:
            self.limits.charge(connection.agent_id)
            command = read_frame(frame, connection.agent_id, connection.token)
            note_bytes = len(command.note or b"")
            if note_bytes > MAX_COMMAND_BYTES and not connection.reservation.has_room(note_bytes):
                raise self.limits.buffers_full()
            self.commands.submit(command, received_at, partial(_answer, connection, note_bytes))
            connection.reservation.add(note_bytes)
        except ProblemError as error:
            self._refuse(connection, frame, error)
            return self._may_parse(connection, frame)
        return True

    def _may_parse(self, connection: AgentConnection, frame: bytes) -> bool:
        units = max(1, len(frame) / BYTES_PER_WORK_UNIT)
        return self.limits.parsing.borrow(connection.agent_id, units) <= MAX_DEBT_SECONDS

    def _refuse(self, connection: AgentConnection, frame: bytes, error: ProblemError) -> None:
        """Answer with a problem, and record it: with no receipt, that is the frame's only trace."""
        command_id, match_id = ids_in(frame)
        connection.send(
            OutgoingFrame("problem", encode(replace(error.problem, command_id=command_id)))
        )
        kind = RefusalKind("gateway", error.problem.code, connection.agent_id)
        self.refusals.add(kind, now(), frame[:MAX_COMMAND_BYTES], match_id)

    async def _fill_gaps(self, connection: AgentConnection) -> tuple[int, str]:
        """After each gap in the subscription, send the turns that it may have lost."""
        while True:
            await connection.has_gap.wait()
            connection.has_gap.clear()
            try:
                connection.send_stored(await self._missed_turns(connection))
            except (ProblemError, UnavailableError):
                return TRY_AGAIN_LATER, "unavailable"

    async def _missed_turns(self, connection: AgentConnection) -> list[Turn[Raw]]:
        """The open turns, and the final ones of its matches that ended during the gap."""
        offered = await self.queries.open_turns(connection.agent_id)
        others = connection.matches.difference(turn.match_id for turn in offered)
        return offered + await self.queries.final_turns(connection.agent_id, list(others))


def _may_hold(arriving: Reservation, size: int) -> bool:
    """Count a large frame that is still arriving toward its agent's buffers, if it fits."""
    fits = arriving.has_room(size - arriving.size)
    if fits:
        arriving.add(size - arriving.size)
    return fits


def _answer(connection: AgentConnection, note_bytes: int, outcome: Outcome) -> None:
    connection.reservation.release(note_bytes)
    if isinstance(outcome, Decided):
        connection.send(OutgoingFrame("receipt", outcome.encoded))
    else:
        connection.send(OutgoingFrame("problem", encode(outcome.problem)))


async def _write(connection: AgentConnection, send: Send) -> None:
    while True:
        await connection.has_unsent.wait()
        for _ in range(FRAMES_PER_SLICE):
            if not (frame := connection.next_frame()):
                break
            await send({"type": "websocket.send", "text": frame.text()})
        else:
            await asyncio.sleep(0)


def _pop_frame(event: Message) -> bytes:
    """Take the frame out of its event, which lives on while the next is awaited."""
    text = event.pop("text", None)
    frame: bytes = event.pop("bytes") if text is None else text.encode()
    return frame
