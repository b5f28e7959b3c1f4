"""A tournament's state, how each event changes it, and what follows from it."""

import dataclasses
from collections.abc import Container, Iterable, Iterator
from itertools import chain
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from fliplog.domain import events
from fliplog.domain.tournament import sequential_test
from fliplog.domain.tournament.entries import Entries, Entry
from fliplog.domain.tournament.schedule import Schedule, bots_to_beat, each_game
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
MAX_MISSES_KEPT = 8
_RESULTS_PER_PAGE = 256
_BLANK_PAGE = (None,) * _RESULTS_PER_PAGE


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

    def with_room_for(self, schedule: Schedule) -> "ResultSheet":
        lacking = schedule.main.games.stop // _RESULTS_PER_PAGE + 1 - len(self.pages)
        return ResultSheet(self.pages + (_BLANK_PAGE,) * lacking)

    def results(self) -> Iterator[events.GameEnded]:
        return filter(None, chain.from_iterable(self.pages))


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

    Only an open tournament has `entries`, and its `terms` list the entrants so far. Its `misses`
    are each player's latest matches that were struck out with no result, since it last moved.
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
    entries: Entries | None = None
    misses: dict[str, tuple[str, ...]] = {}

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
        """Whether an entrant is in the main stage; None until that is known.

        One that is disqualified has not qualified, whatever it scored.
        """
        if entrant in self.disqualified:
            return False
        if not self.entries:
            return self.beat_the_bots(entrant)
        if entrant in self.entries.current:
            return True
        return None if entrant in self.entries.queue else False

    def qualifying_results(self, entrant: str) -> dict[str, list[events.GameEnded]]:
        """The results that an entrant has against each bot to beat."""
        stage = self.schedule.qualifying
        return {
            bot: [
                result for game in stage.between((entrant, bot)) if (result := self.sheet.at(game))
            ]
            for bot in bots_to_beat(self.terms)
            if bot != entrant
        }

    def beat_the_bots(self, entrant: str) -> bool | None:
        """Whether an entrant beat each qualifying bot on points; None until all games are in."""
        by_bot, games = self.qualifying_results(entrant).values(), self.terms.games
        if any(len(results) < games for results in by_bot):
            return None
        return all(total_points(results, entrant) > games / 2 for results in by_bot)

    def due(self) -> int:
        """The set of games that may start."""
        if self.entries:
            held = self.entries.held
        else:
            held = self.schedule.main.of(e for e in self.terms.entrants if not self.qualified(e))
        return 0 if self.ended else self.unplayed & ~(self.barred | held)

    def live_games(self) -> int:
        """The set of games in play."""
        return sum(1 << game for game in self.live)

    def entry(self, player: str, game: int) -> Entry | None:
        """The entry that plays a game of an open tournament for a player."""
        return self.entries.playing(player, game) if self.entries else None

    def is_program(self, player: str, game: int) -> bool:
        entry = self.entry(player, game)
        return entry.is_upload if entry else player in self.terms.hosted

    def program_games(self) -> int:
        """The set of games in which a hosted program plays."""
        return self.entries.program_games if self.entries else self.schedule.of(self.terms.hosted)

    def versions(self, game: int) -> dict[Mark, int]:
        """The versions of the entries that play a game of an open tournament."""
        seated = zip(MARKS, self.schedule.fixture(game), strict=False)
        return {mark: entry.version for mark, name in seated if (entry := self.entry(name, game))}

    def digest(self, player: str, game: int) -> str | None:
        entry = self.entry(player, game)
        return entry.submission.digest if entry else self.digests.get(player)

    def is_barred(self, game: int) -> bool:
        return bool(self.barred >> game & 1)

    def is_hosted(self, game: int) -> bool:
        return bool(self.hosted >> game & 1)

    def hosted_matches(self) -> dict[int, str]:
        """The matches in play that have a hosted seat, by game."""
        return {game: match_id for game, match_id in self.live.items() if self.is_hosted(game)}

    def opening(self, game: int) -> str:
        black, white, opening = self.schedule.fixture(game)
        for entry in filter(None, (self.entry(black, game), self.entry(white, game))):
            if not entry.takes_openings:
                return ""
            if self.entries and entry.status == "checking":
                drawn = self.entries.qualifying[entry.agent_id] or ("",)
                opening = drawn[self.schedule.qualifying.place(game)[0] % len(drawn)]
        return opening if self.without_openings.isdisjoint((black, white)) else ""

    def seed(self, game: int) -> int | None:
        """A game's seed. A drawn one is public, so it is no use for a program written since."""
        terms, (black, white, _) = self.terms, self.schedule.fixture(game)
        if terms.seed is None or (terms.seed_drawn and self.new_programs & {black, white}):
            return None
        if self.entries and game in self.schedule.qualifying.games:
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


def total_points(results: Iterable[events.GameEnded], player: str) -> float:
    return float(sum(points(result, player) for result in results))


def contested(result: events.GameEnded) -> bool:
    """Whether both players moved. Any other game is a walkover."""
    return result.match_id is not None and not result.idle


