"""The route that aborts a match. Release 1.0 read no body here, so none is refused for its form."""

from contextlib import suppress
from typing import Annotated

import msgspec
from fastapi import Body, Response
from pydantic import BeforeValidator, ValidationError, ValidatorFunctionWrapHandler, field_validator

from fliplog.domain.commands import AbortMatch
from fliplog.domain.decision import refuse_bad_reason
from fliplog.gateway.api.admission import CommandToken
from fliplog.gateway.api.responses import ApiRouter, json_response
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext
from fliplog.protocol.commands import InputModel
from fliplog.protocol.messages import Receipt

router = ApiRouter("/v1", "Operators")


class Abort(InputModel):
    """Why a match is aborted. A reason that is not one line of 1 to 500 characters is ignored."""

    reason: str | None = None

    @field_validator("reason", mode="wrap")
    @classmethod
    def _ignore_unusable(cls, value: object, validate: ValidatorFunctionWrapHandler) -> object:
        with suppress(ValidationError):
            if (reason := validate(value)) and not refuse_bad_reason(reason):
                return reason
        return None


class _AnyBody(CommandToken):
    """An operator's token, with a body that counts as none unless it is a JSON object."""

    def content(self, request: RequestContext, body: bytes) -> bytes:
        with suppress(ProblemError, msgspec.DecodeError):
            content = super().content(request, body)
            msgspec.json.decode(content, type=dict)
            return content
        return b""


@router.post("/matches/{match_id}/abort")
async def abort_match(
    request: Annotated[RequestContext, _AnyBody(operator=True)],
    match_id: str,
    body: Annotated[Abort | None, Body(), BeforeValidator(msgspec.json.decode)] = None,
) -> Receipt | Response:
    """End a match in play, with no winner."""
    await request.queries.match(match_id)
    body = body or Abort()
    receipt = await request.execute(AbortMatch(body.reason), match_id)
    if body.reason is None and "reason" in body.model_fields_set:
        return json_response(receipt, headers={"Fliplog-Ignored": "reason"})
    return receipt
