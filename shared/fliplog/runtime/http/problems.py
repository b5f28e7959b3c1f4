"""The errors that a process's HTTP server answers by itself, before any gateway sees them."""

from http import HTTPStatus

from starlette.responses import Response

from fliplog.protocol.messages import encode


def problem(status: int, code: str, detail: str) -> Response:
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "detail": detail, "code": code}
    headers = {503: {"Retry-After": "1"}, 405: {"Allow": "GET, HEAD"}}.get(status)
    return Response(encode(body), status, headers, "application/problem+json")
