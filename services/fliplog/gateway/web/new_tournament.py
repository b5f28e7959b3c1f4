"""The form with which an operator starts a round robin of registered agents."""

from typing import Annotated

from fastapi import Form, Response
from msgspec import ValidationError, convert
from pydantic import BaseModel

from fliplog.domain.tournament.create import TournamentOptions
from fliplog.errors import UsageError
from fliplog.features.tournaments import creating
from fliplog.features.tournaments.creating import draft_tournament
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import page, redirect, sign_in_first
from fliplog.gateway.web.routing import page_router
from fliplog.ledger.execute import RejectedError
from fliplog.rules import SIZES

router = page_router()

MOVE_TIMES_MS = (100, 1000, 10_000, 60_000, 600_000)


class TournamentForm(BaseModel):
    """A new tournament as it was filled in. Spaces, commas or line ends separate its entrants."""

    name: str = ""
    entrants: str = ""
    games: str = "2"
    size: str = "8"
    move_ms: str = "1000"
    qualify: bool = False

    def options(self) -> TournamentOptions:
        """What the form asks for. Raises UsageError."""
        wanted = self.model_dump(exclude={"move_ms"}) | {
            "entrants": self.entrants.replace(",", " ").split(),
            "clock": {"perMoveMs": self.move_ms},
        }
        try:
            return convert(wanted, TournamentOptions, strict=False)
        except ValidationError:
            advice = "Give a whole number of games, and choose a board and a time from the lists."
            raise UsageError(advice) from None


@router.get("/tournaments/new")
async def new_tournament(request: RequestContext) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    return _form_page(request, TournamentForm())


@router.post("/tournaments/new")
async def start_tournament(
    request: RequestContext, form: Annotated[TournamentForm, Form()]
) -> Response:
    """Start the tournament. A refused form comes back filled in, with the cause."""
    request.require_operator()
    actor, command_id = request.agent.agent_id, request.command_id()
    try:
        draft = draft_tournament(form.options(), actor, command_id)
        await creating.create_tournament(request.gateway.ledger, draft)
    except (UsageError, RejectedError) as refusal:
        return _form_page(request, form, str(refusal))
    return redirect(f"/tournaments/{draft.tournament_id}")


def _form_page(request: RequestContext, form: TournamentForm, error: str = "") -> Response:
    choices = {"sizes": SIZES, "move_times": MOVE_TIMES_MS}
    return page(request, "new_tournament", 422 if error else 200, form=form, error=error, **choices)
