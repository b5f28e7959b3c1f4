"""The lobby: starting a match, and accepting, withdrawing and hearing of seeks."""

from functools import partial
from typing import Annotated, Any

from fastapi import Form, Response
from msgspec import convert
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import CancelSeek, Seek, derived_id
from fliplog.domain.events import SeekPosted
from fliplog.features.matches.queries import MatchFilter
from fliplog.features.matches.search import match_page, qualifying_games
from fliplog.features.matches.seeks import (
    accepted_by,
    find_seek,
    give_way,
    open_seeks,
    settle_answer,
)
from fliplog.features.paging import Slice
from fliplog.gateway.http.parameters import Cursor, Text
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web import notices
from fliplog.gateway.web.rendering import Offset, link, page, redirect, sign_in_first
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.session import return_address
from fliplog.ledger.execute import RejectedError
from fliplog.protocol.commands import AgentIdInput, SizeInput
from fliplog.rules import SIZES, Mark, other

router = page_router()

_DESCRIPTIONS = (
    "Any legal move",
    "Flips all it can",
    "Likes corners and edges",
    "Searches, and counts mobility",
    "An engine of the first rank",
)
BOTS = dict(zip(HOUSE_BOTS, _DESCRIPTIONS, strict=True))
_OFFER_GONE = "That offer has gone."


class DismissForm(BaseModel):
    """The button that takes a notice away: a seek to `dismiss`, and another notice to `hide`."""

    dismiss: str = ""
    hide: str = ""


class _Terms(BaseModel):
    opponent: AgentIdInput | None
    size: Annotated[SizeInput, BeforeValidator(lambda text: convert(text, int, strict=False))]
    mark: Mark | None


class SeekForm(BaseModel):
    """A new seek as it was filled in: against a chosen `opponent`, or a typed `agent`."""

    opponent: str = ""
    agent: str = ""
    prefilled: str = ""
    size: str = "8"
    mark: str = ""

    @classmethod
    def like(cls, terms: SeekPosted) -> "SeekForm":
        return cls(agent=terms.opponent or "", size=str(terms.size), mark=terms.mark or "")

    @property
    def named_opponent(self) -> str:
        """A name that was just typed, even with a bot still ticked; or else the one chosen."""
        typed = self.agent.strip()
        return typed if typed and typed != self.prefilled else self.opponent or typed

    def seek(self) -> Seek:
        """The seek that the form asks for. Raises a problem that names the field at fault."""
        opponent = self.named_opponent or None
        try:
            terms = _Terms.model_validate(
                {"opponent": opponent, "size": self.size, "mark": self.mark or None}
            )
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("opponent",):
                advice = f"There is no agent {(opponent or '')[:64]!r}. Check the spelling."
                raise ProblemError("unknown_agent", advice) from None
            raise ProblemError("malformed", "Choose a board and a colour from the lists.") from None
        return Seek(terms.opponent, terms.size, None, terms.mark)


class LobbyForm(SeekForm):
    """Any button of the lobby: one that names a seek to `withdraw` or `accept`, or a new seek.

    `waiting` are the visitor's own seeks that the page showed, and the offer's maker could accept.
    """

    withdraw: str = ""
    accept: str = ""
    waiting: list[str] = Field(default=[], max_length=100)


_NEW_FORM = SeekForm(opponent="positional")


@router.get("/play")
async def play_page(
    request: RequestContext,
    seek: Text = "",
    again: Text = "",
    mine: Offset = 0,
    offers: Offset = 0,
    after: Cursor = None,
) -> Response:
    """The lobby. With `seek`, it leads on to that seek's match as soon as there is one.

    With `again`, the form has the terms of that seek.
    """
    if request.signed_in is None:
        return sign_in_first(request)
    # This page lists the visitor's new matches, and fetches itself again while it is on show.
    request.gateway.presence.see(request.agent.agent_id, "browser")
    read = request.queries.stream
    if seek and (awaited := await find_seek(read, seek)) and awaited.match_id:
        return redirect(f"/matches/{awaited.match_id}")
    form = _NEW_FORM
    if again and (earlier := await find_seek(read, again)):
        form = SeekForm.like(earlier.terms)
        if earlier.status == "expired":
            notices.notices_of(request).dismiss(again)
    lists = await _lists(request, mine, offers, after)
    return page(request, "play", form=form, error=None, **lists)


