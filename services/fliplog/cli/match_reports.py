"""What `match show` prints."""

from fliplog.cli.database import Database
from fliplog.cli.drawing import draw, outcome
from fliplog.cli.explaining import explanation
from fliplog.cli.terminal import console, print_json, printable
from fliplog.domain.view import views
from fliplog.ledger.account import account
from fliplog.store import directory


async def print_match(database: Database, prefix: str, as_json: bool) -> None:
    match_id = await database.store.read(directory.resolve, prefix)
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
