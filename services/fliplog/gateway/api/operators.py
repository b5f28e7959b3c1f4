"""Routes for operators: aborting and annulling a match."""

from fliplog.domain.commands import AbortMatch, AnnulMatch
from fliplog.gateway.api.admission import OperatorCommand
from fliplog.gateway.api.responses import ApiRouter
from fliplog.gateway.http.bodies import JsonBody
from fliplog.protocol.commands import InputModel
from fliplog.protocol.messages import Receipt

router = ApiRouter("/v1", "Operators")


class Abort(InputModel):
    """Why a match is aborted."""

    reason: str | None = None


_WITHOUT_REASON = Abort()


class Annulment(InputModel):
    """Why a result is annulled."""

    reason: str


@router.post("/matches/{match_id}/abort")
async def abort_match(
    request: OperatorCommand, match_id: str, body: JsonBody[Abort] = _WITHOUT_REASON
) -> Receipt:
    """End a match in play, with no winner.

    For operators.
    """
    await request.queries.match(match_id)
    return await request.execute(AbortMatch(body.reason), match_id)


@router.post("/matches/{match_id}/annul")
async def annul_match(
    request: OperatorCommand, match_id: str, body: JsonBody[Annulment]
) -> Receipt:
    """Take a match's result out of the standings.

    For operators. The result stays in the log, and a tournament plays the game again.
    """
    await request.queries.match(match_id)
    return await request.execute(AnnulMatch(body.reason), match_id)
