"""The form with which an operator opens a tournament."""

import shlex
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from fastapi import Form, Response, UploadFile
from msgspec import ValidationError, convert
from msgspec.structs import replace
from pydantic import BaseModel

from fliplog.domain.events import Season
from fliplog.domain.tournament.create import MAX_ENTRIES_PER_DAY, TournamentOptions
from fliplog.domain.tournament.schedule import QUALIFYING_BOTS
from fliplog.errors import UsageError
from fliplog.features.tournaments.creating import draft_tournament
from fliplog.features.tournaments.season import hosts
from fliplog.features.tournaments.season.entering import checked_upload
from fliplog.features.tournaments.season.opening import open_tournament, read_season
from fliplog.features.tournaments.setups import Setup
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.new_tournament import MOVE_TIMES_MS
from fliplog.gateway.web.rendering import page, redirect, sign_in_first
from fliplog.gateway.web.routing import page_router
from fliplog.gateway.web.session import UploadRoute
from fliplog.ledger.execute import RejectedError
from fliplog.rules import SIZES
from fliplog.runtime.clock import now

router = page_router(route_class=UploadRoute)


class SeasonForm(BaseModel):
    """An open tournament as it was filled in. Its times are in `zone`."""

    name: str = ""
    games: str = "2"
    size: str = "8"
    move_ms: str = "1000"
    to_beat: str = ""
    closes: str = ""
    late_until: str = ""
    zone: str = "UTC"
    per_day: str = str(Season().entries_per_day)
    cflags: str = ""
    files: list[UploadFile] = []

    def options(self) -> TournamentOptions:
        """What the form asks for. Raises UsageError."""
        if self.zone not in _zones():
            raise UsageError("Choose a time zone from the list.")
        to_beat = self.to_beat.replace(",", " ").split()
        wanted = self.model_dump(include={"name", "games", "size"}) | {
            "clock": {"perMoveMs": self.move_ms},
            "qualify": bool(to_beat),
            "qualifyAgainst": to_beat,
        }
        try:
            options = convert(wanted, TournamentOptions, strict=False)
            per_day = convert(self.per_day, int, strict=False)
        except ValidationError:
            advice = "Give whole numbers, and choose a board and a time from the lists."
            raise UsageError(advice) from None
        season = Season(self.closes or None, self.late_until or None, per_day)
        return replace(options, season=read_season(season, ZoneInfo(self.zone)))

    def setup(self) -> Setup:
        """How uploads are built. Raises UsageError."""
        if not self.cflags.isprintable():
            raise UsageError("The compiler's flags are one line of text.")
        try:
            return Setup(sandbox=True, cflags=tuple(shlex.split(self.cflags)) or None)
        except ValueError as error:
            raise UsageError(
                f"The compiler's flags cannot be read: {str(error).lower()}."
            ) from None


@router.get("/tournaments/open")
async def opening_page(request: RequestContext) -> Response:
    if request.signed_in is None:
        return sign_in_first(request)
    request.require_operator()
    return await _form_page(request, SeasonForm(to_beat=" ".join(QUALIFYING_BOTS)))


@router.post("/tournaments/open")
async def open_season(request: RequestContext, form: Annotated[SeasonForm, Form()]) -> Response:
    """Open the tournament. A refused form comes back filled in, with the cause."""
    request.require_operator()
    try:
        draft = draft_tournament(form.options(), request.agent.agent_id, request.command_id())
        linked = await _lab_files(form.files)
        await open_tournament(request.gateway.ledger, draft, form.setup(), linked)
    except (UsageError, RejectedError) as refusal:
        return await _form_page(request, form, str(refusal))
    return redirect(f"/tournaments/{draft.tournament_id}")


async def _lab_files(sent: Sequence[UploadFile]) -> dict[Path, bytes]:
    linked: dict[Path, bytes] = {}
    for each in sent:
        if each.filename:  # A browser sends a nameless file when none is chosen.
            name, content = checked_upload(each.filename, await each.read())
            if name.lower().endswith(".zip"):
                raise UsageError(f"Unpack {name}, and choose the files in it.")
            if Path(name) in linked:
                raise UsageError(f"Two of the lab's files are named {name}.")
            linked[Path(name)] = content
    return linked


async def _form_page(request: RequestContext, form: SeasonForm, error: str = "") -> Response:
    return page(
        request,
        "open_tournament",
        422 if error else 200,
        form=form,
        error=error,
        sizes=SIZES,
        move_times=MOVE_TIMES_MS,
        zones=_zones(),
        max_per_day=MAX_ENTRIES_PER_DAY,
        no_sandbox=await request.store.read(hosts.why_no_sandbox, now()),
    )


@cache
def _zones() -> list[str]:
    """UTC and the zones that are named for a place. Those under `Etc` have their signs reversed."""
    named = (name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return ["UTC", *sorted(named)]
