"""Operators' downloads of a tournament's marks, roster and sources, and the form to erase them."""

from fastapi import Response

from fliplog.gateway.api import marking
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import page
from fliplog.gateway.web.routing import page_router

router = page_router()


@router.get("/tournaments/{tournament_id}/marks")
async def marks(request: RequestContext, tournament_id: str) -> Response:
    request.require_operator()
    return await marking.get_marks(request, tournament_id)


@router.get("/tournaments/{tournament_id}/roster")
async def roster(request: RequestContext, tournament_id: str) -> Response:
    request.require_operator()
    return await marking.get_roster(request, tournament_id)


@router.get("/tournaments/{tournament_id}/sources")
async def sources(request: RequestContext, tournament_id: str) -> Response:
    request.require_operator()
    return await marking.get_sources(request, tournament_id)


@router.post("/tournaments/{tournament_id}/erase")
async def erase(request: RequestContext, tournament_id: str) -> Response:
    request.require_operator()
    erased = await marking.post_erase(request, tournament_id)
    return page(request, "erased", erased=erased, tournament_id=tournament_id)
