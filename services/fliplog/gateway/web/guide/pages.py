"""The guide as a page and as plain text, and the starter bots' files.

All are `ungated`. Visitors share a gated answer, and the guide has an address from their headers.
"""

from functools import cache
from pathlib import Path

from fastapi import Response
from fastapi.responses import PlainTextResponse

from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext, ungated
from fliplog.gateway.web.address import site_url
from fliplog.gateway.web.guide.text import PublicQueue, guide_html, guide_markdown
from fliplog.gateway.web.rendering import HEADERS, page
from fliplog.gateway.web.routing import page_router

STARTERS = ("bot.py", "bot.mjs", "Bot.java", "bot.c")

router = page_router()


@router.get("/guide")
@ungated
async def guide(request: RequestContext) -> Response:
    return page(request, "guide", guide=guide_html(site_url(request), _public_queue(request)))


@router.get("/llms.txt")
@ungated
async def guide_as_text(request: RequestContext) -> Response:
    text = guide_markdown(site_url(request), _public_queue(request))
    return PlainTextResponse(text, 200, HEADERS)


@router.get("/guide/{name}")
@ungated
async def starter(name: str) -> Response:
    if name not in STARTERS:
        raise ProblemError("not_found", f"The starter bots are {', '.join(STARTERS)}.")
    return PlainTextResponse(_source(name), 200, HEADERS)


@cache
def _source(name: str) -> bytes:
    return (Path(__file__).with_name("starters") / name).read_bytes()


def _public_queue(request: RequestContext) -> PublicQueue | None:
    """FLIPLOG_KAFKA is left out, since it is often an internal listener that asks for no login."""
    settings = request.gateway.settings
    return PublicQueue(settings.topic_prefix, settings.public_kafka) if settings.kafka else None
