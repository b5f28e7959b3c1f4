"""The leaderboard's page."""

from fastapi import Response

from fliplog.gateway.request import BoardSize, RequestContext
from fliplog.gateway.web.rendering import long_page
from fliplog.gateway.web.scale import Scale
from fliplog.gateway.web.session import page_router

router = page_router()


@router.get("/leaderboard")
async def leaderboard(request: RequestContext, size: BoardSize = None) -> Response:
    board = await request.queries.leaderboard(size)
    return await long_page(
        request, "leaderboard", board=board, size=size, scale=Scale.over(board.agents)
    )
