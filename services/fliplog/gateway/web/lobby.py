"""The pages for signing in and out, and for finding a game."""

from typing import Annotated

from fastapi import Body, Query, Response
from msgspec import convert
from pydantic import BaseModel, BeforeValidator, Field, model_validator

from fliplog.application.agents import own_agent
from fliplog.application.match_search import list_matches
from fliplog.application.seeks import find_seek, open_seeks
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import CancelSeek, Seek, derived_id
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.request import RequestContext, Text, ungated
from fliplog.gateway.web.rendering import link, page, redirect
from fliplog.gateway.web.session import COOKIE, begin_session, form_of, is_cross_site, page_router
from fliplog.protocol import passes
from fliplog.protocol.commands import AgentIdInput, SizeInput
from fliplog.protocol.messages import encode
from fliplog.rules import SIZES, Mark, other
from fliplog.runtime.logs import log
from fliplog.runtime.wallclock import now
from fliplog.store.queries.matches import MatchFilter

router = page_router()

LISTED = 20
_DESCRIPTIONS = (
    "Any legal move",
    "Flips all it can",
    "Likes corners and edges",
    "Searches, and counts mobility",
    "An engine of the first rank",
)
BOTS = dict(zip(HOUSE_BOTS, _DESCRIPTIONS, strict=True))


class SignInForm(BaseModel):
    """An agent's token, or the owner's invitation."""

    token: str = ""
    invitation: str | None = Field(None, alias="pass")


class WithdrawForm(BaseModel):
    """The button that withdraws a seek."""

    withdraw: str


class AcceptForm(BaseModel):
    """The button that accepts another agent's seek."""

    accept: str


class SeekForm(BaseModel):
    """A new seek, against the chosen `opponent` or else the typed `agent`."""

    opponent: AgentIdInput | None
    size: Annotated[SizeInput, BeforeValidator(lambda text: convert(text, int, strict=False))] = 8
    mark: Mark | None = None

    @model_validator(mode="before")
    @classmethod
    def _default_to_typed(cls, fields: dict[str, str]) -> dict[str, str | None]:
        return {"opponent": fields.get("agent", "").strip() or None, **fields}


_EMPTY_FORM = SignInForm.model_validate({})
_SEEK_ADVICE = "Check the opponent's id, the size and the colour."
_read_seek = form_of(WithdrawForm, AcceptForm, SeekForm, advice=_SEEK_ADVICE)


@router.get("/signin")
@ungated
async def sign_in_page(
    request: RequestContext, invitation: Annotated[str, Query(alias="pass", max_length=1000)] = ""
) -> Response:
    """The sign-in page. Another site's invitation needs a click, or it would pick who we are."""
    if invitation and not is_cross_site(request) and not request.is_head:
        return await _admit_owner(request, invitation)
    return page(request, "signin", invitation=invitation, error=None)


@router.post("/signin")
async def sign_in(
    request: RequestContext, form: Annotated[SignInForm, Body(), form_of(SignInForm)] = _EMPTY_FORM
) -> Response:
    if form.invitation:
        return await _admit_owner(request, form.invitation)
    agent = await request.owner_of(form.token.strip())
    if agent is None:
        error = "That is no agent's current token."
        return page(request, "signin", 401, invitation="", error=error)
    home = "/operator" if agent.role == "operator" else "/play"
    return begin_session(request, redirect(home), agent)


@router.post("/signout")
async def sign_out() -> Response:
    response = redirect("/")
    response.delete_cookie(COOKIE)
    return response


@router.get("/play")
async def play_page(request: RequestContext, seek: Text = "") -> Response:
    """The lobby. With `seek`, it leads on to that seek's match as soon as there is one."""
    if request.signed_in is None:
        return redirect("/signin")
    gateway, me = request.gateway, request.signed_in.agent_id
    if seek and (awaited := await find_seek(gateway.queries.stream, seek)) and awaited.match_id:
        return redirect(f"/matches/{awaited.match_id}")
    seeks = await open_seeks(gateway.store, gateway.ledger.streams)
    mine = {id_: s.terms for id_, s in seeks.items() if s.terms.agent_id == me}
    offers = {
        id_: s.terms
        for id_, s in seeks.items()
        if id_ not in mine and s.terms.opponent in (None, me)
    }
    live = await gateway.store.read(list_matches, MatchFilter(me, "in-play"), LISTED)
    waiting = {"mine": [*mine.items()][:LISTED], "offers": [*offers.items()][:LISTED]}
    return page(request, "play", bots=BOTS, sizes=SIZES, live=live, **waiting)


@router.post("/play")
async def seek_match(
    request: RequestContext,
    form: Annotated[WithdrawForm | AcceptForm | SeekForm, Body(), _read_seek],
) -> Response:
    read = request.queries.stream
    match form:
        case WithdrawForm(withdraw=seek_id):
            if (found := await find_seek(read, seek_id)) and found.status == "open":
                await request.execute(CancelSeek(seek_id))
            return redirect(link("/play", seek=seek_id))
        case AcceptForm(accept=seek_id):
            if not (found := await find_seek(read, seek_id)) or found.status != "open":
                raise ProblemError("seek_closed", "That offer has gone.")
            terms = found.terms
            seek = Seek(terms.agent_id, terms.size, terms.clock, terms.mark and other(terms.mark))
        case SeekForm():
            seek = Seek(form.opponent, form.size, None, form.mark)
    receipt = await request.enqueue(encode(seek).decode(), None, None)
    return redirect(link("/play", seek=derived_id(receipt.agent_id, receipt.command_id)))


async def _admit_owner(request: RequestContext, invitation: str) -> Response:
    if not passes.holds(request.gateway.secret, "invitation", invitation, now()):
        error = "That link has lapsed. Start the server again for a new one, or use a token."
        return page(request, "signin", 401, invitation="", error=error)
    agent = await own_agent(request.gateway.ledger, passes.claimed(invitation), log.info)
    return begin_session(request, redirect("/play"), agent)