@router.post("/play")
async def seek_match(
    request: RequestContext,
    form: Annotated[LobbyForm, Form()],
) -> Response:
    """Do what a button of the lobby asks. A refusal comes back in the lobby, with the form kept."""
    try:
        if form.withdraw:
            return redirect(link("/play", seek=await _withdraw(request, form.withdraw)))
        if form.accept:
            seek_id = await _accept(request, form.accept, form.waiting)
        else:
            seek_id = await _post(request, form.seek())
    except RejectedError as rejection:
        problem = ProblemError(rejection.receipt.code or "", str(rejection)).problem
    except ProblemError as refusal:
        if refusal.problem.status >= 429:
            raise  # Worth sending again as it is.
        problem = refusal.problem
    else:
        response = redirect(link("/play", seek=seek_id))
        notices.watch(response, seek_id)
        return response
    await notices.find_notices(request)
    kept = _NEW_FORM if form.withdraw or form.accept else form
    async with request.reads.admitted(request.caller):
        lists = await _lists(request)
        return page(request, "play", problem.status, form=kept, error=problem, **lists)


@router.get("/notices")
async def notices_alone(request: RequestContext) -> Response:
    """The element `#notices`, for the open page `?on=PATH` to poll. A visitor has none."""
    return page(request, "notices")


@router.post("/notices")
async def dismiss_notice(request: RequestContext, form: Annotated[DismissForm, Form()]) -> Response:
    response = redirect(return_address(request) or "/")
    notices.forget(response, form.dismiss)
    notices.hide(request, response, form.hide)
    return response


async def _lists(
    request: RequestContext, mine: int = 0, offers: int = 0, after: str | None = None
) -> dict[str, Any]:
    me, ledger = request.agent.agent_id, request.gateway.ledger
    seeks = [(id_, s.terms) for id_, s in (await open_seeks(ledger.store, ledger.streams)).items()]
    own = [(id_, terms) for id_, terms in seeks if terms.agent_id == me]
    others = [(id_, t) for id_, t in seeks if t.agent_id != me and t.opponent in (None, me)]
    size = request.page_sizes.lobby
    live = await match_page(request.store, MatchFilter(me, "in-play"), size, after)
    return {
        "bots": BOTS,
        "sizes": SIZES,
        "mine": Slice.of(own, mine, size),
        "offers": Slice.of(others, offers, size),
        "live": live,
        "qualifying": await qualifying_games(ledger, live.matches),
    }


async def _post(request: RequestContext, seek: Seek) -> str:
    receipt = await request.enqueue(seek)
    return derived_id(receipt.agent_id, receipt.command_id)


async def _withdraw(request: RequestContext, seek_id: str) -> str:
    """Withdraw a seek. One that has just been accepted stays, and the lobby leads to its match."""
    if (found := await find_seek(request.queries.stream, seek_id)) and found.status == "open":
        try:
            await request.execute(CancelSeek(seek_id))
        except RejectedError as rejection:
            if rejection.receipt.code != "seek_closed":
                raise
    return seek_id if found else ""


async def _accept(request: RequestContext, offer_id: str, waiting: list[str]) -> str:
    """Answer an offer with a seek that fits it, and return that seek's id.

    If the offer's maker has just accepted a seek of the visitor's, that one's id is returned.
    """
    me, read, ledger = request.agent.agent_id, request.queries.stream, request.gateway.ledger
    reads = partial(request.gateway.live_match_reads.admitted, request.caller)
    offer = await find_seek(read, offer_id)
    if offer is None:
        raise ProblemError("seek_closed", _OFFER_GONE)
    terms = offer.terms
    if terms.opponent not in (None, me):
        raise ProblemError("forbidden", "That offer is for another agent.")
    # Read second: if this form's first sending has closed the offer, its seek is there to see.
    answer_id = derived_id(me, request.command_id())
    if await find_seek(read, answer_id) is None:
        async with reads():
            if offer.status == "open" and terms.agent_id != me:
                waiting = [*waiting, *await give_way(ledger, me, offer_id, offer)]
            if accepted := await accepted_by(ledger, terms.agent_id, waiting):
                return accepted
        if offer.status != "open":
            raise ProblemError("seek_closed", _OFFER_GONE)
    await _post(
        request, Seek(terms.agent_id, terms.size, terms.clock, terms.mark and other(terms.mark))
    )
    async with reads():
        if await settle_answer(ledger, offer_id, answer_id):
            return answer_id
        if accepted := await accepted_by(ledger, terms.agent_id, waiting):
            return accepted
    raise ProblemError("seek_closed", "That offer has gone, or whoever made it has left.")
