"""What the API's routes ask of their callers, and the route class that enforces it."""

from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any

from fastapi import Depends
from fastapi.security import HTTPBearer

from fliplog.gateway.http.authentication import bearer_token
from fliplog.gateway.http.bodies import MAX_BODY_BYTES, checked_json
from fliplog.gateway.http.ignored import Shape, query_names, shapes_of, unknown_keys
from fliplog.gateway.http.parameters import IdempotencyKey
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import GatewayRoute, RequestContext
from fliplog.protocol.note_json import LARGEST_NOTED, split_action
from fliplog.protocol.notes import Note

_NO_KEYS = [Shape({})]
_NOTE_KEYS = [Shape(dict.fromkeys(Note.__struct_encode_fields__, ()))]


class TokenRequired(HTTPBearer):
    """The dependency that declares what a route asks of its caller. `ApiRoute` enforces it."""

    def __init__(
        self, operator: bool = False, max_body: int = MAX_BODY_BYTES, sampled: bool = True
    ) -> None:
        super().__init__(scheme_name="token")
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

    async def __call__(self, request: RequestContext) -> Any:  # type: ignore[override]
        return request


class CommandToken(TokenRequired):
    """The same for a route that makes a command, and so takes an `Idempotency-Key`."""

    async def __call__(self, request: RequestContext, idempotency_key: IdempotencyKey) -> Any:  # type: ignore[override]
        request.idempotency_key = request.idempotency_key or idempotency_key
        return request


class ActionToken(CommandToken):
    """The same for an action, whose note is taken out first and counts toward no other limit."""

    def content(self, request: RequestContext, body: bytes) -> bytes:
        action, request.note = split_action(body)
        if len(action) > MAX_BODY_BYTES:
            advice = f"Apart from its note, the body may have at most {MAX_BODY_BYTES} bytes."
            raise ProblemError("too_large", advice)
        return checked_json(action, MAX_BODY_BYTES)


AgentRequest = Annotated[RequestContext, Depends(TokenRequired())]
AgentCommand = Annotated[RequestContext, Depends(CommandToken())]
AgentAction = Annotated[RequestContext, Depends(ActionToken(max_body=LARGEST_NOTED))]
OperatorCommand = Annotated[RequestContext, Depends(CommandToken(operator=True))]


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
        calls = (dependency.call for dependency in self.dependant.dependencies)
        return next((call for call in calls if isinstance(call, TokenRequired)), None)

    @cached_property
    def _query_names(self) -> frozenset[str]:
        return query_names(self.dependant)

    @cached_property
    def _body_shapes(self) -> list[Shape]:
        assert self.body_field
        declared = self.body_field.field_info
        return shapes_of(Annotated[declared.annotation, None, *declared.metadata])
