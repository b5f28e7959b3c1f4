"""The OpenAPI description. FastAPI's own route for it would count against no one's budget."""

import asyncio

from fastapi import Response

from fliplog.gateway.api.admission import SECURITY_SCHEMES
from fliplog.gateway.api.responses import ApiRouter, json_response
from fliplog.gateway.request import RequestContext

router = ApiRouter("", "Description")


@router.get("/openapi.json", include_in_schema=False)
async def get_description(request: RequestContext) -> Response:
    described = await asyncio.to_thread(request.app.openapi)
    described["components"]["securitySchemes"] = SECURITY_SCHEMES
    return json_response(described)
