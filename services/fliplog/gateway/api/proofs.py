"""Routes for the proofs of results. Anyone may read."""

from functools import partial

from fastapi import Response

from fliplog.audit.proofs.format import Proof
from fliplog.audit.proofs.making import InPlayError, prove
from fliplog.audit.tree.growth import REQUEST_WAIT_SECONDS
from fliplog.domain.tournament.state import tournament_stream
from fliplog.gateway.api.audit import private_log_key
from fliplog.gateway.api.responses import NO_STORE, ApiRouter, attachment, download
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext, ungated

router = ApiRouter("/v1", "Audit")


@router.get("/matches/{match_id}/proof")
@ungated
async def match_proof(request: RequestContext, match_id: str) -> Proof | Response:
    """Get the proof of a finished match, for `fliplog audit verify --proof`."""
    async with request.gateway.reads.admitted(request.caller):
        await request.queries.seats(match_id)
    return await _proof(request, match_id, f"fliplog-{match_id}", "match_in_play")


@router.get("/tournaments/{tournament_id}/proof")
@ungated
async def tournament_proof(request: RequestContext, tournament_id: str) -> Proof | Response:
    """Get the proof of a tournament that is over, with all its matches."""
    async with request.gateway.reads.admitted(request.caller):
        await request.reports.require_tournament(tournament_id)
    stream, name = tournament_stream(tournament_id), f"fliplog-tournament-{tournament_id}"
    return await _proof(request, stream, name, "tournament_in_play")


async def _proof(request: RequestContext, subject: str, name: str, in_play: str) -> Response:
    """Stream a proof. All its work is done in the gate; only its wait for the tree is not."""
    gateway, reads = request.gateway, request.gateway.reads
    key, throttled = await private_log_key(gateway), partial(reads.admitted, request.caller)
    seconds = 0 if request.is_head else REQUEST_WAIT_SECONDS
    try:
        with gateway.limits.stream(request.caller):
            pieces = await prove(gateway.store, gateway.identity, key, subject, seconds, throttled)
    except InPlayError as error:
        raise ProblemError(in_play, str(error)) from None
    headers = NO_STORE | attachment(f"{name}-proof.json")
    return download(request, b"", pieces, headers=headers, media_type="application/json")
