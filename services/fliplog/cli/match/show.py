"""What `match show` prints."""

from collections.abc import Iterator

from fliplog.application.database import Database
from fliplog.application.ids import find_match_id
from fliplog.application.match_report import LISTED, MatchAccount, Timeout, account
from fliplog.display.board import draw, outcome
from fliplog.display.terminal import console, print_json, printable, shortened
from fliplog.domain import instants
from fliplog.domain.match.view import views


async def print_match(database: Database, prefix: str, as_json: bool) -> None:
    match_id = await find_match_id(database.store, prefix)
    (match, shown), out = await account(database.store, match_id), console()
    if as_json:
        return print_json(shown)
    out.print(f"Match {match_id}, created {shown.created_at}", style="bold")
    counts = shown.piece_counts
    out.print(
        printable(f"Black: {shown.black} ({counts['B']})   White: {shown.white} ({counts['W']})")
    )
    out.print(draw(views(match)["B"], out))
    if match.result:
        out.print(outcome(match.result, shown.black, shown.white))
    else:
        out.print(f"Turn {match.turn_number}: {shown.current_player} to move.")
    for line in explanation(shown):
        print(printable(line))
    return None


def explanation(shown: MatchAccount) -> Iterator[str]:
    """Lines that hold users' text as it is."""
    if shown.timeout:
        yield from _timeout(shown.timeout, shown.match_id)
    if annulment := shown.annulment:
        yield f"The result is annulled, by {annulment.actor} at {annulment.at}: {annulment.reason}"
    if shown.origin == "tournament":
        yield f"Game {shown.details['game']} of tournament {shown.details['tournamentId']}."
    elif shown.details:
        yield f"Origin: {shown.origin}"
        yield from (f"  {name}: {value}" for name, value in shown.details.items())


def _timeout(lost: Timeout, match_id: str) -> Iterator[str]:
    due = instants.from_text(lost.deadline)
    allowed = due - instants.from_text(lost.offered_at) - lost.credited_ms

    def tried(at: str, fate: str, sent: str) -> str:
        late = instants.from_text(at) - due
        when = f"{late} ms late" if late > 0 else f"{-late} ms before the deadline"
        return f"  {at}  {when}, {fate}: {shortened(sent)}"

    yield f"{lost.agent_id} ran out of time on turn {lost.turn_number}:"
    yield f"  {lost.offered_at}  offered, with {allowed} ms to move"
    yield f"  {lost.deadline}  deadline, with {lost.credited_ms} ms credited for outages"
    rejected = [tried(c.entered_at, f"rejected as {c.code}", c.sent) for c in lost.commands]
    refused = [
        tried(r.refused_at, f"refused by the {r.source} as {r.code}", r.sent) for r in lost.refusals
    ]
    yield from sorted(rejected + refused)
    if not (rejected or refused):
        yield f"  No command from {lost.agent_id} for that turn is on record."
    if LISTED in (len(rejected), len(refused)):
        yield f"  For the rest, run: fliplog audit commands --match {match_id} [--refused]"
