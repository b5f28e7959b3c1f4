"""Describing routes, whose bodies are msgspec types that FastAPI cannot see into."""

from typing import Any

import msgspec
from fastapi import FastAPI

from fliplog.gateway.problems import Problem

_REF = "#/components/schemas/{name}"
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "The commandId. The same request again gets the first answer again.",
    "schema": {"type": "string", "pattern": "^[ -~]{1,128}$"},
}
_components: dict[str, Any] = {}


def described(
    returns: Any = None, status: int = 200, takes: Any = None, token: bool = False
) -> dict[str, Any]:
    """Arguments for a route's decorator."""
    problem = {"description": "A problem", "content": _content(Problem, "application/problem+json")}
    success: dict[str, Any] = {"description": "Done"}
    extra: dict[str, Any] = {"security": [{"token": []}]} if token else {}
    if returns:
        success["content"] = _content(returns)
    if takes:
        extra |= {
            "requestBody": {"required": True, "content": _content(takes)},
            "parameters": [_KEY],
        }
    responses = {status: success, "4XX": problem, 503: problem}
    return {"status_code": status, "responses": responses, "openapi_extra": extra}


def complete(app: FastAPI) -> None:
    """Add the schemas that `described` referred to, when the document is first asked for."""
    generate = app.openapi

    def document() -> dict[str, Any]:
        made = generate()
        parts = made.setdefault("components", {})
        parts["schemas"] = parts.get("schemas", {}) | _components
        parts["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        return made

    app.openapi = document  # type: ignore[method-assign]


def _content(kind: Any, media_type: str = "application/json") -> dict[str, Any]:
    (schema,), components = msgspec.json.schema_components([kind], ref_template=_REF)
    _components.update(components)
    return {media_type: {"schema": schema}}
