"""`fliplog match`: making, finding and ending matches."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from fliplog.cli import options
from fliplog.cli.options import JsonFlag, MatchArgument
from fliplog.cli.running import on_database, operator, read_match
from fliplog.display import terminal
from fliplog.display.board import draw, outcome
from fliplog.display.note_text import note_details
from fliplog.display.terminal import json_line, note, print_json, print_table, printable
from fliplog.domain.commands import AbortMatch, Action, AnnulMatch, CreateMatch
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import views
from fliplog.domain.restore import why_aborted
from fliplog.domain.tournament.decide import DIGEST_KEYS
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.matches.branching import branch
from fliplog.features.matches.ids import find_match_id
from fliplog.features.matches.report import MatchAccount, Timeout, account
from fliplog.features.matches.search import ListedMatch, SearchTerms, current_filter, pages
from fliplog.features.notes.reading import MatchFault
from fliplog.features.stats.match_faults import MatchFaults, read_faults
from fliplog.rules import Square
from fliplog.store.contract import Store

_HEADINGS = ("MATCH", "DATE", "BLACK", "WHITE", "SIZE", "DISCS", "RESULT", "EVENT")
_ROWS_PER_TABLE = 1000


def create(
    context: typer.Context,
    black: Annotated[str, typer.Argument(help="The agent that plays Black, and moves first.")],
    white: Annotated[str, typer.Argument(help="The agent that plays White.")],
    size: options.SizeOption = 8,
    opening: Annotated[str, typer.Option(help="The moves to start from, such as f5d6c3.")] = "",
    per_move_ms: options.PerMoveMs = None,
    initial_ms: options.InitialMs = None,
    increment_ms: options.IncrementMs = 0,
    max_illegal_moves: options.MaxIllegalMoves = None,
    seed: options.Seed = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="MATCH",
            help="Start from a turn of this match, given by --at. The new match is unrated.",
        ),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="The turn of --from to start at: the one after this many moves.",
        ),
    ] = None,
    unrated: Annotated[
        bool, typer.Option("--unrated", help="Keep the match off the leaderboard.")
    ] = False,
) -> None:
    """Start a match between two different agents, and print its id."""
    clock = options.clock_of(per_move_ms, initial_ms, increment_ms)
    if (source is None) != (at is None):
        raise typer.BadParameter("--from MATCH and --at N go together")
    if source is not None and opening:
        raise typer.BadParameter("choose --from or --opening, not both")

    async def created(database: Database) -> str | None:
        action = CreateMatch(
            black, white, size, opening, clock, max_illegal_moves, seed=seed, unrated=unrated
        )
        if source is not None and at is not None:
            match_id = await find_match_id(database.store, source)
            action = await branch(database.store, action, match_id, at)
            if size != action.size and options.was_given(context, "size"):
                raise UsageError(f"Match {match_id} has size {action.size}; leave out --size.")
        return (await database.ledger.submit(operator(), action)).match_id

    print(on_database(created))


def list_matches(
    agent: options.Agent = None,
    result: options.Result = None,
    reason: options.Reason = None,
    since: options.Since = None,
    until: options.Until = None,
    origin: options.Origin = None,
    search: options.Search = None,
    tournament: options.Tournament = None,
    limit: options.Limit = None,
    as_json: JsonFlag = False,
) -> None:
    """List matches, newest first."""
    terms = SearchTerms(agent, result, reason, since, until, origin, search, tournament)

    async def listed(database: Database) -> None:
        wanted = await current_filter(database.ledger, terms)
        count = 0
        async for page in pages(database.store, wanted, limit, _ROWS_PER_TABLE):
            if as_json:
                print("," if count else "[", ",\n".join(map(json_line, page)), sep="", end="")
            else:
                print_table(_HEADINGS, map(_row, page))
            count += len(page)
        if as_json:
            print("]" if count else "[]")
        elif not count and terms:
            note("No matches fit.")
        elif not count:
            note("No matches. Make one with: fliplog match create classic greedy")

    on_database(listed)


def show(match: MatchArgument, as_json: JsonFlag = False) -> None:
    """Show a match as it stands, and explain any fault, time-out or annulment."""

    async def read(store: Store, match_id: str) -> tuple[Match, MatchAccount, MatchFaults]:
        state, shown = await account(store, match_id)
        return state, shown, await read_faults(store, match_id, state)

    state, shown, faults = read_match(match, read)
    if as_json:
        print_json(shown)
        return
    at_fault = state.mark_of(shown.fault.agent_id) if shown.fault else None
    legal = state.board.legal_moves(at_fault) if at_fault else ()
    out = terminal.console()
    entered = "imported" if shown.origin == "import" else "created"
    out.print(f"Match {shown.match_id}, {entered} {shown.created_at}", style="bold")
    counts = shown.piece_counts
    out.print(
        printable(f"Black: {shown.black} ({counts['B']})   White: {shown.white} ({counts['W']})")
    )
    out.print(draw(views(state)["B"], out, legal))
    if state.result:
        out.print(outcome(state.result, shown.black, shown.white))
    else:
        out.print(f"Turn {state.turn_number}: {shown.current_player} to move.")
    for line in (*_fault_lines(shown.fault, legal, faults), *_explanation(shown)):
        print(printable(line))


def abort(
    match: MatchArgument,
    reason: Annotated[str | None, typer.Option(help="The reason, which the log keeps.")] = None,
) -> None:
    """End a match in play, with no winner."""
    on_database(lambda database: _end(database, match, AbortMatch(reason), "Aborted"))


def annul(
    match: MatchArgument,
    reason: Annotated[
        str, typer.Option(help="The reason, which the log keeps.")
    ] = "No reason given",
) -> None:
    """Take a result out of the standings. It stays in the log; a tournament plays it again."""
    on_database(lambda database: _end(database, match, AnnulMatch(reason), "Annulled"))


async def _end(database: Database, prefix: str, action: Action, done: str) -> None:
    # Here, since the other commands of `match` do without tournaments' standings, and so numpy.
    from fliplog.cli.organise.tournament.hints import mention_replay

    match_id = await find_match_id(database.store, prefix)
    await database.ledger.submit(operator(), action, match_id)
    note(f"{done} {match_id}.")
    await mention_replay(database, match_id)


def _row(match: ListedMatch) -> tuple[object, ...]:
    result, discs = match.result, f"{match.piece_counts['B']}-{match.piece_counts['W']}"
    if result is None:
        state = "in play"
    elif result.winner_mark is None and result.reason not in ("completed", "agreement"):
        state = result.reason
    else:
        state = {"B": "Black wins", "W": "White wins", None: "draw"}[result.winner_mark]
        if result.reason != "completed":
            state += f" ({result.reason})"
    if match.annulled:
        state += ", annulled"
    date = (match.date or "unknown") if match.origin == "import" else match.created_at[:19]
    date, event = terminal.shortened(date), terminal.shortened(match.event or "")
    if match.tournament_id:
        event = f"{match.tournament_name or 'Tournament'} ({match.tournament_id})"
    return match.match_id, date, match.black, match.white, match.size, discs, state, event


def _explanation(shown: MatchAccount) -> Iterator[str]:
    """Explain a match's ending and origin. Users' text in these lines is not escaped yet."""
    if shown.timeout:
        yield from _timeout(shown.timeout, shown.match_id)
    if shown.lost_result:
        yield why_aborted(shown.lost_result)
    if abort := shown.abort:
        yield f"The match was aborted, by {abort.actor} at {abort.at}: {abort.reason}"
    if annulment := shown.annulment:
        yield f"The result is annulled, by {annulment.actor} at {annulment.at}: {annulment.reason}"
    if shown.seed is not None:
        yield f"Seed: {shown.seed}"
    if shown.origin == "tournament":
        yield f"Game {shown.details['game']} of tournament {shown.details['tournamentId']}."
        for mark, key in DIGEST_KEYS.items():
            if digest := shown.details.get(key):
                yield f"Program of {shown.black if mark == 'B' else shown.white}: sha256 {digest}"
    elif shown.origin == "practice":
        if source := shown.details.get("fromMatch"):
            yield f"Started from turn {shown.details['atTurn']} of match {source}."
        yield "Unrated: it does not count for the leaderboard."
    elif shown.details:
        yield f"Origin: {shown.origin}"
        yield from (f"  {name}: {value}" for name, value in shown.details.items())


def _timeout(lost: Timeout, match_id: str) -> Iterator[str]:
    yield f"{lost.agent_id} ran out of time on turn {lost.turn_number}:"
    yield f"  {lost.offered_at}  offered, with {lost.allowed_ms} ms to move"
    yield f"  {lost.deadline}  deadline, with {lost.credited_ms} ms credited for outages"
    for each in lost.tries:
        yield f"  {each.at}  {each.when}, {each.fate}: {terminal.shortened(each.sent)}"
    if not lost.tries:
        yield f"  No command from {lost.agent_id} for that turn is on record."
    if lost.is_cut:
        yield f"  For the rest, run: fliplog audit commands --match {match_id} [--refused]"


def _fault_lines(
    fault: MatchFault | None, legal: Sequence[Square], faults: MatchFaults
) -> Iterator[str]:
    """The lines about faults below a board. Agents' text in them is not escaped yet."""
    if fault:
        yield f"Fault of {fault.agent_id} on turn {fault.turn_number}: {fault.kind}"
        if legal:
            yield f"  In the position above, it could play (*): {', '.join(map(str, legal))}"
        if faults.fatal:
            yield from note_details(faults.fatal)
    for player, counts in faults.forgiven.items():
        if counts:
            counted = ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items()))
            yield f"Forgiven faults of {player}: {counted}."
