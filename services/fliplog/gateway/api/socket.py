"""`GET /v1/socket`, in plain ASGI: admitting an agent, then reading and writing its frames."""

import asyncio
import hmac
from contextlib import ExitStack, suppress
from functools import partial

from msgspec.structs import replace
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from fliplog.application.gateway_url import LOG_HEADER
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.match.state import Match
from fliplog.errors import UnavailableError
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.http.limits import MAX_UPLOAD_BYTES, VISITOR
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.live.frames import frame_of, ids_in, read_frame
from fliplog.gateway.live.peer import POLICY_VIOLATION, TRY_AGAIN_LATER, Peer
from fliplog.gateway.queries import KEY_AGE_MS
from fliplog.gateway.refusals import wrong_token
from fliplog.projections.rows import final_turns
from fliplog.protocol.commands import LARGEST_COMMAND
from fliplog.protocol.messages import encode
from fliplog.protocol.signatures import agent_of, token_of
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import first_completed, together
from fliplog.runtime.socket_connection import MAY_HOLD
from fliplog.store.queries.command_history import RefusalKind

TOKEN_CHECK_SECONDS = 1.0
CLOSE_SECONDS = 1.0
"""How long the closing frame may wait for a reader to make room for it."""


class Sockets:
    """A gateway's sockets, as an ASGI application."""

    def __init__(self, gateway: GatewayContext) -> None:
        self._gateway = gateway
        self._peers: set[Peer] = set()
        self._stamps = [
            (b"fliplog-epoch", gateway.identity.epoch.encode()),
            (LOG_HEADER.encode(), gateway.identity.log_id.encode()),
        ]

    async def run(self) -> None:
        """Do the work that all sockets share, until cancelled."""
        await together(
            self._gateway.pipeline.run(self._gateway.subscriptions), self._check_tokens()
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        gateway = self._gateway
        await receive()
        with ExitStack() as held, suppress(OSError):
            try:
                peer = await self._admit(scope)
                held.enter_context(gateway.limits.stream(peer.agent_id))
                held.enter_context(gateway.subscriptions.listen("turns", peer.agent_id, peer))
                peer.send_first([peer.turn_frame(turn) for turn in await self._stored_turns(peer)])
            except (ProblemError, UnavailableError) as error:
                await self._turn_away(error)(scope, receive, send)
                return
            self._peers.add(peer)
            held.callback(self._peers.remove, peer)
            held.enter_context(gateway.presence.connected(peer.agent_id, "socket"))
            scope["state"][MAY_HOLD] = partial(
                self._may_hold, peer, held.enter_context(ExitStack())
            )
            held.callback(scope["state"].pop, MAY_HOLD)
            await send({"type": "websocket.accept", "headers": self._stamps})
            sides = self._read(peer, receive), self._write(peer, send), self._fill_gaps(peer)
            if closing := await first_completed(*sides, peer.closing):
                code, reason = closing
                async with asyncio.timeout(CLOSE_SECONDS):
                    await send({"type": "websocket.close", "code": code, "reason": reason})

    def _may_hold(self, peer: Peer, counted: ExitStack, size: int) -> bool:
        """Count a large frame that is still arriving toward its agent's uploads."""
        counted.close()
        try:
            counted.enter_context(self._gateway.limits.uploading(peer.agent_id, size))
        except ProblemError:
            return False
        return True

    def _turn_away(self, error: Exception) -> ASGIApp:
        if not isinstance(error, ProblemError):
            error = ProblemError("unavailable", "The database cannot be read; try again soon.")
        response = error.response()
        response.raw_headers += self._stamps
        return response

    async def _admit(self, scope: Scope) -> Peer:
        """Authenticate by the header alone: any site's page can open a socket with a cookie."""
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        token = token.strip()
        agent_id = await self._owner_of(token) if scheme.lower() == "bearer" else None
        address = scope["client"][0] if scope["client"] else "nowhere"
        self._gateway.limits.charge(agent_id or f"{VISITOR}{address}")
        if agent_id is None:
            if token:
                kind = await wrong_token(self._gateway.queries, token)
                self._gateway.refusals.add(kind, now(), None)
            advice = "Send an agent's current token, as in Authorization: Bearer TOKEN."
            raise ProblemError("unauthenticated", advice)
        if self._gateway.life.draining:
            raise ProblemError("unavailable", "This gateway is stopping; connect again.")
        return Peer(agent_id, token)

    async def _owner_of(self, token: str) -> str | None:
        if claimed := agent_of(token):
            for age_ms in (KEY_AGE_MS, 0):
                if self._is_current(token, await self._gateway.queries.agent(claimed, age_ms)):
                    return claimed
        return None

    def _is_current(self, token: str, agent: object) -> bool:
        if not isinstance(agent, Agent) or agent.revoked:
            return False
        return hmac.compare_digest(token_of(self._gateway.secret, agent), token)

    async def _check_tokens(self) -> None:
        """Close the sockets whose tokens were revoked or rotated. One read serves them all."""
        while True:
            await asyncio.sleep(TOKEN_CHECK_SECONDS)
            if not (peers := {peer: agent_stream(peer.agent_id) for peer in self._peers}):
                continue
            with suppress(UnavailableError):
                streams = await self._gateway.ledger.streams.fresh(set(peers.values()))
                for peer, stream_id in peers.items():
                    if not self._is_current(peer.token, streams[stream_id].state):
                        peer.close(POLICY_VIOLATION, "unauthenticated")

    async def _read(self, peer: Peer, receive: Receive) -> None:
        gateway = self._gateway
        while (event := await receive())["type"] == "websocket.receive":
            received_at, text = now(), event.get("text")
            frame = event["bytes"] if text is None else text.encode()
            try:
                gateway.limits.charge(peer.agent_id)
                command = read_frame(frame, peer.agent_id)
                if command.note and peer.note_bytes > MAX_UPLOAD_BYTES:
                    most = MAX_UPLOAD_BYTES >> 20
                    raise ProblemError("rate_limited", f"The limit is {most} MiB under way.")
                gateway.activity.notice()
                gateway.pipeline.send(peer, command, received_at)
            except ProblemError as error:
                self._refuse(peer, frame, error)

    def _refuse(self, peer: Peer, frame: bytes, error: ProblemError) -> None:
        """Answer with a problem, and record it: with no receipt, that is the frame's only trace."""
        command_id, match_id = ids_in(frame)
        peer.send(frame_of("problem", encode(replace(error.problem, command_id=command_id))))
        kind = RefusalKind("gateway", error.problem.code, peer.agent_id)
        self._gateway.refusals.add(kind, now(), frame[:LARGEST_COMMAND], match_id)

    async def _write(self, peer: Peer, send: Send) -> None:
        while True:
            await peer.has_unsent.wait()
            while frame := peer.next_frame():
                await send({"type": "websocket.send", "text": frame})
            peer.has_unsent.clear()

    async def _fill_gaps(self, peer: Peer) -> tuple[int, str]:
        """After each gap in the subscription, send the turns that it may have lost."""
        while True:
            await peer.has_gap.wait()
            peer.has_gap.clear()
            try:
                turns = await self._stored_turns(peer)
            except UnavailableError:
                return TRY_AGAIN_LATER, "unavailable"
            for turn in turns:
                peer.send(peer.turn_frame(turn))

    async def _stored_turns(self, peer: Peer) -> list[bytes]:
        """The open turns, and the final ones of the peer's matches that ended unheard."""
        turns = list(await self._gateway.queries.open_turns(peer.agent_id))
        if peer.matches:
            streams = await self._gateway.ledger.streams.fresh(set(peer.matches))
            for match_id, stream in streams.items():
                if isinstance(stream.state, Match) and stream.state.result:
                    finals = final_turns(match_id, stream.state)
                    turns += [turn for turn in finals if turn.agent_id == peer.agent_id]
        return [encode(turn) for turn in turns]
