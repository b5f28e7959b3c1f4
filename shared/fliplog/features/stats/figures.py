"""An agent's statistics, and the tally that adds them up a match at a time."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean, median

from fliplog.domain.json_struct import JsonStruct
from fliplog.protocol.notes import FAULT_KINDS, FaultKind
from fliplog.records.writing.game import Game
from fliplog.rules import Mark, other

MAX_NUMBER_NAMES = 100
"""An agent chooses its numbers' names. Only this many are summed: the first that are met."""


class Results(JsonStruct, frozen=True):
    """An agent's results with one colour."""

    wins: int
    draws: int
    losses: int


class LeftOut(JsonStruct, frozen=True):
    """The matches that are in no other figure."""

    in_play: int
    aborted: int
    annulled: int

    @property
    def in_words(self) -> str:
        counts = {"in play": self.in_play, "aborted": self.aborted, "annulled": self.annulled}
        return ", ".join(f"{count} {why}" for why, count in counts.items() if count)


class ThinkingTime(JsonStruct, frozen=True):
    """What the moves that an agent chose cost it on the clock. The times are null with no move."""

    moves: int
    mean_ms: float | None
    median_ms: float | None
    slowest_ms: int | None


class BadAnswers(JsonStruct, frozen=True):
    """A count of answers of one kind. `perTurn` can pass 1, as a turn may have several."""

    count: int
    per_turn: float | None


class NumberSummary(JsonStruct, frozen=True):
    """One of the numbers in an agent's notes, over the `count` notes that have it."""

    count: int
    sum: int | float
    mean: float


class MoveQuality(JsonStruct, frozen=True):
    """The engine's verdict on the chosen moves that it can score in discs."""

    moves: int
    discs_lost: float
    discs_lost_per_move: float | None
    blunders: int


class AgentStats(JsonStruct, frozen=True):
    """An agent's figures over its `matches` whose results stand.

    They are not `complete` if a limit kept older matches out. `faults` counts every fault, and
    `fatalFaults` those that lost a match. `analysis` is null unless it was asked for.
    `walkovers` are the tournament games that it won before both players had moved. They are not
    among its wins.
    """

    agent_id: str
    tournament_id: str | None
    matches: int
    complete: bool
    left_out: LeftOut
    as_black: Results
    as_white: Results
    walkovers: int
    turns: int
    thinking: ThinkingTime
    illegal: BadAnswers
    unreadable: BadAnswers
    faults: dict[FaultKind, int]
    fatal_faults: dict[FaultKind, int]
    numbers: dict[str, NumberSummary]
    analysis: MoveQuality | None = None


def figure(value: float | None) -> str:
    """A figure for people: to two decimals, or to three digits if it is small."""
    if value is None:
        return "-"
    if value == int(value):
        return str(int(value))
    return f"{value:.2f}" if abs(value) >= 1 else f"{value:.3g}"


class Tally:
    """One agent's running totals."""

    def __init__(self, agent_id: str) -> None:
        self.agent_id = agent_id
        self.left_out: Counter[str] = Counter()
        self.faults: Counter[FaultKind] = Counter()
        self.fatal_faults: Counter[FaultKind] = Counter()
        self.walkover_ids: set[str] = set()
        self._walkovers_won = 0
        self._winners: Counter[tuple[Mark, Mark | None]] = Counter()
        self._times_ms: list[int] = []
        self._turns_lost = 0
        self._numbers: dict[str, tuple[int, int | float]] = {}

    def mark_in(self, game: Game) -> Mark:
        return "B" if game.name("B") == self.agent_id else "W"

    def add_game(self, game: Game) -> None:
        """Count a finished game's result, turns and times."""
        mark = self.mark_in(game)
        if game.winner == mark and game.match_id in self.walkover_ids:
            self._walkovers_won += 1
        else:
            self._winners[mark, game.winner] += 1
        self._times_ms += [
            move.charged_ms for move in game.placements if move.mark == mark and not move.opening
        ]
        due = other(game.plies[-1].mark) if game.plies else game.first_mover
        if game.early_reason and game.winner == other(mark) and due == mark:
            self._turns_lost += 1

    def add_numbers(self, numbers: Mapping[str, int | float]) -> None:
        for name, number in numbers.items():
            if name in self._numbers or len(self._numbers) < MAX_NUMBER_NAMES:
                count, total = self._numbers.get(name, (0, 0))
                self._numbers[name] = count + 1, total + number

    def stats(self, tournament_id: str | None, complete: bool) -> AgentStats:
        times, turns = self._times_ms, len(self._times_ms) + self._turns_lost

        def answers(kind: FaultKind) -> BadAnswers:
            return BadAnswers(self.faults[kind], self.faults[kind] / turns if turns else None)

        return AgentStats(
            agent_id=self.agent_id,
            tournament_id=tournament_id,
            matches=self._winners.total() + self._walkovers_won,
            complete=complete,
            left_out=LeftOut(*(self.left_out[why] for why in ("in_play", "aborted", "annulled"))),
            as_black=self._results("B"),
            as_white=self._results("W"),
            walkovers=self._walkovers_won,
            turns=turns,
            thinking=ThinkingTime(
                moves=len(times),
                mean_ms=round(fmean(times), 1) if times else None,
                median_ms=median(times) if times else None,
                slowest_ms=max(times, default=None),
            ),
            illegal=answers("illegal_move"),
            unreadable=answers("unreadable"),
            faults={kind: self.faults[kind] for kind in FAULT_KINDS},
            fatal_faults={kind: self.fatal_faults[kind] for kind in FAULT_KINDS},
            numbers={
                name: NumberSummary(count, total, total / count)
                for name, (count, total) in sorted(self._numbers.items())
            },
        )

    def _results(self, mark: Mark) -> Results:
        return Results(*(self._winners[mark, winner] for winner in (mark, None, other(mark))))
