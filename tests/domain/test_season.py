"""An open tournament's rules, with no database."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

from fliplog.domain import commands as c
from fliplog.domain import dispatch, instants
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.aggregates import evolve
from fliplog.domain.events import GameEnded, GameVoided, Season
from fliplog.domain.handlers.contract import Context
from fliplog.domain.tournament.create import terms_fault
from fliplog.domain.tournament.schedule import MAX_GAMES, each_game, max_entrants
from fliplog.domain.tournament.state import begin
from tests.support.tournaments import terms

CLOSES, LATE_UNTIL = "2027-03-01T12:00:00.000Z", "2027-03-03T12:00:00.000Z"
DAY_MS = 86_400_000


class Course:
    def __init__(self, season=None, **wishes):
        self.state = begin(terms(season=season or Season(), **wishes))

    def send(self, action, sender="@host", at=0):
        """The rejection's code, or None once the events are applied."""
        names = {sender, getattr(action, "black", sender), getattr(action, "white", sender)}
        states = {agent_stream(n): Agent(n, "player", "") for n in names if n[0] != "@"}
        states["tournament:t"] = self.state
        command = c.Command(f"c{id(self.state)}", sender, None, None, action)
        decision = dispatch.decide(Context(command, states, entered_at=at))
        for event in decision.events:
            self.state = evolve(self.state, event)
        return decision.rejection and decision.rejection.code

    def submit(self, name, remote=False, at=0):
        return self.send(c.SubmitEntry("t", "id", None, None if remote else "a" * 64), name, at)

    def next_of(self, name):
        return "t", name, self.state.entries.queue[name].version

    def start(self, game):
        black, white, _ = self.state.schedule.fixture(game)
        seated = zip("BW", (black, white), strict=True)
        hosted = tuple(mark for mark, name in seated if self.state.is_program(name, game))
        return self.send(c.StartGame("t", game, black, white, hosted))

    def end(self, game, winner):
        black, white, _ = self.state.schedule.fixture(game)
        ended = GameEnded(game, black, white, "m", "B" if winner == black else "W", "completed", {})
        self.state = evolve(self.state, ended)

    def qualify(self, name, passes=True):
        assert not self.send(c.StartQualifying(*self.next_of(name), ("b1", "c4")))
        for game in each_game(self.state.schedule.qualifying.of([name])):
            assert not self.start(game)
            [bot] = set(self.state.schedule.fixture(game)[:2]) - {name}
            self.end(game, name if passes else bot)
        assert not self.send(c.JudgeEntry(*self.next_of(name)))

    def admit(self, *names, remote=False):
        for name in names:
            assert not self.submit(name, remote)
            self.qualify(name)

    def play_out(self):
        games = list(each_game(self.state.due()))
        for game in games:
            assert not self.start(game)
            self.end(game, min(self.state.schedule.fixture(game)[:2]))
        return [self.state.schedule.fixture(game)[:2] for game in games]

    def statuses(self, name):
        return [entry.status for entry in self.state.entries.of(name)]


def test_a_new_version_plays_only_its_own_games_and_a_failed_one_none():
    course = Course(qualify=True)
    course.admit("ada", "bo", "cy")
    assert sorted(course.play_out()) == sorted(permutations(("ada", "bo", "cy"), 2))

    course.submit("bo")
    course.qualify("bo", passes=False)
    assert (course.statuses("bo"), course.play_out()) == (["current", "failed"], [])

    course.admit("bo")
    assert course.statuses("bo") == ["replaced", "failed", "current"]
    assert sorted(course.play_out()) == [("ada", "bo"), ("bo", "ada"), ("bo", "cy"), ("cy", "bo")]


def test_only_the_time_of_arrival_decides_whether_an_entry_is_late_or_refused():
    course = Course(Season(CLOSES, LATE_UNTIL))
    closes, last = map(instants.from_text, (CLOSES, LATE_UNTIL))
    codes = [course.submit("ada", at=at) for at in (closes + 1, last, last + 1, closes)]
    assert codes == [None, None, "entries_closed", None]
    assert [each.submission.late for each in course.state.entries] == [True, True, False]
    assert Course(Season(CLOSES)).submit("ada", at=closes + 1) == "entries_closed"


def test_an_agents_entries_are_limited_in_any_24_hours():
    course = Course(Season(entries_per_day=2))
    times = 0, 5, DAY_MS - 1, DAY_MS, DAY_MS + 4
    codes = [course.submit("ada", at=at) for at in times]
    assert codes == [None, None, "too_many_entries", None, "too_many_entries"]
    assert course.submit("bo", at=6) is None


def test_an_agents_further_upload_joins_the_back_of_the_queue():
    course = Course()
    for name in ("ada", "ada", "ada", "bo", "cy"):
        course.submit(name)
    order = []
    while course.state.entries.queue:
        order.append(name := next(iter(course.state.entries.queue)))
        course.qualify(name)
    assert order == ["ada", "bo", "cy", "ada", "ada"]


def test_qualifying_has_the_openings_drawn_for_it_and_no_seed():
    course = Course(qualify=True, games=4, seed=7, openings=("a2", "d3"))
    course.admit("ada")
    course.submit("bo")
    course.send(c.StartQualifying("t", "bo", 1, ("b1", "c4")))
    state = course.state
    trials = list(each_game(state.due()))
    assert Counter(map(state.opening, trials)) == {"b1": 4, "c4": 4}
    assert set(map(state.seed, trials)) == {None}
    assert [state.opening(game) for game in state.schedule.main.games] == ["a2", "a2", "d3", "d3"]


