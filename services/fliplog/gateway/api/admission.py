"""The API's requirements of its callers, and the route class that enforces them."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, get_args

from fliplog.gateway.http.authentication import bearer_token
from fliplog.gateway.http.bodies import MAX_BODY_BYTES, checked_json, require_empty_body
from fliplog.gateway.http.parameters import KEY_PATTERN, DeclaredQuery
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import GatewayRoute, RequestContext
from fliplog.protocol.note_json import MAX_BYTES_WITH_NOTE, split_action

SECURITY_SCHEMES = {"token": {"type": "http", "scheme": "bearer"}}
_IDEMPOTENCY_KEY = {
    "name": "idempotency-key",
    "in": "header",
    "required": False,
    "description": "The commandId. The same request again gets the first answer again.",
    "schema": {"type": "string", "pattern": KEY_PATTERN},
}


class TokenRequired:
    """A route's requirement of a token, as an annotation of its `request`. `ApiRoute` enforces it.

    It is no FastAPI dependency, since solving one at every move costs as much as admitting it.
    """

    def __init__(
        self, operator: bool = False, max_body: int = MAX_BODY_BYTES, sampled: bool = True
    ) -> None:
        self.operator, self.max_body, self.sampled = operator, max_body, sampled

    async def admit(self, request: RequestContext) -> bool:
        """Refuse a caller that may not use the route. Returns whether this has read the body."""
        request.require_agent()
        if self.operator:
            request.require_operator()
        return False

    def content(self, request: RequestContext, body: bytes) -> bytes:
        """The part of a body that the route validates. Raises a problem if it is not safe JSON."""
        return checked_json(body, self.max_body)

    def described(self) -> dict[str, list[Any]]:
        """The additions to its route's OpenAPI description."""
        return {"security": [{"token": []}]}


class CommandToken(TokenRequired):
    """The requirement of a route that makes a command, and so takes an `Idempotency-Key`."""

    def described(self) -> dict[str, list[Any]]:
        return super().described() | {"parameters": [_IDEMPOTENCY_KEY]}


class ActionToken(CommandToken):
    """The requirement of an action, whose note is split off and counts toward no other limit."""

    def content(self, request: RequestContext, body: bytes) -> bytes:
        action, request.note = split_action(body)
        if len(action) > MAX_BODY_BYTES:
            advice = f"Apart from its note, the body may have at most {MAX_BODY_BYTES} bytes."
            raise ProblemError("too_large", advice)
        return checked_json(action, MAX_BODY_BYTES)


AgentRequest = Annotated[RequestContext, TokenRequired()]
AgentCommand = Annotated[RequestContext, CommandToken()]
AgentAction = Annotated[RequestContext, ActionToken(max_body=MAX_BYTES_WITH_NOTE)]
OperatorCommand = Annotated[RequestContext, CommandToken(operator=True)]


def requirement_of(endpoint: Callable[..., Any]) -> TokenRequired | None:
    annotations = get_args(endpoint.__annotations__["request"])
    return next((each for each in annotations if isinstance(each, TokenRequired)), None)


class ApiRoute(GatewayRoute):
    """A route that admits a request by its token: 429, 401, 403, the query, then the body."""

    async def admit(self, request: RequestContext) -> None:
        # With no content type FastAPI hands the bytes to pydantic, so that any type is accepted.
        scope = request.scope
        scope["headers"] = [each for each in scope["headers"] if each[0] != b"content-type"]
        token = bearer_token(request.headers)
        request.identify(await request.gateway.authenticator.by_token(token), token)
        required = self._required
        has_body = required is not None and await required.admit(request)
        if scope["query_string"] and self.path.startswith("/v1/"):
            request.query = self._query.read(scope["query_string"])
        if required is None or has_body:
            return
        if self.body_field:
            body = await request.incoming.read(required.max_body, required.sampled)
            if body or self.body_field.field_info.is_required():
                request.content = required.content(request, body)
        elif request.method != "GET":
            require_empty_body(await request.incoming.read(MAX_BODY_BYTES, sampled=False))

    @cached_property
    def _required(self) -> TokenRequired | None:
        return requirement_of(self.endpoint)

    @cached_property
    def _query(self) -> DeclaredQuery:
        return DeclaredQuery(self.dependant)
