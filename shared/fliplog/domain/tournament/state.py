"""A tournament's state, how each event changes it, and what follows from it."""

from collections.abc import Container, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from fliplog.domain import events
from fliplog.domain.tournament import sequential_test
from fliplog.domain.tournament.schedule import Schedule, bots_to_beat
from fliplog.rules import Mark
from fliplog.rules.squares import MARKS
from fliplog.seeds import derived_seed

TournamentStatus = Literal["running", "completed", "cancelled"]
AmendingEvent = (
    events.GameVoided
    | events.EntrantReset
    | events.EntrantDisqualified
    | events.TournamentFinalized
)

MAX_NO_SHOWS = 3
"""After this many games in a row without a move, an entrant's others are forfeited unplayed."""
_RESULTS_PER_PAGE = 256


class ResultSheet(Struct, frozen=True):
    """The results by game number, in pages so that changing one copies little."""

    pages: tuple[tuple[events.GameEnded | None, ...], ...]

    def at(self, game: int) -> events.GameEnded | None:
        page, line = divmod(game, _RESULTS_PER_PAGE)
        return self.pages[page][line] if 0 <= page < len(self.pages) else None

    def with_result(self, game: int, result: events.GameEnded | None) -> "ResultSheet":
        (page, line), pages = divmod(game, _RESULTS_PER_PAGE), list(self.pages)
        pages[page] = (*pages[page][:line], result, *pages[page][line + 1 :])
        return ResultSheet(tuple(pages))

    def results(self) -> Iterator[events.GameEnded]:
        return (result for page in self.pages for result in page if result)


class StruckMatch(Struct, frozen=True):
    """A match that was taken out of its game, with the `result` that had been recorded, if any."""

    game: int
    match_id: str
    result: events.GameEnded | None


class Amendment(Struct, frozen=True):
    """An event that overrules or closes the standings, and the matches that it struck out."""

    event: AmendingEvent
    struck: tuple[StruckMatch, ...] = ()


