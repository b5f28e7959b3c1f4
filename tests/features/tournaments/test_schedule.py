from random import Random

from fliplog.cli.organise.tournament.tables import standing_lines
from fliplog.domain.events import GameEnded, GameStarted
from fliplog.domain.match.create import opening_fault
from fliplog.domain.tournament.state import begin, evolve
from fliplog.engine.master.loading import load
from fliplog.engine.openings import SHIPPED, choose_openings
from fliplog.features.tournaments.pairing import next_games
from fliplog.features.tournaments.standings.report import report
from fliplog.features.tournaments.standings.table import standings
from fliplog.rules import SIZES, Board, parse_transcript
from tests.support.tournaments import terms


def names(count):
    return [f"p{n}" for n in range(count)]


def test_no_entrant_has_more_games_at_once_than_keep_the_boards_busy():
    state = begin(terms(*names(6), games=4, concurrency=3))
    games = list(next_games(state, [], state.due()))
    assert sorted(p for game in games for p in state.schedule.fixture(game)[:2]) == names(6)
    for game in games:
        state = evolve(state, GameStarted(game, *state.schedule.fixture(game)[:2], f"m{game}"))
    assert list(next_games(state, [], state.due())) == []


def test_standings_do_not_depend_on_the_order_of_the_games():
    start, chance = begin(terms(*names(7), games=4)), Random(1)
    results = [
        GameEnded(n, *start.schedule.fixture(n)[:2], f"m{n}", mark, "completed", {"B": 8, "W": 8})
        for n in range(1, start.schedule.total + 1)
        for mark in [chance.choice(["B", "W", None])]
    ]
    tables = []
    for _ in range(3):
        state = start
        for result in chance.sample(results, len(results)):
            state = evolve(state, result)
        tables.append(standings(state))
    assert tables[0] == tables[1] == tables[2]
    assert sum(row.points for row in tables[0]) == len(results)
    assert all(row.points == sum(row.against.values()) for row in tables[0])


def test_a_wipe_out_gives_the_winner_the_whole_board():
    state = begin(terms("a", "b", size=8))
    state = evolve(state, GameEnded(1, "a", "b", "m1", "B", "completed", {"B": 23, "W": 0}))
    state = evolve(state, GameEnded(2, "b", "a", "m2", "B", "completed", {"B": 51, "W": 12}))
    assert [(row.agent_id, row.discs_for) for row in standings(state)] == [("a", 76), ("b", 52)]


def test_a_narrow_terminal_loses_whole_columns():
    shown = report("cup", "2030-01-01T00:00:00.000Z", begin(terms("a" * 30, "b")), [], {})
    assert standing_lines(shown, {}, None)[0].split()[2:5] == ["POINTS", "GAMES", "W-D-L"]
    assert standing_lines(shown, {}, 60)[0].split()[2:] == ["POINTS", "DISCS", "ELO", "95%"]


def test_openings_are_legal_and_differ_on_every_size_and_the_shipped_ones_are_level():
    for size in SIZES:
        lines = choose_openings(size, 3, 1)
        assert len(set(lines)) == 3
        assert not any(opening_fault(size, line) for line in lines)
    shipped = SHIPPED.read_text().split()
    assert len(set(shipped)) == 1000
    for line in shipped[::50]:
        board, mark = Board.start(), "B"
        for square in parse_transcript(line):
            board = board.play(mark, square)
            mark = board.next_to_move(mark)
        assert abs(load().assess(*board.sides(mark), 12).score) <= 4
