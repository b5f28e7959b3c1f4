"""Routes for the results tree, in the formats of c2sp.org/tlog-tiles. Anyone may read them."""

from typing import Any

from fastapi import Response
from fastapi.responses import PlainTextResponse

from fliplog.audit.mirror.kept import read_signed
from fliplog.audit.tree import reading, tiles, tree_head
from fliplog.audit.tree.growth import REQUEST_WAIT_SECONDS, wait_for_tree
from fliplog.gateway.api.audit import checkpoint_key, private_log_key
from fliplog.gateway.api.responses import NO_STORE, ApiRouter
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext, ungated

router = ApiRouter("/v1/log", "Audit")

_BYTES = "application/octet-stream"
_BINARY: dict[int | str, Any] = {200: {"content": {_BYTES: {"schema": {"type": "string"}}}}}


@router.get("/checkpoint", response_class=PlainTextResponse)
@ungated
async def tree_checkpoint(request: RequestContext) -> Response:
    """Get the signed tree head: the results tree's size and root.

    It waits briefly for recent results.
    """
    gateway = request.gateway
    key = await private_log_key(gateway)
    if key is None:
        async with gateway.reads.admitted(request.caller):
            signed = await gateway.store.read(read_signed)
        return PlainTextResponse(signed.tree_head, headers=NO_STORE)
    with gateway.limits.stream(request.caller):
        await wait_for_tree(gateway.store, REQUEST_WAIT_SECONDS)
    async with gateway.reads.admitted(request.caller):
        head = await gateway.store.read(reading.head)
    return PlainTextResponse(tree_head.sign(head, key), headers=NO_STORE)


@router.get("/key", response_class=PlainTextResponse)
async def tree_key(request: RequestContext) -> Response:
    """Get the verifier key of the signed tree heads.

    Its name changes with the epoch.
    """
    log, public = request.gateway.identity, await checkpoint_key(request)
    origin = tree_head.origin_of(log.log_id, log.epoch)
    text = tree_head.verifier_key(origin, bytes.fromhex(public.key))
    return PlainTextResponse(text + "\n", headers=NO_STORE)


@router.get("/tile/{path:path}", response_class=Response, responses=_BINARY)
async def tree_tile(path: str, request: RequestContext) -> Response:
    """Get a tile of hashes, such as `0/000.p/5`, or a bundle of leaves, such as `entries/000`."""
    try:
        tile, entries = tiles.parse_path(f"tile/{path}")
    except ValueError as error:
        raise ProblemError("not_found", f"There is no such tile: {error}.") from None
    data = await request.gateway.store.read(reading.tile_bytes, tile, entries)
    if data is None:
        raise ProblemError("not_found", "The tree has not grown as far as that tile.")
    # The standard lets a tile be kept for ever, but after a restore its path has other bytes.
    return Response(data, headers=NO_STORE, media_type=_BYTES)