class Tournament(Struct, frozen=True):
    """A tournament's state. `unplayed` is the set of games neither `live` nor on the `sheet`.

    `digests` has each hosted entrant's current program. `superseded` has the matches that reruns
    struck out, each with the entrant that was rerun. `disqualified` has the reason for each such
    entrant, and `barred` is the set of their games, which are neither played nor counted.
    `hosted` is the set of games whose latest match has a hosted seat. The programs
    `without_openings` play from the start. `replays` is the set of games that were struck out, or
    that were left unplayed in a tournament that was over and has been reopened. The entrants
    with `new_programs` have changed theirs since the tournament began.
    """

    terms: events.TournamentCreated
    schedule: Schedule
    unplayed: int
    sheet: ResultSheet
    live: dict[int, str]
    no_shows: dict[str, int]
    ended: events.TournamentEnded | None = None
    digests: dict[str, str] = {}
    superseded: dict[str, str] = {}
    disqualified: dict[str, str] = {}
    barred: int = 0
    final: bool = False
    amendments: tuple[Amendment, ...] = ()
    hosted: int = 0
    without_openings: frozenset[str] = frozenset()
    replays: int = 0
    new_programs: frozenset[str] = frozenset()

    @property
    def status(self) -> TournamentStatus:
        return self.ended.reason if self.ended else "running"

    def entrant(self, name: str) -> str | None:
        """An entrant's id as it was registered, from any spelling of it."""
        return next((each for each in self.terms.entrants if each.lower() == name.lower()), None)

    def silent(self) -> list[str]:
        """The entrants who have failed to answer so often that they are out."""
        return [player for player, count in self.no_shows.items() if count >= MAX_NO_SHOWS]

    def qualified(self, entrant: str) -> bool | None:
        """Whether an entrant beat each qualifying bot on points; None until all games are in.

        One that is disqualified has not qualified, whatever it scored.
        """
        if entrant in self.disqualified:
            return False
        passed = True
        for bot in bots_to_beat(self.terms):
            if bot != entrant:
                games = self.schedule.qualifying.between((entrant, bot))
                results = [result for game in games if (result := self.sheet.at(game))]
                if len(results) < len(games):
                    return None
                passed &= sum(points(result, entrant) for result in results) > len(games) / 2
        return passed

    def due(self) -> int:
        """The set of games that may start."""
        outside = [each for each in self.terms.entrants if not self.qualified(each)]
        return 0 if self.ended else self.unplayed & ~self.barred & ~self.schedule.main.of(outside)

    def is_barred(self, game: int) -> bool:
        return bool(self.barred >> game & 1)

    def is_hosted(self, game: int) -> bool:
        return bool(self.hosted >> game & 1)

    def hosted_matches(self) -> dict[int, str]:
        """The matches in play that have a hosted seat, by game."""
        return {game: match_id for game, match_id in self.live.items() if self.is_hosted(game)}

    def opening(self, game: int) -> str:
        black, white, opening = self.schedule.fixture(game)
        return opening if self.without_openings.isdisjoint((black, white)) else ""

    def seed(self, game: int) -> int | None:
        """A game's seed. A drawn one is public, so it is no use for a program written since."""
        terms, (black, white, _) = self.terms, self.schedule.fixture(game)
        if terms.seed is None or (terms.seed_drawn and self.new_programs & {black, white}):
            return None
        return derived_seed(terms.seed, *self.schedule.seed_parts(game))

    def barred_matches(self) -> list[str]:
        """The matches in play that a disqualification has made pointless."""
        return [match_id for game, match_id in self.live.items() if self.is_barred(game)]

    def would_replay(self, game: int) -> bool:
        """Whether a game is played again if its match is aborted or annulled."""
        return not (self.final or self.status == "cancelled" or self.is_barred(game))

    def tested_pairs(self) -> list[tuple[events.GameEnded, events.GameEnded]]:
        """The pairs that a comparison counts. One with a walkover says nothing of strength."""
        pairs = self._pairs() if self.terms.test else ()
        return [(one, other) for one, other in pairs if contested(one) and contested(other)]

    def pair_tally(self) -> list[int]:
        """How often the first entrant took 0, ½, 1, 1½ and 2 points from an opening's two games."""
        tally, first = [0] * 5, self.terms.entrants[0]
        for one, other in self.tested_pairs():
            tally[round(2 * (points(one, first) + points(other, first)))] += 1
        return tally

    def verdict(self) -> events.Verdict | None:
        if not (test := self.terms.test):
            return None
        tally = self.pair_tally()
        walkovers = sum(1 for _ in self._pairs()) - sum(tally)
        is_mostly_walkovers = walkovers > sum(tally) and walkovers >= min(
            MAX_NO_SHOWS, self.terms.games // 2
        )
        if is_mostly_walkovers or self.silent() or self.disqualified:
            return "noContest"
        return sequential_test.verdict(tally, test)

    def _pairs(self) -> Iterator[tuple[events.GameEnded, events.GameEnded]]:
        """Each opening's two results, up to the first gap so that quick games count no sooner."""
        for game in self.schedule.main.games[::2]:
            one, other = self.sheet.at(game), self.sheet.at(game + 1)
            if not (one and other):
                return
            yield one, other


def tournament_stream(tournament_id: str) -> str:
    return f"tournament:{tournament_id}"


def points(result: events.GameEnded, player: str) -> float:
    """A player's points from one game. Where both forfeit, neither scores."""
    if result.winner_mark is None:
        return 0.5 if result.reason == "completed" else 0.0
    return float(player == (result.black if result.winner_mark == "B" else result.white))


def contested(result: events.GameEnded) -> bool:
    """Whether both players moved. Any other game is a walkover."""
    return result.match_id is not None and not result.idle


def seats(result: events.GameEnded) -> dict[Mark, str]:
    return {"B": result.black, "W": result.white}


