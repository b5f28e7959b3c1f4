"""What the API's routes ask of their callers, and the route class that enforces it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, get_args

from fliplog.gateway.http.authentication import bearer_token
from fliplog.gateway.http.bodies import MAX_BODY_BYTES, checked_json
from fliplog.gateway.http.ignored import Shape, query_names, shapes_of, unknown_keys
from fliplog.gateway.http.parameters import KEY_PATTERN
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import GatewayRoute, RequestContext
from fliplog.protocol.note_json import LARGEST_NOTED, split_action
from fliplog.protocol.notes import Note

SECURITY_SCHEMES = {"token": {"type": "http", "scheme": "bearer"}}
_IDEMPOTENCY_KEY = {
    "name": "idempotency-key",
    "in": "header",
    "required": False,
    "description": "The commandId. The same request again gets the first answer again.",
    "schema": {"type": "string", "pattern": KEY_PATTERN},
}
_NO_KEYS = [Shape({})]
_NOTE_KEYS = [Shape(dict.fromkeys(Note.__struct_encode_fields__, ()))]


class TokenRequired:
    """What a route asks of its caller, as an annotation of its `request`. `ApiRoute` enforces it.

    It is no FastAPI dependency, since solving one at every move costs as much as admitting it.
    """

    def __init__(
        self, operator: bool = False, max_body: int = MAX_BODY_BYTES, sampled: bool = True
    ) -> None:
        self.operator, self.max_body, self.sampled = operator, max_body, sampled

    async def admit(self, request: RequestContext) -> bool:
        """Refuse a caller that may not use the route. Returns whether that took its body too."""
        request.require_agent()
        if self.operator:
            request.require_operator()
        return False

    def content(self, request: RequestContext, body: bytes) -> bytes:
        """What the route is given of a body. Raises a problem if that is not fit to validate."""
        return checked_json(body, self.max_body)

    def described(self) -> dict[str, list[Any]]:
        """What it adds to its route's OpenAPI description."""
        return {"security": [{"token": []}]}


class CommandToken(TokenRequired):
    """The same for a route that makes a command, and so takes an `Idempotency-Key`."""

    def described(self) -> dict[str, list[Any]]:
        return super().described() | {"parameters": [_IDEMPOTENCY_KEY]}


class ActionToken(CommandToken):
    """The same for an action, whose note is taken out first and counts toward no other limit."""

    def content(self, request: RequestContext, body: bytes) -> bytes:
        action, request.note = split_action(body)
        if len(action) > MAX_BODY_BYTES:
            advice = f"Apart from its note, the body may have at most {MAX_BODY_BYTES} bytes."
            raise ProblemError("too_large", advice)
        return checked_json(action, MAX_BODY_BYTES)


AgentRequest = Annotated[RequestContext, TokenRequired()]
AgentCommand = Annotated[RequestContext, CommandToken()]
AgentAction = Annotated[RequestContext, ActionToken(max_body=LARGEST_NOTED)]
OperatorCommand = Annotated[RequestContext, CommandToken(operator=True)]


def requirement_of(endpoint: Callable[..., Any]) -> TokenRequired | None:
    annotations = get_args(endpoint.__annotations__["request"])
    return next((each for each in annotations if isinstance(each, TokenRequired)), None)


class ApiRoute(GatewayRoute):
    """A route that admits a request by its token: 429, 401, 403, then the body."""

    async def admit(self, request: RequestContext) -> None:
        # With no content type FastAPI hands the bytes to pydantic, so that any type is accepted.
        scope = request.scope
        scope["headers"] = [each for each in scope["headers"] if each[0] != b"content-type"]
        if scope["query_string"]:
            request.ignore([name for name in request.query_params if name not in self._query_names])
        token = bearer_token(request.headers)
        request.identify(await request.gateway.authenticator.by_token(token), token)
        required = self._required
        if required is None:
            return
        has_body = await required.admit(request)
        if self.body_field:
            if not has_body:
                body = await request.incoming.read(required.max_body, required.sampled)
                if body or self.body_field.field_info.is_required():
                    request.content = required.content(request, body)
            request.ignore(unknown_keys(request.content, self._body_shapes))
            if request.note:
                request.ignore(unknown_keys(request.note, _NOTE_KEYS, "note."))
        elif request.method != "GET":
            with suppress(ProblemError):  # A route that takes no body refuses none.
                body = await request.incoming.read(MAX_BODY_BYTES, sampled=False)
                request.ignore(unknown_keys(body, _NO_KEYS))

    @cached_property
    def _required(self) -> TokenRequired | None:
        return requirement_of(self.endpoint)

    @cached_property
    def _query_names(self) -> frozenset[str]:
        return query_names(self.dependant)

    @cached_property
    def _body_shapes(self) -> list[Shape]:
        assert self.body_field
        declared = self.body_field.field_info
        return shapes_of(Annotated[declared.annotation, None, *declared.metadata])
