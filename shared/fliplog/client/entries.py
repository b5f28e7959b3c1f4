"""Entering an open tournament through a gateway: with an upload, or as the agent itself."""

import asyncio
import re
from collections.abc import AsyncIterator
from typing import Any

from fliplog.client.connection import gateway_session
from fliplog.client.errors import ClientError
from fliplog.client.session import RefusedError, Session, decode, path_of
from fliplog.domain.json_struct import JsonStruct

POLL_SECONDS = 0.5
MAX_LISTED = 10_000
"""How many of the newest tournaments an id's beginning is looked for in."""
_PAGE = re.compile(r"https?://.*/tournaments/([^/?#]+).*")

Entry = dict[str, Any]
"""An entry, as the API gives it."""


class _Entries(JsonStruct, frozen=True):
    entries: list[Entry]
    next: str | None


class _Tournament(JsonStruct, frozen=True):
    tournament_id: str


class _Tournaments(JsonStruct, frozen=True):
    tournaments: list[_Tournament]


async def enter(
    tournament: str, label: str | None, url: str | None = None, token: str | None = None
) -> None:
    """Enter the agent itself, unless it is entered already and `label` is not a new one."""
    async with gateway_session(url, token) as session:
        try:
            path = await _entries_path(session, tournament)
        except ClientError as error:
            if error.code != "unreachable":
                raise
            advice = "Entering a tournament needs a gateway (FLIPLOG_URL), even to play over Kafka."
            raise ClientError(f"{error} {advice}", error.code) from None
        session.patience = None
        remote = [entry async for entry in _own(session, path) if not entry["digest"]]
        # Only the latest counts, since declaring a version retires those before it.
        is_entered = remote and remote[-1]["status"] in ("checking", "current")
        if not is_entered or (label and label != remote[-1]["label"]):
            await session.request("POST", path, {"label": label})


async def upload(
    session: Session, tournament: str, file: str, content: bytes, label: str | None
) -> AsyncIterator[Entry]:
    """Upload one version. Yields its entry again and again, until it has been checked."""
    path = await _entries_path(session, tournament)
    session.patience = None
    entry = decode(await session.request("POST", path, content, file=file, label=label), Entry)
    yield entry
    while entry["status"] == "checking":
        await asyncio.sleep(POLL_SECONDS)
        if not (found := [each async for each in _own(session, path, entry["version"])]):
            raise ClientError("The server no longer has this entry. Submit it again.", "unexpected")
        yield (entry := found[0])


async def _own(session: Session, path: str, version: int | None = None) -> AsyncIterator[Entry]:
    after = None
    while True:
        page = decode(await session.request("GET", path, version=version, after=after), _Entries)
        for entry in page.entries:
            if entry["agentId"] == session.agent_id:
                yield entry
        if not (after := page.next):
            return


async def _entries_path(session: Session, tournament: str) -> str:
    """The path of a tournament's entries, from its id, its name or the address of its page."""
    if not isinstance(tournament, str) or not tournament:
        raise ClientError("Give the tournament's id, its name or the address of its page.")
    if page := _PAGE.fullmatch(tournament):
        tournament = page[1]
    try:
        path = path_of("tournaments", tournament) + "/entries"
        await session.request("GET", path, limit=1)
    except RefusedError as refusal:
        if refusal.code not in ("unknown_tournament", "not_found"):
            raise
        return path_of("tournaments", await _find_id(session, tournament)) + "/entries"
    return path


async def _find_id(session: Session, text: str) -> str:
    """The id of the one tournament whose id begins with the text, or else the latest so named."""
    listed = await session.request("GET", "/v1/tournaments", limit=MAX_LISTED)
    ids = [each.tournament_id for each in decode(listed, _Tournaments).tournaments]
    if len(begun := [each for each in ids if each.startswith(text.lower())]) == 1:
        return begun[0]
    named = await session.request("GET", "/v1/tournaments/latest", name=text)
    return decode(named, _Tournament).tournament_id
