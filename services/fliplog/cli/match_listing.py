"""What `match list` prints."""

from collections.abc import AsyncIterator

from fliplog.cli.database import Database
from fliplog.cli.terminal import json_line, note, print_table
from fliplog.projector.service import catch_up
from fliplog.store import directory
from fliplog.store.directory import MatchFilter, MatchSummary

PAGE = 1000
_HEADINGS = ("MATCH", "CREATED", "BLACK", "WHITE", "SIZE", "DISCS", "RESULT")


async def print_list(
    database: Database, agent: str | None, limit: int | None, as_json: bool
) -> None:
    wanted = MatchFilter(agent and (await database.agent(agent)).agent_id)
    count = 0
    async for page in pages(database, wanted, limit):
        if as_json:
            print("," if count else "[", ",\n".join(map(json_line, page)), sep="", end="")
        else:
            print_table(_HEADINGS, map(_line, page))
        count += len(page)
    if as_json:
        print("]" if count else "[]")
    elif not count:
        note("No matches. Make one with: fliplog match create classic greedy")


async def pages(
    database: Database, wanted: MatchFilter, limit: int | None
) -> AsyncIterator[list[MatchSummary]]:
    await catch_up(database.store)
    after, seen = None, 0
    while room := PAGE if limit is None else min(PAGE, limit - seen):
        page = await database.store.read(directory.list_matches, wanted, room, after)
        if not page:
            return
        yield page
        after, seen = page[-1].place, seen + len(page)


def _line(match: MatchSummary) -> tuple[object, ...]:
    result, discs = match.result, f"{match.piece_counts['B']}-{match.piece_counts['W']}"
    if result is None:
        state = "in play"
    elif result.reason in ("aborted", "unfinished"):
        state = result.reason
    else:
        state = {"B": "Black wins", "W": "White wins", None: "draw"}[result.winner_mark]
        state += f" ({result.reason})" * (result.reason != "completed")
    state += ", annulled" * match.annulled
    return match.match_id, match.created_at[:19], match.black, match.white, match.size, discs, state
