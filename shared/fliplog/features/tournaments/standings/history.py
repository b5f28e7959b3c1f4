"""A tournament's history: the annulments, rulings and revocations that bear on its standings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from fliplog.domain import events
from fliplog.domain.agent import agent_stream
from fliplog.domain.events import Event, GameEnded
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.schedule import players
from fliplog.domain.tournament.state import StruckMatch, Tournament, seats
from fliplog.domain.wording import plural
from fliplog.protocol.envelope import Envelope
from fliplog.rules import other

Kind = Literal["annulled", "aborted", "rerun", "disqualified", "finalized", "cancelled", "revoked"]
Fate = Literal["replayed", "inPlay", "due", "forfeited", "dropped", "stands"]

RULINGS = (
    events.EntrantReset,
    events.EntrantDisqualified,
    events.TournamentFinalized,
    events.TournamentEnded,
)
"""The events of a tournament's own stream that its history is made from."""

FATES: dict[Fate, str] = {
    "replayed": "It was played again",
    "inPlay": "It is being played again",
    "due": "It is to be played again",
    "forfeited": "It was then forfeited unplayed",
    "dropped": "It is not played again",
    "stands": "That came too late for these standings, which still count it",
}


class StruckGame(JsonStruct, frozen=True):
    """A match that was struck out, what its result `was`, and what became of its game."""

    game: int
    black: str
    white: str
    match_id: str
    was: str | None
    fate: Fate
    replay_match_id: str | None


class Change(JsonStruct, frozen=True):
    """One entry of the history. `at` and `actor` are None only where the log is damaged."""

    kind: Kind
    at: str | None
    actor: str | None
    reason: str | None
    agent_id: str | None
    games: list[StruckGame]


def voided_matches(state: Tournament) -> list[str]:
    """The matches that were struck out singly, and whose own last events say why."""
    struck = (each.event for each in state.amendments)
    return [event.match_id for event in struck if isinstance(event, events.GameVoided)]


def history(
    state: Tournament, rulings: Sequence[Envelope[Event]], endings: Mapping[str, Envelope[Event]]
) -> list[Change]:
    """The changes, oldest first.

    `rulings` are the stream's events of the types in `RULINGS`. `endings` has the last event of
    each voided match, of any annulled one that still counts, and of each revoked player.
    """
    ends = [each for each in rulings if isinstance(each.data, events.TournamentEnded)]
    ruled = (each for each in rulings if not isinstance(each.data, events.TournamentEnded))
    games, changes = _struck_games(state), []
    for amendment in state.amendments:
        struck = [games[each.match_id] for each in amendment.struck]
        match amendment.event:
            case events.GameVoided(match_id=match_id):
                changes.append(_ending(endings.get(match_id), struck))
            case events.EntrantReset(entrant):
                changes.append(_change("rerun", next(ruled, None), None, entrant, struck))
            case events.EntrantDisqualified(entrant, reason):
                changes.append(_change("disqualified", next(ruled, None), reason, entrant, []))
            case events.TournamentFinalized(reason):
                changes.append(_change("finalized", next(ruled, None), reason, None, []))
    end = ends[-1] if ends and state.ended else None
    dated = list(_revocations(state, end, endings))
    if state.status == "cancelled":
        dated.append(_change("cancelled", end, None, None, []))
    for change in dated:
        later = (n for n, each in enumerate(changes) if (each.at or "") > (change.at or ""))
        changes.insert(next(later, len(changes)), change)
    return changes + sorted(
        _annulled_after_final(state, endings), key=lambda change: change.at or ""
    )


def headline(change: Change) -> str:
    """What happened, as a sentence with neither its reason nor a full stop."""
    match change.kind:
        case "annulled" | "aborted":
            [game] = change.games
            return f"Game {game.game}, {game.black} against {game.white}, was {change.kind}"
        case "rerun":
            count = plural(len(change.games), "match was", "matches were")
            return f"{change.agent_id} was rerun: {count} annulled, to be played again"
        case "disqualified":
            return f"{change.agent_id} was disqualified, and its games count for no one"
        case "finalized":
            return "The standings were made final"
        case "cancelled":
            return "The tournament was cancelled, and its results so far stand"
        case "revoked":
            return f"{change.agent_id} was revoked, and forfeits any games that it has left"


