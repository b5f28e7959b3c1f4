"""`fliplog leaderboard`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from fliplog.cli.options import CsvFlag, JsonFlag, Style, style_of
from fliplog.cli.running import on_database
from fliplog.display.terminal import note, print_json, print_table
from fliplog.domain.wording import plural
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.leaderboard.ranking import Leader, Leaderboard, Matchup, percent
from fliplog.features.leaderboard.reading import DEFAULT_SIZE, compare, read_ranking, select_games
from fliplog.projections.follow import catch_up

HEADINGS = ("#", "AGENT", "ELO", "95%", "GAMES", "W-D-L")
_OTHER_BOARDS = "For other boards, add --size N or --size all."


def leaderboard(
    size: Annotated[
        str,
        typer.Option(
            metavar="N|all", help="The board size to rate, or all for every size together."
        ),
    ] = DEFAULT_SIZE,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only games begun on this UTC day or later.")
    ] = None,
    until: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only games begun on this UTC day or earlier."),
    ] = None,
    pair: Annotated[
        tuple[str, str] | None,
        typer.Option(
            "--compare",
            metavar="A B",
            help="Give the chance that agent A is better than agent B. It has no CSV form.",
        ),
    ] = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Rate every agent on one board size, with the chance that each is better than the next."""

    async def shown(database: Database) -> None:
        games = await select_games(database.ledger, size, since, until)
        await catch_up(database.store)
        ranking = await read_ranking(database.store, games)
        if pair:
            matchup = await compare(database.store, ranking, games, *pair)
            _print_matchup(matchup, ranking.board.anchor, style)
        else:
            _print_board(ranking.board, style, narrowed=bool(since or until))

    style = style_of(as_json, as_csv)
    if pair and as_csv:
        raise UsageError("A comparison has no CSV form; use --json.")
    on_database(shown)


def _print_board(board: Leaderboard, style: Style, narrowed: bool) -> None:
    if style == "json":
        print_json(board)
    elif style == "csv":
        from fliplog.features.spreadsheets import leaderboard_csv  # It loads all kinds of reports.

        print(leaderboard_csv(board), end="")
        for each in board.notes:
            note(each)
    elif board.agents:
        _print_rows(board)
    elif board.notes:
        note(" ".join(board.notes))
    elif narrowed:
        note("No rated game fits this period and board.")
    else:
        note(f"No game is rated yet on {_boards(board)}. Imported games never are.")
        if board.size:
            note(_OTHER_BOARDS)
        note("Try: fliplog tournament run random greedy positional")


def _boards(board: Leaderboard) -> str:
    return f"{board.size}×{board.size}" if board.size else "all boards"


def _print_rows(board: Leaderboard) -> None:
    grouped = board.has_groups()
    rows = (
        (
            *_cells(each, board.anchor),
            "" if each.better_than_next is None else percent(each.better_than_next),
            each.group if grouped else "",
        )
        for each in board.agents
    )
    print_table((*HEADINGS, "ABOVE NEXT", "GROUP" if grouped else ""), rows)
    anchor = f"{board.fixed_point()} is fixed at {board.anchor_rating}"
    legend = (
        f"{plural(board.games, 'game')} on {_boards(board)}; {anchor}; ? is provisional.",
        f"95% is the distance from {board.origin_of_intervals()}.",
        "ABOVE NEXT is the chance of being better than the next row.",
    )
    print("\n".join(["", *legend, *board.notes]))
    if board.size:
        note(_OTHER_BOARDS)


def _print_matchup(matchup: Matchup, anchor: str, style: Style) -> None:
    if style == "json":
        print_json(matchup)
        return
    print_table(HEADINGS, (_cells(each, anchor) for each in (matchup.a, matchup.b)))
    print("\n".join(["", *matchup.sentences()]))


def _cells(leader: Leader, anchor: str) -> Sequence[object]:
    return (
        leader.rank or "-",
        leader.agent_id,
        f"{leader.rating}?" if leader.provisional else leader.rating,
        "anchor" if leader.agent_id == anchor else f"{leader.low} to {leader.high}",
        leader.games,
        f"{leader.wins}-{leader.draws}-{leader.losses}",
    )
