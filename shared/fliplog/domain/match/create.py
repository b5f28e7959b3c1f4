"""Creating a match: for two agents, perhaps from an opening; or from a game played elsewhere."""

from collections.abc import Collection

from msgspec import UNSET
from msgspec.structs import replace

from fliplog.domain.agent import Agent, unknown_agent
from fliplog.domain.clock import DEFAULT_CLOCK
from fliplog.domain.commands import CreateMatch, ImportMatch
from fliplog.domain.decision import Decision, accept, reject
from fliplog.domain.events import Event, MatchCreated, Origin, Reason, Seat, Start
from fliplog.domain.match.decide import ending, place_disc
from fliplog.domain.match.play_out import play_out
from fliplog.domain.match.state import Match, begin
from fliplog.rules import SIZES, Mark, NotationError, parse_transcript
from fliplog.rules.squares import COLOURS
from fliplog.seeds import MAX_SEED

MAX_ILLEGAL_MOVES = 100
MAX_NAME_LENGTH = 256


def create_match(
    action: CreateMatch,
    black: Agent | None,
    white: Agent | None,
    kind: str,
    hosted: Collection[Mark] = (),
) -> Decision:
    """Seat two agents and play any opening. `kind` is the origin, unless the action has one."""
    if action.size not in SIZES:
        return reject("malformed", "The size must be an even number from 4 to 26.")
    if problem := range_fault(action.max_illegal_moves, action.seed):
        return reject("malformed", problem)
    if not _fits(action.start, action.size):
        return reject("malformed", f"The set-up position is not {action.size} by {action.size}.")
    if black is None or black.revoked:
        return unknown_agent(action.black, black)
    if white is None or white.revoked:
        return unknown_agent(action.white, white)
    if black.agent_id == white.agent_id:
        return reject("malformed", f"{black.agent_id} cannot play itself; seat two agents.")
    created = MatchCreated(
        size=action.size,
        seats={
            "B": Seat(black.agent_id, hosted="B" in hosted),
            "W": Seat(white.agent_id, hosted="W" in hosted),
        },
        start=action.start,
        clock=action.clock or DEFAULT_CLOCK,
        origin=_origin(action, kind),
        max_illegal_moves=action.max_illegal_moves,
        seed=UNSET if action.seed is None else action.seed,
    )
    played = _play_out(created, action.opening, opening=True)
    if isinstance(played, str):
        return reject("malformed", f"In the opening, {played}")
    match, events = played
    if match.result:
        return reject("malformed", "The opening ends the game; shorten it.")
    return accept(created, *events)


def range_fault(max_illegal_moves: int | None, seed: int | None) -> str | None:
    """Say which of these terms of a match or a tournament is out of range; None if neither."""
    if max_illegal_moves is not None and not 1 <= max_illegal_moves <= MAX_ILLEGAL_MOVES:
        return f"maxIllegalMoves runs from 1 to {MAX_ILLEGAL_MOVES}."
    if seed is not None and not 0 <= seed <= MAX_SEED:
        return f"A seed runs from 0 to {MAX_SEED}."
    return None


def opening_fault(size: int, opening: str) -> str | None:
    """Say why no match could begin with this opening; None if one could."""
    black, white = Agent("black", "player", ""), Agent("white", "player", "")
    rejection = create_match(CreateMatch("", "", size, opening), black, white, "").rejection
    return rejection.message if rejection else None


def import_match(game: ImportMatch) -> Decision:
    """Import a game. It is refereed like any other, but its seats hold names and no agents."""
    start = game.start
    if game.size not in SIZES:
        return reject("malformed", f"the size is {game.size}; we play even sizes from 4 to 26.")
    if not _fits(start, game.size):
        return reject("malformed", f"the set-up position is not {game.size} by {game.size}.")
    if any("\0" in name or len(name) > MAX_NAME_LENGTH for name in (game.black, game.white)):
        return reject("malformed", f"a name has a NUL, or over {MAX_NAME_LENGTH} characters.")
    seats: dict[Mark, Seat] = {"B": Seat(name=game.black), "W": Seat(name=game.white)}
    created = MatchCreated(game.size, seats, start, None, Origin("import", game.details))
    played = _play_out(created, game.moves, opening=False)
    if isinstance(played, str):
        return reject("malformed", played)
    match, events = played
    if result := match.result:
        if (game.winner or game.reason == "agreement") and game.winner != result.winner_mark:
            stated = f"a win for {COLOURS[game.winner]}" if game.winner else "a draw"
            discs = f"Black {result.piece_counts['B']}, White {result.piece_counts['W']}"
            return reject("malformed", f"the record states {stated}, but its moves end {discs}.")
        return accept(created, *events)
    reason: Reason = "unfinished" if game.reason == "completed" else game.reason
    winner = None if reason == "aborted" else game.winner
    return accept(created, *events, ending(match, reason, winner))


def _origin(action: CreateMatch, kind: str) -> Origin:
    """A match's origin, which is `practice` wherever the match is not to be rated."""
    origin = action.origin or Origin(kind)
    # An agent that picks the opening could pick a won one, and with the seed it foresees the bot.
    prepared = origin.kind == "challenge" and (action.opening or action.seed is not None)
    if prepared or action.unrated or action.start:
        return replace(origin, kind="practice")
    return origin


def _fits(start: Start | None, size: int) -> bool:
    return start is None or {len(start.board), *map(len, start.board)} == {size}


def _play_out(created: MatchCreated, moves: str, opening: bool) -> tuple[Match, list[Event]] | str:
    """Play a transcript: the match after it with its events, or else the move at fault."""
    try:
        squares = parse_transcript(moves)
    except NotationError as error:
        return f"{error}."
    match, events = play_out(begin(replace(created, max_illegal_moves=None)), squares, opening)
    if match.turn_number == len(squares):
        return match, list(events)
    number, square = match.turn_number + 1, squares[match.turn_number]
    if match.to_move is None:
        return f"move {number}, {square}, comes after the end of the game."
    rejection = place_disc(match, match.to_move, square).rejection
    assert rejection, "only an illegal move stops the play"
    return f"move {number}, {square}, is illegal for {COLOURS[match.to_move]}: {rejection.message}"