def history_lines(changes: Iterable[Change], entrant: str | None = None) -> Iterator[str]:
    """The history as text. With an `entrant`, it lists that one's games and no others."""
    for change in changes:
        if entrant:
            games = [game for game in change.games if entrant in (game.black, game.white)]
            if change.games and not games:
                continue
        else:
            games = [] if change.kind == "rerun" else change.games
        by = f" ({change.at}, by {change.actor})" if change.at else ""
        yield f"{headline(change)}{by}."
        if change.reason:
            yield f"  Reason: {change.reason}"
        for game in games:
            was = f": {game.was}" if game.was else ""
            replay = f", as {game.replay_match_id}" if game.replay_match_id else ""
            yield f"  Match {game.match_id}{was}. {FATES[game.fate]}{replay}."


def _change(
    kind: Kind,
    event: Envelope[Event] | None,
    reason: str | None,
    agent_id: str | None,
    games: list[StruckGame],
) -> Change:
    at, actor = (event.at, event.actor) if event else (None, None)
    return Change(kind, at, actor, reason, agent_id, games)


def _ending(last: Envelope[Event] | None, games: list[StruckGame]) -> Change:
    if last and isinstance(last.data, events.MatchAnnulled):
        return _change("annulled", last, last.data.reason, None, games)
    reason = last.data.abort_reason if last and isinstance(last.data, events.MatchEnded) else None
    return _change("aborted", last, reason, None, games)


def _revocations(
    state: Tournament, end: Envelope[Event] | None, endings: Mapping[str, Envelope[Event]]
) -> Iterator[Change]:
    """The revocations of players. One after the `end` changes nothing, and no proof holds it."""
    for player in players(state.terms):
        last = endings.get(agent_stream(player))
        if last and isinstance(last.data, events.AgentRevoked) and not (end and last.at > end.at):
            yield _change("revoked", last, None, player, [])


def _annulled_after_final(
    state: Tournament, endings: Mapping[str, Envelope[Event]]
) -> Iterator[Change]:
    for result in state.sheet.results() if endings else ():
        last = endings.get(result.match_id or "")
        if last and isinstance(last.data, events.MatchAnnulled):
            struck = StruckMatch(result.game, last.stream_id, result)
            yield _ending(last, [_struck_game(state, struck, "stands", None)])


def _struck_games(state: Tournament) -> dict[str, StruckGame]:
    """Every struck match by its id. Newest first, so that each knows the one that replaced it."""
    found, replaced_by, due = {}, dict[int, str](), state.due() if state.amendments else 0
    for amendment in reversed(state.amendments):
        for struck in amendment.struck:
            later = replaced_by.get(struck.game)
            fate: tuple[Fate, str | None] = (
                ("replayed", later) if later else _fate(state, struck.game, due)
            )
            found[struck.match_id] = _struck_game(state, struck, *fate)
            replaced_by[struck.game] = struck.match_id
    return found


def _fate(state: Tournament, game: int, due: int) -> tuple[Fate, str | None]:
    if result := state.sheet.at(game):
        return "replayed" if result.match_id else "forfeited", result.match_id
    if state.ended or state.is_barred(game):
        return "dropped", None
    if game in state.live:
        return "inPlay", state.live[game]
    seated = state.schedule.fixture(game)[:2]
    may_yet = due >> game & 1 or all(state.qualified(each) is not False for each in seated)
    return "due" if may_yet else "dropped", None


def _struck_game(
    state: Tournament, struck: StruckMatch, fate: Fate, replay: str | None
) -> StruckGame:
    black, white, _ = state.schedule.fixture(struck.game)
    was = _result_in_words(struck.result) if struck.result else None
    return StruckGame(struck.game, black, white, struck.match_id, was, fate, replay)


def _result_in_words(result: GameEnded) -> str:
    mark, counts = result.winner_mark or "B", result.piece_counts
    score = f"{counts[mark]}-{counts[other(mark)]}"
    how = score if result.reason == "completed" else f"by {result.reason}"
    return f"{seats(result)[mark]} had won {how}" if result.winner_mark else f"drawn {how}"
