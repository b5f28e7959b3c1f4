"""The router that every group of pages has."""

from fastapi import APIRouter, Depends

from fliplog.gateway.web.notices import load_notices
from fliplog.gateway.web.session import PageRoute


def page_router(prefix: str = "", route_class: type[PageRoute] = PageRoute) -> APIRouter:
    """A router for pages, which are admitted by a cookie and show their visitor's notices."""
    return APIRouter(
        prefix=prefix,
        route_class=route_class,
        dependencies=[Depends(load_notices)],
        include_in_schema=False,
    )