def seats(result: events.GameEnded) -> dict[Mark, str]:
    return {"B": result.black, "W": result.white}


def begin(terms: events.TournamentCreated) -> Tournament:
    schedule = Schedule(terms)
    blank = ResultSheet(()).with_room_for(schedule)
    entries = Entries(terms, schedule) if terms.season else None
    return Tournament(terms, schedule, schedule.all_games, blank, {}, {}, entries=entries)


def evolve(state: Tournament, event: events.TournamentEvent) -> Tournament:
    match event:
        case events.GameStarted(game) | events.GameEnded(game) | events.GameVoided(game) if (
            game not in state.schedule
        ):
            raise ValueError("the tournament has no game of that number")
        case events.GameStarted(game):
            live = {**state.live, game: event.match_id}
            hosted = state.hosted | 1 << game if event.hosted else state.hosted & ~(1 << game)
            return replace(state, unplayed=state.unplayed & ~(1 << game), live=live, hosted=hosted)
        case events.GameEnded(game):
            return _with_result(state, game, event, state.unplayed & ~(1 << game))
        case events.GameVoided(game, match_id) if state.entries and not state.sheet.at(game):
            return _with_result(_missed(state, event), game, None, state.unplayed | 1 << game)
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
                entries=state.entries and state.entries.without_waiting(entrant, "disqualified"),
            )
        case events.TournamentFinalized():
            return replace(_amended(state, event), final=True)
        case events.TournamentEnded():
            entries = state.entries
            for entrant in entries.queue if entries else ():
                entries = entries and entries.without_waiting(entrant, "ended")
            return replace(state, ended=event, entries=entries)
        case events.TournamentCreated():
            raise ValueError("a tournament is created only once")
    if state.entries is None:
        raise ValueError("only an open tournament has entries")
    return _evolve_season(state, state.entries, event)


def _evolve_season(state: Tournament, entries: Entries, event: events.SeasonEvent) -> Tournament:
    match event:
        case events.EntrySubmitted():
            entries = entries.with_submission(event)
            schedule = entries.schedule
            return replace(
                state,
                terms=entries.terms,
                schedule=schedule,
                unplayed=state.unplayed | schedule.all_games & ~state.schedule.all_games,
                sheet=state.sheet.with_room_for(schedule),
                barred=schedule.of(list(state.disqualified)),
                entries=entries,
            )
        case events.QualifyingStarted():
            return replace(state, entries=entries.with_qualifying(event))
        case events.EntryAccepted(entrant):
            judged = _judged(state, entries, entrant, None)
            return _without_results(judged, state.schedule.main.of([entrant]))
        case events.EntryFailed(entrant):
            return _judged(state, entries, entrant, event.reason)
        case events.SeasonClosed():
            return replace(state, entries=dataclasses.replace(entries, closed=True))


def _judged(
    state: Tournament, entries: Entries, entrant: str, failure: events.EntryFailure | None
) -> Tournament:
    """Give an agent's next entry its verdict, and free the qualifying games for the one after."""
    by_bot = state.qualifying_results(entrant).values() if entrant in entries.qualifying else ()
    entry = replace(
        entries.queue[entrant],
        status="failed" if failure else "current",
        failure=failure,
        matches=tuple(each.match_id for results in by_bot for each in results if each.match_id),
        points=tuple(total_points(results, entrant) for results in by_bot),
    )
    state = replace(state, entries=entries.with_verdict(entry))
    return _without_results(state, state.schedule.qualifying.of([entrant]))


def _without_results(state: Tournament, games: int) -> Tournament:
    """Make a set of games unplayed. None of them is in play."""
    sheet = state.sheet
    for game in each_game(games & ~state.unplayed):
        sheet = sheet.with_result(game, None)
    return replace(state, sheet=sheet, unplayed=state.unplayed | games)


def _missed(state: Tournament, void: events.GameVoided) -> Tournament:
    """Note a match that had no result. On a ladder those are everyday, and so no amendments."""
    misses = state.misses.copy()
    for player in state.schedule.fixture(void.game)[:2]:
        misses[player] = (*misses.get(player, ()), void.match_id)[-MAX_MISSES_KEPT:]
    return replace(state, misses=misses)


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
    no_shows, misses = state.no_shows.copy(), state.misses
    for mark, player in zip(MARKS, state.schedule.fixture(game), strict=False):
        if result is None or (result.match_id and mark not in result.idle):
            no_shows.pop(player, None)
            if result and player in misses:
                misses = {other: ids for other, ids in misses.items() if other != player}
        elif result.reason == "timeout" and mark != result.winner_mark and not state.entries:
            # A program that the host asked was there. So its marks never hang on the games' order.
            is_asked = state.is_hosted(game) and player in state.terms.hosted
            if not is_asked:
                no_shows[player] = no_shows.get(player, 0) + 1
    live = state.live.copy()
    live.pop(game, None)
    sheet = state.sheet.with_result(game, result)
    return replace(
        state, unplayed=unplayed, sheet=sheet, live=live, no_shows=no_shows, misses=misses
    )
