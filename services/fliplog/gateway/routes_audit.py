"""Checkpoints, and verifying a match."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from fastapi import APIRouter, Response

from fliplog.audit import checkpoint, keys
from fliplog.audit.report import Report
from fliplog.audit.verify import verify
from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.gateway.call import AgentCall, AnyCall, answer
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.openapi import described
from fliplog.gateway.problems import ProblemError
from fliplog.protocol.commands import is_id
from fliplog.runtime.logs import log
from fliplog.store.queries import audit

router = APIRouter(prefix="/v1", tags=["Audit"])


class CheckpointKey(JsonStruct, frozen=True):
    log_id: str
    algorithm: str
    key: str


@router.get("/checkpoint", **described(checkpoint.Checkpoint))
async def current_checkpoint(call: AnyCall) -> Response:
    """The log's heads, signed. Keep it, to prove later that history has not changed."""
    desk = call.desk
    response = answer(await checkpoint.take(desk.store, desk.identity, await _signing_key(desk)))
    response.headers["Cache-Control"] = "no-store"
    return response


@router.get("/checkpoint/key", **described(CheckpointKey))
async def checkpoint_key(call: AnyCall) -> Response:
    """The public key that signs this log's checkpoints, in hex."""
    desk = call.desk
    key = await desk.store.read(audit.public_key) or keys.public_half(await _signing_key(desk))
    return answer(CheckpointKey(desk.identity.log_id, "Ed25519", key))


@router.get("/matches/{match_id}/verification", **described(Report, token=True))
async def verification(match_id: str, call: AgentCall) -> Response:
    """For operators: referee a match again, and check its receipts, board and views."""
    call.require_operator()
    desk = call.desk
    is_match = is_id(match_id) and ":" not in match_id
    report = await verify(desk.store, desk.identity, match_id) if is_match else Report()
    if report.ok and not report.matches:
        raise ProblemError("unknown_match", "There is no such match; check its id.")
    return answer(report)


async def _signing_key(desk: GatewayContext) -> Ed25519PrivateKey:
    """A gateway on Kafka is one of several, and may have no lasting home: it invents no key."""
    try:
        return await keys.signing_key(desk.store, desk.settings, not desk.settings.kafka)
    except UsageError as error:
        log.error("cannot sign checkpoints", cause=str(error))
        raise ProblemError(
            "unavailable",
            "This gateway lacks the log's key. Set its FLIPLOG_CHECKPOINT_KEY, "
            "or run `fliplog audit checkpoint` with its FLIPLOG_HOME.",
        ) from None
