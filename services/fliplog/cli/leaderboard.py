"""`fliplog leaderboard`."""

from typing import Annotated

import typer

from fliplog.application.database import Database
from fliplog.application.leaderboard import read_leaderboard
from fliplog.cli.options import CsvFlag, JsonFlag, Style, style_of
from fliplog.cli.running import on_database
from fliplog.display.terminal import note, print_json, print_table
from fliplog.projections.follow import catch_up
from fliplog.standings.leaderboard import Leaderboard
from fliplog.standings.spreadsheets import leaderboard_csv


def leaderboard(
    size: Annotated[int | None, typer.Option(min=4, max=26, help="Only this board.")] = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Rate every agent by all its games, with 95% intervals."""

    async def shown(database: Database) -> None:
        await catch_up(database.store)
        print_leaderboard(await read_leaderboard(database.store, size), style)

    style = style_of(as_json, as_csv)
    on_database(shown)


def print_leaderboard(board: Leaderboard, style: Style) -> None:
    if style == "json":
        print_json(board)
        return
    if style == "csv":
        print(leaderboard_csv(board), end="")
        for each in board.notes:
            note(each)
        return
    if not board.agents:
        note("No game is rated yet. Try: fliplog tournament run random greedy positional")
        return
    grouped = any(agent.group > 1 for agent in board.agents)
    rows = (
        (
            a.rank,
            a.agent_id,
            f"{a.rating}?" if a.provisional else a.rating,
            "anchor" if a.agent_id == board.anchor else f"{a.low} to {a.high}",
            a.games,
            f"{a.wins}-{a.draws}-{a.losses}",
            a.group if grouped else "",
        )
        for a in board.agents
    )
    print_table(("#", "AGENT", "ELO", "95%", "GAMES", "W-D-L", "GROUP" if grouped else ""), rows)
    anchor = f"{board.anchor} is fixed at {board.anchor_rating}"
    legend = f"{board.games:,} games. {anchor}; ? is provisional."
    print("\n".join(["", legend, *board.notes]))
