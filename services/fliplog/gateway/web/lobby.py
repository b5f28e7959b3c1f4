"""The pages for finding a game."""

from typing import Annotated

from fastapi import Body, Response
from msgspec import convert
from pydantic import BaseModel, BeforeValidator, model_validator

from fliplog.application.match_search import list_matches
from fliplog.application.seeks import find_seek, open_seeks
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import CancelSeek, Seek, derived_id
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.request import RequestContext, Text
from fliplog.gateway.web.rendering import link, page, redirect, sign_in_first
from fliplog.gateway.web.session import form_of, page_router
from fliplog.protocol.commands import AgentIdInput, SizeInput
from fliplog.protocol.messages import encode
from fliplog.rules import SIZES, Mark, other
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


_SEEK_ADVICE = "Check the opponent's id, the size and the colour."
_read_seek = form_of(WithdrawForm, AcceptForm, SeekForm, advice=_SEEK_ADVICE)


@router.get("/play")
async def play_page(request: RequestContext, seek: Text = "") -> Response:
    """The lobby. With `seek`, it leads on to that seek's match as soon as there is one."""
    if request.signed_in is None:
        return sign_in_first(request)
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
