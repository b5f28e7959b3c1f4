"""Routes for auditing: log checkpoints, and verifying a match."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from fastapi import Response

from fliplog.audit.log_checkpoint import LogCheckpoint, take_log_checkpoint
from fliplog.audit.log_key import public_half, signing_key, stored_public_key
from fliplog.audit.mirror.kept import read_signed
from fliplog.audit.report import Report
from fliplog.audit.verify import verify
from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.gateway.api.admission import AgentRequest
from fliplog.gateway.api.responses import NO_STORE, ApiRouter, json_response
from fliplog.gateway.context import GatewayContext
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext
from fliplog.protocol.commands import is_id
from fliplog.runtime.logs import log

router = ApiRouter("/v1", "Audit")


class LogKey(JsonStruct, frozen=True):
    """A log's public key."""

    log_id: str
    algorithm: str
    key: str


@router.get("/checkpoint")
async def current_checkpoint(request: RequestContext) -> LogCheckpoint | Response:
    """Get a log checkpoint: every partition's head, signed.

    Keep it, to prove later that history has not changed.
    """
    gateway = request.gateway
    if key := await private_log_key(gateway):
        signed = await take_log_checkpoint(gateway.store, gateway.identity, key)
    else:
        signed = (await gateway.store.read(read_signed)).checkpoint
    return json_response(signed, headers=NO_STORE)


@router.get("/checkpoint/key")
async def checkpoint_key(request: RequestContext) -> LogKey:
    """Get the public key that signs log checkpoints and tree heads, in hex."""
    gateway = request.gateway
    if not (key := await gateway.store.read(stored_public_key)):
        private = await private_log_key(gateway)
        assert private, "a mirror has its arena's public key"
        key = public_half(private)
    return LogKey(gateway.identity.log_id, "Ed25519", key)


@router.get("/matches/{match_id}/verification")
async def verification(match_id: str, request: AgentRequest) -> Report:
    """Verify a match again from the log.

    For operators. It is refereed, and its receipts and board are checked.
    """
    request.require_operator()
    gateway = request.gateway
    is_match = is_id(match_id) and ":" not in match_id
    report = await verify(gateway.store, gateway.identity, match_id) if is_match else Report()
    if report.ok and not report.matches:
        raise ProblemError("unknown_match", "There is no such match; check its id.")
    return report


async def private_log_key(gateway: GatewayContext) -> Ed25519PrivateKey | None:
    """The log's private key, or None for a mirror, which passes on what its arena signed.

    A gateway on Kafka makes no key: it may have no lasting home.
    """
    if gateway.identity.is_mirror:
        return None
    try:
        return await signing_key(gateway.store, gateway.settings, not gateway.settings.kafka)
    except UsageError as error:
        log.error("cannot sign with the log's key", cause=str(error))
        raise ProblemError(
            "unavailable",
            "This gateway lacks the log's key. Set its FLIPLOG_CHECKPOINT_KEY, "
            "or run `fliplog audit checkpoint` with its FLIPLOG_HOME.",
        ) from None
