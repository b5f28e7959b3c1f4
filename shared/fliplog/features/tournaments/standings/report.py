"""A tournament as the command line, the gateway and the web page all report it."""

from collections.abc import Iterator, Sequence

from fliplog.domain.clock import Clock
from fliplog.domain.events import Format, TournamentCreated
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.schedule import bots_to_beat
from fliplog.domain.tournament.state import MAX_NO_SHOWS, Tournament, TournamentStatus
from fliplog.features.tournaments.standings.awaited import AwaitedPlayer
from fliplog.features.tournaments.standings.comparison import (
    Comparison,
    comparison,
    lead_line,
    repeat_lines,
    verdict_line,
)
from fliplog.features.tournaments.standings.history import Change
from fliplog.features.tournaments.standings.programs import ProgramVersion, program_versions
from fliplog.features.tournaments.standings.repeats import MoveDigests, find_repeats
from fliplog.features.tournaments.standings.season import SeasonReport, season_report
from fliplog.features.tournaments.standings.table import (
    Standing,
    is_ranked_by_rating,
    main_stage_games,
    never_moved,
    standings,
)

FORMATS = {"roundRobin": "Round robin", "gauntlet": "Gauntlet", "compare": "Comparison"}


class LiveGame(JsonStruct, frozen=True):
    """A tournament's game that is being played."""

    game: int
    black: str
    white: str
    match_id: str


class TournamentReport(JsonStruct, frozen=True):
    """A tournament's terms, progress and standings. `planned` falls as entrants fail to qualify.

    Only an open tournament has a `season`. It counts only the games among its current entries.
    """

    tournament_id: str
    name: str
    format: Format
    status: TournamentStatus
    created_at: str
    entrants: Sequence[str]
    games: int
    size: int
    clock: Clock
    qualify: bool
    concurrency: int
    seed: int | None
    max_illegal_moves: int | None
    played: int
    planned: int
    live: list[LiveGame]
    standings: list[Standing]
    comparison: Comparison | None
    notes: list[str]
    programs: Sequence[ProgramVersion] = ()
    final: bool = False
    history: Sequence[Change] = ()
    qualify_against: Sequence[str] = ()
    waiting: Sequence[AwaitedPlayer] = ()
    season: SeasonReport | None = None


def report(
    tournament_id: str,
    created_at: str,
    state: Tournament,
    history: Sequence[Change],
    digests: MoveDigests,
) -> TournamentReport:
    """Compute a tournament's report from its state."""
    repeats = find_repeats(state, digests)
    terms, schedule, rows = state.terms, state.schedule, standings(state, repeats.repeated_games)
    failed = [row.agent_id for row in rows if row.qualified is False]
    live = (
        {} if state.ended else {n: id_ for n, id_ in state.live.items() if not state.is_barred(n)}
    )
    played = sum(row.games for row in rows) // 2
    season = season_report(state, is_ranked_by_rating(state, played))
    if season:
        planned = main_stage_games(state)
    else:
        played += sum(
            bool(state.sheet.at(n)) for n in schedule.qualifying.games if not state.is_barred(n)
        )
        planned = schedule.total - (schedule.main.of(failed) | state.barred).bit_count()
    programs = program_versions(state)
    return TournamentReport(
        tournament_id=tournament_id,
        name=terms.name,
        format=terms.format,
        status=state.status,
        created_at=created_at,
        entrants=terms.entrants,
        games=terms.games,
        size=terms.size,
        clock=terms.clock,
        qualify=terms.qualify,
        concurrency=terms.concurrency,
        seed=terms.seed,
        max_illegal_moves=terms.max_illegal_moves,
        played=played,
        planned=planned,
        live=[LiveGame(n, *schedule.fixture(n)[:2], match_id) for n, match_id in live.items()],
        standings=rows,
        comparison=comparison(state, repeats),
        notes=[*_notes(state, rows), *_changed_programs(programs)],
        programs=programs,
        final=state.final,
        history=history,
        qualify_against=bots_to_beat(terms),
        season=season,
    )


def fraction(points: float) -> str:
    """Write points with a half as a fraction, such as `3½`."""
    whole, half = divmod(round(2 * points), 2)
    return f"{whole or ''}½" if half else str(whole)


def verdict_sentence(summary: TournamentReport) -> str:
    """What a comparison has found, a line each: the verdict, the lead, and any repeats."""
    test, (first, second) = summary.comparison, summary.entrants
    assert test
    if out := [row.agent_id for row in summary.standings if row.disqualified]:
        verdict = f"No verdict: {out[0]} was disqualified."
    else:
        verdict = verdict_line(test, first, second)
    return "\n".join([verdict, lead_line(test, first), *repeat_lines(test, first, second)])


def terms_warnings(terms: TournamentCreated) -> Iterator[str]:
    """Yield the warnings that follow from a tournament's terms alone.

    A comparison needs none, since its result tells of the games that really repeat.
    """
    if not terms.test and terms.games > 2 * max(1, len(set(terms.openings))):
        yield (
            "Openings repeat. Players that always choose alike then repeat whole games, "
            "which makes intervals look surer than they are."
        )


def _changed_programs(programs: Sequence[ProgramVersion]) -> Iterator[str]:
    if changed := dict.fromkeys(each.agent_id for each in programs if not each.current):
        yield f"Some results are those of a program that has since changed: {', '.join(changed)}."


def _notes(state: Tournament, rows: Sequence[Standing]) -> Iterator[str]:
    groups = {row.group for row in rows if row.group}
    if len(groups) > 1:
        yield (
            f"The entrants are not all connected by games: they form {len(groups)} groups, "
            "and ratings compare only within a group."
        )
    absent = never_moved(state)
    if absent:
        yield f"Never made a move, so scored nothing: {', '.join(sorted(absent))}."
    qualified = [row for row in rows if row.qualified]
    has_both_stages = state.terms.qualify and not state.terms.qualifying_only
    if (
        has_both_stages
        and state.status == "completed"
        and len(qualified) < 2
        and not state.disqualified
    ):
        yield "Fewer than two qualified, so there was no main stage."
    unrated = [row.agent_id for row in qualified if not row.group and row.agent_id not in absent]
    if unrated and groups and state.ended:
        yield f"Not connected to the others by any played game, so unrated: {', '.join(unrated)}."
    out = sorted(state.silent())
    if out and not state.terms.test:
        yield (
            f"Did not answer in {MAX_NO_SHOWS} games in a row, and forfeited the rest unplayed: "
            f"{', '.join(out)}."
        )
    yield from terms_warnings(state.terms)