def begin(terms: events.TournamentCreated) -> Tournament:
    schedule = Schedule(terms)
    blank = ResultSheet(((None,) * _RESULTS_PER_PAGE,) * (schedule.total // _RESULTS_PER_PAGE + 1))
    return Tournament(terms, schedule, (1 << schedule.total + 1) - 2, blank, {}, {})


def evolve(state: Tournament, event: events.TournamentEvent) -> Tournament:
    match event:
        case events.GameStarted(game):
            live = {**state.live, game: event.match_id}
            hosted = state.hosted | 1 << game if event.hosted else state.hosted & ~(1 << game)
            return replace(state, unplayed=state.unplayed & ~(1 << game), live=live, hosted=hosted)
        case events.GameEnded(game):
            return _with_result(state, game, event, state.unplayed & ~(1 << game))
        case events.GameVoided(game, match_id):
            # A tournament that was played out has a game to play again.
            ended = None if state.would_replay(game) else state.ended
            state = _amended(state, event, StruckMatch(game, match_id, state.sheet.at(game)))
            state = replace(state, replays=_replays_with(state, 1 << game))
            return replace(_with_result(state, game, None, state.unplayed | 1 << game), ended=ended)
        case events.ProgramsSet(digests):
            without = state.without_openings.difference(digests).union(event.without_openings)
            changed = {name for name, new in digests.items() if state.digests.get(name) != new}
            is_first = not (state.digests or state.amendments)
            return replace(
                state,
                digests={**state.digests, **digests},
                without_openings=without,
                new_programs=state.new_programs if is_first else state.new_programs | changed,
            )
        case events.EntrantReset():
            return _without_games_of(state, event)
        case events.EntrantDisqualified(entrant, reason):
            return replace(
                _amended(state, event),
                disqualified={**state.disqualified, entrant: reason},
                barred=state.barred | state.schedule.own_games(entrant),
            )
        case events.TournamentFinalized():
            return replace(_amended(state, event), final=True)
        case events.TournamentEnded():
            return replace(state, ended=event)
    raise ValueError("a tournament is created only once")


def without_annulled(state: Tournament, annulled: Container[str]) -> Tournament:
    """The state once the games of these matches are voided. Final standings stay as they are."""
    for result in () if state.final else state.sheet.results():
        if result.match_id and result.match_id in annulled:
            state = evolve(state, events.GameVoided(result.game, result.match_id))
    return state


def _amended(state: Tournament, event: AmendingEvent, *struck: StruckMatch) -> Tournament:
    return replace(state, amendments=(*state.amendments, Amendment(event, struck)))


def _replays_with(state: Tournament, struck: int) -> int:
    """The replays once a set of games is struck out. After the end, any game may find no one in."""
    return state.replays | struck | (state.unplayed if state.ended else 0)


def _without_games_of(state: Tournament, reset: events.EntrantReset) -> Tournament:
    """Give an entrant a fresh start. An opponent that is out for not moving stays out."""
    entrant, sheet = reset.agent_id, state.sheet
    games = state.schedule.own_games(entrant)
    struck = [StruckMatch(game, id_, None) for game, id_ in state.live.items() if games >> game & 1]
    for result in state.sheet.results():
        if games >> result.game & 1:
            sheet = sheet.with_result(result.game, None)
            if result.match_id:
                struck.append(StruckMatch(result.game, result.match_id, result))
    return replace(
        _amended(state, reset, *struck),
        unplayed=state.unplayed | games,
        replays=_replays_with(state, games),
        sheet=sheet,
        live={game: match_id for game, match_id in state.live.items() if not games >> game & 1},
        no_shows={player: count for player, count in state.no_shows.items() if player != entrant},
        ended=None,
        superseded={**state.superseded, **{each.match_id: entrant for each in struck}},
    )


def _with_result(
    state: Tournament, game: int, result: events.GameEnded | None, unplayed: int
) -> Tournament:
    no_shows = state.no_shows.copy()
    for mark, player in zip(MARKS, state.schedule.fixture(game), strict=False):
        if result is None or (result.match_id and mark not in result.idle):
            no_shows.pop(player, None)
        elif result.reason == "timeout" and mark != result.winner_mark:
            # A program that the host asked was there. So its marks never hang on the games' order.
            is_asked = state.is_hosted(game) and player in state.terms.hosted
            if not is_asked:
                no_shows[player] = no_shows.get(player, 0) + 1
    live = state.live.copy()
    live.pop(game, None)
    sheet = state.sheet.with_result(game, result)
    return replace(state, unplayed=unplayed, sheet=sheet, live=live, no_shows=no_shows)
