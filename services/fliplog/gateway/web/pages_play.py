"""Signing in and out, and finding a game."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Response

from fliplog.application.agents import own_agent
from fliplog.application.seeks import open_seeks
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.commands import CancelSeek, Seek, derived_id
from fliplog.domain.seek import SeekState, seek_stream
from fliplog.gateway.call import Call
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.web.pages_lists import Text
from fliplog.gateway.web.rendering import link, page, see
from fliplog.gateway.web.visit import COOKIE, Visit, begin_session, is_from_elsewhere, read_form
from fliplog.protocol import passes
from fliplog.protocol.commands import is_id
from fliplog.protocol.messages import encode
from fliplog.rules import SIZES, other
from fliplog.runtime.logs import log
from fliplog.runtime.wallclock import now
from fliplog.store.queries import matches
from fliplog.store.queries.matches import MatchFilter

router = APIRouter(include_in_schema=False)

LISTED = 20
_MANNERS = (
    "Any legal move",
    "Flips all it can",
    "Likes corners and edges",
    "Searches, and counts mobility",
    "An engine of the first rank",
)
BOTS = dict(zip(HOUSE_BOTS, _MANNERS, strict=True))


@router.get("/signin")
async def sign_in_page(
    call: Visit, invitation: Annotated[str, Query(alias="pass", max_length=1000)] = ""
) -> Response:
    """A link that another site sent us to must be confirmed, or that site would pick who we are."""
    if invitation and not is_from_elsewhere(call.request):
        return await _admit_owner(call, invitation)
    return page(call, "signin", invitation=invitation, error=None)


@router.post("/signin")
async def sign_in(call: Visit) -> Response:
    form = await read_form(call, signed_in=False)
    if "pass" in form:
        return await _admit_owner(call, form["pass"])
    newcomer = Call(call.request, call.desk, call.caller, form.get("token", "").strip())
    await newcomer.authenticate()
    if newcomer.known is None:
        return page(call, "signin", 401, invitation="", error="That is no agent's current token.")
    response = see("/operator" if newcomer.known.role == "operator" else "/play")
    begin_session(call, response, newcomer.known)
    return response


@router.post("/signout")
async def sign_out(call: Visit) -> Response:
    await read_form(call)
    response = see("/")
    response.delete_cookie(COOKIE)
    return response


@router.get("/play")
async def play_page(call: Visit, seek: Text = "") -> Response:
    """With `seek`, it leads on to that seek's match as soon as there is one."""
    if call.known is None:
        return see("/signin")
    desk, me = call.desk, call.known.agent_id
    if seek and (awaited := await _seeking(call, seek)) and awaited.match_id:
        return see(f"/matches/{awaited.match_id}")
    seeks = await open_seeks(desk.store, desk.ledger.streams, unprojected=True)
    mine = {id_: s.terms for id_, s in seeks.items() if s.terms.agent_id == me}
    offers = {
        id_: s.terms
        for id_, s in seeks.items()
        if id_ not in mine and s.terms.opponent in (None, me)
    }
    live = await desk.store.read(matches.list_matches, MatchFilter(me, "in-play"), LISTED)
    waiting = {"mine": [*mine.items()][:LISTED], "offers": [*offers.items()][:LISTED]}
    return page(call, "play", bots=BOTS, sizes=SIZES, live=live, **waiting)


@router.post("/play")
async def seek_match(call: Visit) -> Response:
    form = await read_form(call)
    if "withdraw" in form:
        if (seeking := await _seeking(call, form["withdraw"])) and seeking.status == "open":
            await call.order(CancelSeek(form["withdraw"]))
        return see(link("/play", seek=form["withdraw"]))
    receipt = await call.relay(encode(await _terms(call, form)).decode())
    return see(link("/play", seek=derived_id(receipt.agent_id, receipt.command_id)))


async def _terms(call: Call, form: dict[str, str]) -> Seek:
    if "accept" in form:
        seeking = await _seeking(call, form["accept"])
        if seeking is None or seeking.status != "open":
            raise ProblemError("seek_closed", "That offer has gone.")
        theirs = seeking.terms
        return Seek(theirs.agent_id, theirs.size, theirs.clock, theirs.mark and other(theirs.mark))
    opponent = form.get("opponent") or form.get("agent", "").strip() or None
    wanted = {"opponent": opponent, "size": form.get("size", 8), "mark": form.get("mark")}
    try:
        return msgspec.convert(wanted, Seek, strict=False)
    except msgspec.ValidationError:
        raise ProblemError(
            "malformed", "Check the opponent's id, the size and the colour."
        ) from None


async def _seeking(call: Call, seek_id: str) -> SeekState | None:
    state = (await call.desk.reading.stream(seek_stream(seek_id))).state if is_id(seek_id) else None
    return state if isinstance(state, SeekState) else None


async def _admit_owner(call: Call, invitation: str) -> Response:
    if not passes.holds(call.desk.secret, "invitation", invitation, now()):
        error = "That link has lapsed. Start the server again for a new one, or use a token."
        return page(call, "signin", 401, invitation="", error=error)
    agent = await own_agent(call.desk.ledger, passes.claimed(invitation), log.info)
    response = see("/play")
    begin_session(call, response, agent)
    return response
