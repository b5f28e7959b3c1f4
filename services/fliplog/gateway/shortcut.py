"""A shortcut past FastAPI for the two requests of every move: waiting for a turn, and acting.

It does only what FastAPI would: find the route and its arguments. Admission, the endpoint and the
answer to a failure are the ordinary route's own. A request that is not plainly valid goes to
FastAPI untouched.
"""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import TypeAdapter, ValidationError
from starlette.types import ASGIApp, Receive, Scope, Send

from fliplog.gateway.api import play
from fliplog.gateway.request import KEY_PATTERN, ApiRoute, RequestContext, Wait, random_key

_ROUTES = {route.name: route for route in play.router.routes if isinstance(route, ApiRoute)}
_TURNS, _ACT = _ROUTES["get_turns"], _ROUTES["act"]

_TURNS_QUERY = re.compile(rb"(?:(?:wait=(?P<wait>[0-9.]+)|match=(?P<match>\w+))(?:&|\Z))*")
_ACT_QUERY = re.compile(rb"(?:turnNumber=([0-9]{1,9}))?")
_is_key = re.compile(KEY_PATTERN.encode()).fullmatch
_valid_wait = TypeAdapter(Wait).validate_python

_Explain = Callable[[Request, Exception], Awaitable[Response]]


def with_shortcut(app: FastAPI, explain: _Explain, expected: tuple[type, ...]) -> ASGIApp:
    """Put the shortcut before an app. A failure not `expected` is also raised, to be logged."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if (answer := _recognise(scope)) is None:
            return await app(scope, receive, send)
        scope["app"] = app
        request = RequestContext(Request(scope, receive))
        try:
            await scope["route"].admit(request)
            response = await answer(request)
        except Exception as failure:
            await (await explain(request, failure))(scope, receive, send)
            if not isinstance(failure, expected):
                raise
        else:
            await response(scope, receive, send)

    return serve


_Answer = Callable[[RequestContext], Awaitable[Any]]


def _recognise(scope: Scope) -> _Answer | None:
    """What answers a request once it is admitted, if the shortcut takes it. Routes its scope."""
    method = scope.get("method")
    if method == "GET" and scope["path"] == _TURNS.path:
        return _for_turns(scope)
    if method == "POST" and (path := _ACT.path_regex.fullmatch(scope["path"])):
        return _for_action(scope, path["match_id"])
    return None


def _for_turns(scope: Scope) -> _Answer | None:
    if not (query := _TURNS_QUERY.fullmatch(scope["query_string"])):
        return None
    try:
        wait = _valid_wait(query["wait"] or 0)
    except ValidationError:
        return None
    match = query["match"].decode() if query["match"] else None
    scope.update(route=_TURNS, path_params={})
    return lambda request: _TURNS.endpoint(request=request, wait=wait, match=match)


def _for_action(scope: Scope, match_id: str) -> _Answer | None:
    query = _ACT_QUERY.fullmatch(scope["query_string"])
    keys = [value for name, value in scope["headers"] if name == b"idempotency-key"]
    if not query or not all(map(_is_key, keys)):
        return None
    turn_number = int(query[1]) if query[1] else None
    scope.update(route=_ACT, path_params={"match_id": match_id})

    def answer(request: RequestContext) -> Any:
        request.idempotency_key = keys[0].decode() if keys else random_key()
        action = request.content.decode()
        return _ACT.endpoint(
            request=request, match_id=match_id, action=action, turn_number=turn_number
        )

    return answer
