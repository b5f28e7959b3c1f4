"""A match's state, and how each event changes it."""

from msgspec import UNSET, Struct
from msgspec.structs import replace

from fliplog.domain import events
from fliplog.domain.json_struct import JsonStruct
from fliplog.rules import Board, Mark, other
from fliplog.rules.squares import MARKS


class Result(JsonStruct, frozen=True):
    """How a match ended. `winner` is an agent id: None for a draw and for an imported game.

    `reason` is any text, since a client must tolerate those of a newer server.
    """

    winner: str | None
    winner_mark: Mark | None
    reason: str
    piece_counts: dict[Mark, int]


class Match(Struct, frozen=True, gc=False):
    """A match's state. `recent` are the last mover's discs in a row: several after a skip.

    `movers` are those who have placed a disc of their own choice, which an opening's are not.
    """

    setup: events.MatchCreated
    players: dict[Mark, str]
    board: Board
    to_move: Mark | None
    banks_ms: dict[Mark, int]
    turn_number: int = 0
    recent: tuple[events.DiscPlaced, ...] = ()
    illegal_moves: tuple[Mark, ...] = ()
    movers: tuple[Mark, ...] = ()
    result: Result | None = None
    annulled: bool = False
    lost_result: events.LostResult | None = None

    def mark_of(self, player: str) -> Mark | None:
        return "B" if self.players["B"] == player else "W" if self.players["W"] == player else None

    def bank_ms(self, mark: Mark) -> int | None:
        """What is left in a player's bank; None if the clock has none."""
        clock = self.setup.clock
        return self.banks_ms[mark] if clock and clock.initial_ms else None

    def is_hosted(self, mark: Mark) -> bool:
        return self.setup.seats[mark].hosted

    def own_mark(self, agent_id: str) -> Mark | None:
        """The mark for which an agent itself may act: that of its seat, unless it is hosted."""
        mark = self.mark_of(agent_id)
        return None if mark and self.is_hosted(mark) else mark

    @property
    def awaits_agent(self) -> bool:
        """Whether there is a turn to offer. The host needs no offer."""
        return self.to_move is not None and not self.is_hosted(self.to_move)

    @property
    def seed(self) -> int | None:
        """What a house bot's choices in this match follow from, if they are to repeat."""
        return None if self.setup.seed is UNSET else self.setup.seed

    @property
    def piece_counts(self) -> dict[Mark, int]:
        return {"B": self.board.black.bit_count(), "W": self.board.white.bit_count()}

    @property
    def allowance_ms(self) -> int:
        """How long the open turn may take; 0 where there is none."""
        clock = self.setup.clock
        return clock.allowance(self.banks_ms[self.to_move]) if clock and self.to_move else 0


def begin(created: events.MatchCreated) -> Match:
    """The state of a match that has just been created."""
    start = created.start
    bank = created.clock.initial_ms if created.clock else None
    return Match(
        setup=created,
        players={mark: _player(created.seats[mark]) for mark in MARKS},
        board=Board.from_rows(start.board) if start else Board.start(created.size),
        to_move=start.to_move if start else "B",
        banks_ms=dict.fromkeys(MARKS, bank or 0),
    )


def evolve(match: Match, event: events.MatchEvent) -> Match:
    """Apply an event to a match. It trusts the event: judging is the work of `decide_action`."""
    match event:
        case events.DiscPlaced():
            return _place(match, event)
        case events.TurnSkipped():
            return replace(match, to_move=other(event.mark))
        case events.PlayerResigned():
            return replace(match, turn_number=match.turn_number + 1)
        case events.MoveRejected():
            return replace(match, illegal_moves=(*match.illegal_moves, event.mark))
        case events.MatchEnded():
            result = Result(event.winner, event.winner_mark, event.reason, event.piece_counts)
            return replace(match, to_move=None, result=result, lost_result=event.lost_result)
        case events.MatchAnnulled():
            return replace(match, annulled=True)
    raise ValueError(f"{type(event).__name__} cannot happen in a match that has begun")


def _place(match: Match, placed: events.DiscPlaced) -> Match:
    mark, clock, banks = placed.mark, match.setup.clock, match.banks_ms
    if clock and clock.initial_ms and not placed.opening:
        banks = {**banks, mark: banks[mark] - placed.charged_ms + clock.increment_ms}
    board = match.board.with_discs(mark, ((placed.row, placed.col), *placed.flipped))
    run = match.recent
    recent = (*run, placed) if run and run[0].mark == mark else (placed,)
    movers = match.movers if mark in match.movers or placed.opening else (*match.movers, mark)
    return Match(
        match.setup,
        match.players,
        board,
        other(mark),
        banks,
        match.turn_number + 1,
        recent,
        match.illegal_moves,
        movers,
        match.result,
    )


def _player(seat: events.Seat) -> str:
    """A seat's agent id, or else its name with a prefix that no agent id can have."""
    return seat.agent_id or f"imported:{seat.name}"
