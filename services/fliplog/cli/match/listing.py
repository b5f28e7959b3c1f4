"""What `match list` prints."""

from fliplog.application.database import Database
from fliplog.application.match_search import SearchTerms, match_filter, pages
from fliplog.display.terminal import json_line, note, print_table
from fliplog.errors import UsageError
from fliplog.projections.follow import catch_up
from fliplog.store.queries import matches
from fliplog.store.queries.matches import IMPORTED, MatchFilter, MatchSummary

_HEADINGS = ("MATCH", "CREATED", "BLACK", "WHITE", "SIZE", "DISCS", "RESULT")


async def print_list(
    database: Database, terms: SearchTerms, limit: int | None, as_json: bool
) -> None:
    wanted = await current_filter(database, terms)
    count = 0
    async for page in pages(database.store, wanted, limit):
        if as_json:
            print("," if count else "[", ",\n".join(map(json_line, page)), sep="", end="")
        else:
            print_table(_HEADINGS, map(_line, page))
        count += len(page)
    if as_json:
        print("]" if count else "[]")
    elif not count and terms:
        note("No matches fit.")
    elif not count:
        note("No matches. Make one with: fliplog match create classic greedy")


async def current_filter(database: Database, terms: SearchTerms) -> MatchFilter:
    """Brings the list up to date, and refuses a name that nobody has: it is likely mistyped."""
    wanted, store = await match_filter(database.ledger, terms), database.store
    await catch_up(store)
    no_agent = wanted.agent and wanted.agent.startswith(IMPORTED)
    if no_agent and not await store.read(matches.list_matches, MatchFilter(wanted.agent), 1):
        raise UsageError(
            f"There is no agent {(terms.agent or '')[:64]!r}, and no such imported player."
            " See: fliplog agent list, or try --search"
            if wanted.origin != "imported"
            else f"There is no imported player {(terms.agent or '')[:64]!r}. Try --search"
        )
    return wanted


def _line(match: MatchSummary) -> tuple[object, ...]:
    result, discs = match.result, f"{match.piece_counts['B']}-{match.piece_counts['W']}"
    if result is None:
        state = "in play"
    elif result.reason in ("aborted", "unfinished"):
        state = result.reason
    else:
        state = {"B": "Black wins", "W": "White wins", None: "draw"}[result.winner_mark]
        if result.reason != "completed":
            state += f" ({result.reason})"
    if match.annulled:
        state += ", annulled"
    return match.match_id, match.created_at[:19], match.black, match.white, match.size, discs, state
