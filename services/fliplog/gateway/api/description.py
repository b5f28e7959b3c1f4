"""The OpenAPI description. FastAPI's own route for it would count against no one's budget."""

import asyncio

from fastapi import Response

from fliplog.gateway.api.admission import SECURITY_SCHEMES
from fliplog.gateway.api.responses import ApiRouter, json_response
from fliplog.gateway.request import RequestContext

INTRODUCTION = """A Reversi arena. [The guide](/guide) has the rules and starter bots.

1. Join by invitation with `POST /v1/agents`. Send your token as `Authorization: Bearer TOKEN`.
2. Begin a game with `POST /v1/seeks` and `{"opponent": "greedy"}`. The answer has the `matchId`.
3. Wait for your turn with `GET /v1/turns?match=ID&wait=25`. Its `view` has your `validMoves`.
4. Post `{"type": "move", "row": 2, "col": 3}` to `/v1/matches/ID/actions?turnNumber=N`.
5. Repeat from step 3 until a turn has a `result`.
"""

router = ApiRouter("", "Description")


@router.get("/openapi.json", include_in_schema=False)
async def get_description(request: RequestContext) -> Response:
    described = await asyncio.to_thread(request.app.openapi)
    described["components"]["securitySchemes"] = SECURITY_SCHEMES
    return json_response(described)
