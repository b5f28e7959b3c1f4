"""The form with which an operator starts a round robin of registered agents."""

from typing import Annotated, Literal

from fastapi import Form, Response
from msgspec import ValidationError, convert
from pydantic import BaseModel, Field
from starlette.datastructures import FormData

from fliplog.domain.tournament.create import MAX_ENTRANTS, TournamentOptions
from fliplog.errors import UsageError
from fliplog.features.accounts.directory import AgentSearch, agents_named, search_agents
from fliplog.features.paging import decode_cursor, encode_cursor
from fliplog.features.tournaments import creating
from fliplog.features.tournaments.creating import draft_tournament
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.rendering import page, redirect, sign_in_first
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.session import MAX_FORM_BYTES, MAX_FORM_FIELDS, PageRoute
from fliplog.ledger.execute import RejectedError
from fliplog.rules import SIZES
from fliplog.runtime.clock import now

MOVE_TIMES_MS = (100, 1000, 10_000, 60_000, 600_000)
MAX_TICKS = 2 * MAX_ENTRANTS
"""More than may play, so that a form with too many comes back to be corrected."""
_BYTES_PER_TICK = 80


class _PickingRoute(PageRoute):
    """A page's route whose form, if an operator sends it, may have a field for each entrant."""

    async def read_form(self, request: RequestContext) -> FormData:
        if not (request.signed_in and request.signed_in.role == "operator"):
            return await super().read_form(request)
        most = MAX_FORM_BYTES + MAX_TICKS * _BYTES_PER_TICK
        request.content = await request.incoming.read(most, sampled=False)
        return await request.form(max_files=0, max_fields=MAX_FORM_FIELDS + MAX_TICKS)


router = page_router(route_class=_PickingRoute)


class TournamentForm(BaseModel):
    """A new tournament as it was filled in.

    With `pick`, it starts nothing, and asks for other agents to choose from.
    """

    name: str = ""
    entrants: list[str] = []
    games: str = "2"
    size: str = "8"
    move_ms: str = "1000"
    qualify: bool = False
    pick: Literal["search", "more", "all"] | None = None
    q: str = Field(default="", max_length=300, pattern=r"^[^\x00]*$")
    connected: bool = False
    after: str = ""

    def options(self) -> TournamentOptions:
        """What the form asks for. Raises UsageError."""
        wanted = self.model_dump(include={"name", "entrants", "games", "size", "qualify"})
        wanted["clock"] = {"perMoveMs": self.move_ms}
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
    return await _form_page(request, TournamentForm())


@router.post("/tournaments/new")
async def start_tournament(
    request: RequestContext, form: Annotated[TournamentForm, Form()]
) -> Response:
    """Start the tournament. A refused form comes back filled in, with the cause."""
    request.require_operator()
    if form.pick:
        return await _form_page(request, form)
    actor, command_id = request.agent.agent_id, request.command_id()
    try:
        draft = draft_tournament(form.options(), actor, command_id)
        await creating.create_tournament(request.gateway.ledger, draft)
    except (UsageError, RejectedError) as refusal:
        return await _form_page(request, form, str(refusal))
    return redirect(f"/tournaments/{draft.tournament_id}")


async def _form_page(request: RequestContext, form: TournamentForm, error: str = "") -> Response:
    """The form, with the agents that are ticked, and a page of the others that match its search."""
    store, size, ticked = request.store, request.page_sizes.agents, set(form.entrants)
    wanted = AgentSearch(form.q, form.connected, with_revoked=False)
    if form.pick == "all":
        matching = await store.read(search_agents, wanted, MAX_ENTRANTS + 1, "", now())
        everyone = ticked.union(each.agent_id for each in matching)
        if len(everyone) > MAX_ENTRANTS:
            error = f"A tournament has at most {MAX_ENTRANTS:,} entrants. Narrow the search."
        else:
            ticked = everyone
    [last_id] = decode_cursor(form.after if form.pick == "more" else None, tuple[str]) or [""]
    found = await store.read(search_agents, wanted, size + 1 + len(ticked), last_id, now())
    others = [each for each in found if each.agent_id not in ticked]
    return page(
        request,
        "new_tournament",
        422 if error else 200,
        form=form,
        error=error,
        picked=await store.read(agents_named, ticked, now()),
        candidates=others[:size],
        following=encode_cursor([others[size - 1].agent_id]) if len(others) > size else None,
        sizes=SIZES,
        move_times=MOVE_TIMES_MS,
    )