def test_a_game_starts_only_for_the_versions_that_its_host_has_ready():
    course = Course()
    course.admit("ada", "bo", "bo")
    game = course.state.schedule.main.games[0]
    stale = c.StartGame("t", game, "ada", "bo", ("B", "W"), versions={"B": 1, "W": 1})
    assert course.send(stale) == "game_not_due"
    assert course.send(c.StartGame("t", game, "ada", "bo")) == "game_not_due"
    assert course.start(game) is None


def test_a_version_is_not_replaced_while_it_has_a_game_in_play():
    course = Course()
    course.admit("ada", "bo")
    course.start(game := course.state.schedule.main.games[0])
    course.submit("bo")
    course.send(c.StartQualifying("t", "bo", 2, ()))
    assert (course.send(c.JudgeEntry("t", "bo", 2)), course.state.due()) == ("game_not_due", 0)
    course.end(game, "bo")
    assert course.send(c.JudgeEntry("t", "bo", 2)) is None
    assert list(course.state.sheet.results()) == []


def test_a_remote_version_plays_no_more_once_a_later_one_is_declared():
    course = Course(qualify=True)
    course.admit("ada", "bo", remote=True)
    course.submit("bo", remote=True)
    assert course.state.due() == 0
    course.qualify("bo", passes=False)
    assert (course.statuses("bo"), course.state.due()) == (["current", "failed"], 0)


def test_a_remote_entry_that_never_connects_gives_way_to_its_agents_upload():
    course = Course(qualify=True)
    course.submit("ada", remote=True)
    assert course.send(c.JudgeEntry("t", "ada", 1)) == "game_not_due"
    course.submit("ada")
    assert course.send(c.JudgeEntry("t", "ada", 1)) is None
    course.qualify("ada")
    assert course.statuses("ada") == ["failed", "current"]


def test_a_season_ends_only_when_its_uploads_are_played_out_but_waits_for_no_absent_agent():
    course, finish = Course(), c.FinishTournament("t")
    course.admit("ada")
    assert course.send(finish) == "game_not_due"
    course.submit("bo")
    course.submit("cy", remote=True)
    course.send(c.CloseSeason("t"))
    assert (course.submit("dee"), course.send(finish)) == ("entries_closed", "game_not_due")
    course.qualify("bo")
    assert course.send(finish) == "game_not_due"
    course.play_out()
    assert (course.send(finish), course.statuses("cy")) == (None, ["failed"])


def test_a_disqualified_entrant_meets_no_one_who_joins_later():
    course = Course()
    course.admit("ada")
    course.submit("ada")
    course.send(c.DisqualifyEntrant("t", "ada", "Copied"))
    course.admit("bo", "cy")
    assert course.play_out() == [("bo", "cy"), ("cy", "bo")]
    assert (course.submit("ada"), course.statuses("ada")) == ("forbidden", ["current", "failed"])


def test_a_player_cannot_judge_its_own_entry():
    course = Course()
    course.submit("ada")
    for action in (
        c.StartQualifying("t", "ada", 1, ()),
        c.JudgeEntry("t", "ada", 1),
        c.CloseSeason("t"),
    ):
        assert course.send(action, "ada") == "forbidden"


@pytest.mark.parametrize("wishes", [{}, {"qualify": True}, {"qualify": True, "games": 1000}])
def test_a_season_is_full_when_one_more_entrant_would_pass_the_limit_on_games(wishes):
    asked = terms(season=Season(), openings=(), **wishes)
    most, bots = max_entrants(asked), 2 * asked.qualify
    fits = [asked.games * (n * (n - 1) // 2 + n * bots) <= MAX_GAMES for n in (most, most + 1)]
    assert fits == [True, False]
    if most < 20:
        course = Course(openings=(), **wishes)
        assert [course.submit(f"a{n}") for n in range(most + 1)] == [None] * most + ["forbidden"]


@pytest.mark.parametrize(
    ("season", "cause"),
    [
        (Season(None, CLOSES), "needs a closing time"),
        (Season(LATE_UNTIL, CLOSES), "must end after it"),
        (Season("Friday"), "Write a closing time"),
        (Season(entries_per_day=0), "entries a day"),
    ],
)
def test_a_bad_season_is_named(season, cause):
    assert cause in terms_fault(terms(season=season))


@pytest.mark.parametrize("seed", range(10))
def test_any_history_ends_in_one_round_robin_of_the_current_versions(seed):
    chance, course, played_by = Random(seed), Course(qualify=seed % 2 == 0, games=4), {}

    def step(may_submit):
        state, name = course.state, chance.choice("abcde")
        if may_submit and chance.random() < 0.05:
            course.submit(name)
        if name in state.entries.queue:
            course.send(c.StartQualifying(*course.next_of(name), ()))
            course.send(c.JudgeEntry(*course.next_of(name)))
        if due := list(each_game(course.state.due())):
            game = chance.choice(due)
            assert not course.start(game)
            played_by[game] = course.state.versions(game)
        if (live := course.state.live) and chance.random() < 0.9:
            players = course.state.schedule.fixture(game := chance.choice(list(live)))[:2]
            if chance.random() < 0.1:
                course.state = evolve(course.state, GameVoided(game, live[game]))
            else:
                course.end(game, min(players) if chance.random() < 0.9 else max(players))

    for _ in range(600):
        step(True)
    while course.state.entries.queue or course.state.live or course.state.due():
        step(False)
    state, current = course.state, course.state.entries.current
    results = list(state.sheet.results())
    pairs = Counter((each.black, each.white) for each in results)
    assert len(current) > 2
    assert pairs == dict.fromkeys(permutations(current, 2), 2)
    for each in results:
        assert played_by[each.game] == {
            "B": current[each.black].version,
            "W": current[each.white].version,
        }
