"""`fliplog analyze`: where a match was won and lost."""

from collections.abc import Iterator

from msgspec import to_builtins

from fliplog.cli.options import JsonFlag, MatchArgument
from fliplog.cli.running import read_match
from fliplog.display.board import outcome
from fliplog.display.terminal import note, print_json, print_table, printable
from fliplog.domain.match.state import Match
from fliplog.engine import analysis, bots
from fliplog.engine.analysis import Analysis, Review
from fliplog.errors import UsageError
from fliplog.features.matches.replay import early_loser, imposed_moves, placements, replay
from fliplog.rules.squares import COLOURS, Mark

_HEADINGS = ("TURN", "MARK", "MOVE", "SCORE", "BEST", "BEST SCORE", "LOST", "BASIS", "")


def analyze(match: MatchArgument, as_json: JsonFlag = False) -> None:
    """Review a finished match: each move's score, the best move, and the turning point."""
    frames = read_match(match, replay)
    match_id, final = frames[0].events[0].stream_id, frames[-1].match
    if not final.result:
        raise UsageError(f"Match {match_id} is still in play; analyze it once it is over.")
    placed = placements(frames)
    if placed:
        bots.prepare("master", final.board.size, note)
    found = analysis.analyze(final.board.size, placed, imposed_moves(frames), early_loser(frames))
    if as_json:
        print_json({"matchId": match_id, **to_builtins(found)})
        return
    if found.moves:
        print_table(_HEADINGS, (_row(review, found.turning_point) for review in found.moves))
        print()
    print(outcome(final.result, final.players["B"], final.players["W"]))
    print("\n".join(_summary(found, final, early_loser(frames))))


def _row(review: Review, turning_point: int | None) -> tuple[object, ...]:
    remark = "<- turning point" if review.turn_number == turning_point else ""
    return (
        review.turn_number,
        review.mark,
        review.move,
        _score_text(review, review.score),
        review.best_move,
        _score_text(review, review.best_score),
        _score_text(review, review.lost).removeprefix("+") if review.lost > 0 else "",
        "exact" if review.exact else "estimate" if review.unit == "discs" else "points",
        "opening" if review.opening else remark,
    )


def _score_text(review: Review, value: float) -> str:
    return f"{value:+.1f}" if review.unit == "discs" and not review.exact else f"{value:+.0f}"


def _summary(found: Analysis, final: Match, loser: Mark | None) -> Iterator[str]:
    names = {mark: f"{printable(name)} ({COLOURS[mark]})" for mark, name in final.players.items()}
    if not found.moves:
        yield "No move was played."
        return
    if found.turning_point:
        turn = found.moves[found.turning_point - 1]
        yield (
            f"The turning point is turn {turn.turn_number}: {names[turn.mark]} played {turn.move}"
            f" for {_score_text(turn, turn.score)} {turn.unit},"
            f" where {turn.best_move} gave {_score_text(turn, turn.best_score)}."
        )
    elif loser and not found.loser_was_losing:
        yield f"There is no turning point: {names[loser]} was not losing on the board."
    elif loser:
        yield f"There is no turning point: no one move that {names[loser]} chose lost the position."
    else:
        yield "There is no turning point: no one move decided the game."
    in_points = any(review.unit == "points" for review in found.moves)
    losses = ", ".join(f"{names[mark]} {lost:g}" for mark, lost in found.discs_lost.items())
    yield f"Discs lost{' in the exact ending' if in_points else ''}: {losses}."
    yield "Scores are the mover's final lead in discs, with empty squares going to the winner."
    if in_points:
        yield (
            f"Points are not discs: they are classic's rough opinion, from a search of depth"
            f" {found.depth}. The strong engine plays only 8×8."
        )
