"""From a stream to its rows and turns. The projector, a rebuild and an audit all use these."""

from msgspec import Raw

from fliplog.domain import instants
from fliplog.domain.agent import Agent
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Credit, Uptime, deadline
from fliplog.domain.match.view import view_for, view_json
from fliplog.domain.seek import SeekState
from fliplog.domain.tournament.decide import versions_of
from fliplog.domain.tournament.state import Tournament
from fliplog.ledger.streams import Stream
from fliplog.protocol.messages import Turn, encode
from fliplog.rules.notation import diagram_line
from fliplog.runtime.clock import now
from fliplog.store.rows import AgentRow, MatchRow, OtherRow, SeekRow, TournamentRow, TurnRow
from fliplog.store.search_text import folded_names, storable


def match_row(match_id: str, partition: int, stream: Stream, match: Match) -> MatchRow:
    """A match's row, with its board."""
    result, board = match.result, match.board
    origin = match.setup.origin
    # By position, since every move makes one and keywords are slow.
    row = MatchRow(
        match_id,
        partition,
        match.players["B"],
        match.players["W"],
        board.size,
        origin.kind,
        instants.from_text(stream.began),
        stream.version,
        match.turn_number,
        board.black.bit_count(),
        board.white.bit_count(),
        result.winner_mark if result else None,
        result.reason if result else None,
        instants.from_text(stream.ended) if stream.ended else None,
        match.annulled,
        diagram_line(board),
        tournament_id=origin.tournament_id,
        both_moved=len(match.movers) == 2,
    )
    if origin.kind == "tournament" and (versions := versions_of(match)):
        return row._replace(black_version=versions.get("B"), white_version=versions.get("W"))
    if origin.kind != "import":
        return row
    details, seats = origin.details, match.setup.seats
    return row._replace(
        date=storable(details.get("date")),
        event=storable(details.get("event")),
        folded_names=folded_names(seats["B"].name or "", seats["W"].name or ""),
    )


def turn_row(match_id: str, partition: int, match: Match, offered_at: int) -> TurnRow:
    """The row of a match's open turn."""
    assert match.to_move, "a match that is over has no open turn"
    mover, bank_ms = match.players[match.to_move], match.bank_ms(match.to_move)
    return TurnRow(
        match_id, partition, mover, match.turn_number, offered_at, match.allowance_ms, bank_ms
    )


def movers_view(match: Match, line: str = "") -> bytes:
    """The view that goes with a match's open turn, as JSON. `line` is its row's `board`."""
    assert match.to_move, "a match that is over has no open turn"
    return view_json(match, match.to_move, line or diagram_line(match.board))


def other_rows(stream_id: str, stream: Stream) -> list[OtherRow]:
    """The rows of a stream that is no match."""
    state = stream.state
    if isinstance(state, Agent):
        began = instants.from_text(stream.began)
        return [AgentRow(state.agent_id, state.role, state.revoked, began)]
    if isinstance(state, SeekState):
        return [SeekRow(stream_id.removeprefix("seek:"), state.terms.agent_id, state.status)]
    if isinstance(state, Tournament):
        terms, began = state.terms, instants.from_text(stream.began)
        described = terms.name, terms.format, len(terms.entrants), state.status, began
        return [TournamentRow(stream_id.removeprefix("tournament:"), *described)]
    return []


def deadline_of(turn: TurnRow, credit: Credit) -> int:
    return deadline(turn.offered_at, turn.allowance_ms, credit.to(turn.agent_id, turn.offered_at))


def open_turn(
    turn: TurnRow, view: bytes | str, uptime: Uptime, seed: int | None = None
) -> Turn[Raw]:
    """An open turn as it is published and served: the mover's view, with today's deadline."""
    due = deadline_of(turn, uptime.final)
    deadline, left_ms = instants.to_text(due), max(0, due - now())
    return Turn(
        turn.match_id, turn.agent_id, Raw(view), deadline, None, turn.bank_ms, seed, left_ms
    )


def final_turns(match_id: str, match: Match) -> list[Turn[Raw]]:
    """The turns that tell agents that their match is over: none for an import or a hosted seat."""
    return [
        Turn(match_id, seat.agent_id, Raw(encode(view_for(match, mark))), None, match.result)
        for mark, seat in sorted(match.setup.seats.items())
        if seat.agent_id and not seat.hosted
    ]
