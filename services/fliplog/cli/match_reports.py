"""What `match show` prints."""

from fliplog.cli.database import Database
from fliplog.cli.drawing import draw, outcome
from fliplog.cli.terminal import console, print_json, printable
from fliplog.domain.match import Match
from fliplog.domain.view import views
from fliplog.ledger.report import report
from fliplog.runtime.errors import UsageError
from fliplog.store import directory


async def print_match(database: Database, prefix: str, as_json: bool) -> None:
    match_id = await database.store.read(directory.resolve, prefix)
    stream = (await database.ledger.streams.fresh([match_id]))[match_id]
    if not isinstance(match := stream.state, Match):
        raise UsageError(f"The log of {match_id} is damaged at {stream.damage}.")
    shown, out = report(match_id, stream, match), console()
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
    if match.annulled:
        out.print("The result is annulled.")
    return None
