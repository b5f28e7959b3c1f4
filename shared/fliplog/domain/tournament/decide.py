"""Running a tournament: what starting a game, recording it or ending does to it."""

import re
from collections.abc import Mapping

from msgspec import UNSET

from fliplog.domain.agent import HOUSE_BOTS, Agent
from fliplog.domain.commands import (
    CancelTournament,
    CreateMatch,
    FinishTournament,
    SetPrograms,
    StartGame,
)
from fliplog.domain.decision import Decision, accept, reject, reject_bad_reason
from fliplog.domain.events import (
    EntrantDisqualified,
    EntrantReset,
    GameEnded,
    GameStarted,
    GameVoided,
    Origin,
    ProgramsSet,
    TournamentEnded,
    TournamentFinalized,
)
from fliplog.domain.match.create import create_match
from fliplog.domain.match.state import Match
from fliplog.domain.tournament import season
from fliplog.domain.tournament.create import MAX_AT_ONCE
from fliplog.domain.tournament.state import MAX_NO_SHOWS, Tournament
from fliplog.rules import Mark
from fliplog.rules.squares import MARKS

_OVER = reject("tournament_over", "The tournament is over.")
_CANCELLED = reject("tournament_over", "The tournament was cancelled, so it plays no more games.")
_FINAL = reject("tournament_over", "The tournament is final, so its standings cannot change.")
_DIGEST = re.compile("[0-9a-f]{64}")

DIGEST_KEYS: dict[Mark, str] = {"B": "blackDigest", "W": "whiteDigest"}
"""Where the details of a match's origin hold the digests of its hosted programs."""
VERSION_KEYS: dict[Mark, str] = {"B": "blackVersion", "W": "whiteVersion"}
"""Where they hold the versions of its entries, in an open tournament."""


def start_game(
    state: Tournament, action: StartGame, seated: Mapping[Mark, Agent], match_id: str
) -> Decision:
    """Start a game, and create its match in the same transaction so that it is played once."""
    game, terms = action.game, state.terms
    if state.ended:
        return _OVER
    if game < 1 or not state.unplayed >> game & 1:
        return _not_due("has been started already")
    black, white, _ = state.schedule.fixture(game)
    if (black, white) != (seated["B"].agent_id, seated["W"].agent_id):
        return _not_due("is between other players")
    if state.is_barred(game):
        return _not_due("has a player who is disqualified")
    if game in state.schedule.main.games and not all(map(state.qualified, (black, white))):
        return _not_due("has a player who has not qualified")
    versions = state.versions(game)
    if state.entries and (
        state.entries.held >> game & 1 or action.versions not in (None, versions)
    ):
        return _not_due("is not due for those entries")
    present = [mark for mark, agent in seated.items() if not is_out(state, agent)]
    if len(present) < 2:
        winner = present[0] if present else None
        return accept(GameEnded(game, black, white, None, winner, "forfeit", {"B": 0, "W": 0}))
    programs = {mark for mark, agent in seated.items() if state.is_program(agent.agent_id, game)}
    if action.unplayable:
        if len(programs) < 2:
            return reject("malformed", "Only a game of two programs can be unplayable.")
        return accept(GameEnded(game, black, white, None, None, "forfeit", {"B": 0, "W": 0}, MARKS))
    if any(seated[mark].agent_id not in HOUSE_BOTS for mark in set(action.hosted) - programs):
        return reject("malformed", "Only a program or a house bot can be hosted.")
    if state.entries and not programs <= set(action.hosted):
        return _not_due("has an upload, which only a host can play")
    if len(state.live) >= (MAX_AT_ONCE if state.entries else terms.concurrency):
        return _not_due("must wait for another to end")
    details = {"tournamentId": action.tournament_id, "game": str(game)}
    for mark, key in DIGEST_KEYS.items():
        if digest := state.digest(seated[mark].agent_id, game):
            details[key] = digest
    details |= {VERSION_KEYS[mark]: str(version) for mark, version in versions.items()}
    origin = Origin("tournament", details)
    limit, opening, seed = terms.max_illegal_moves, state.opening(game), state.seed(game)
    wanted = CreateMatch(black, white, terms.size, opening, terms.clock, limit, origin, seed)
    made = create_match(wanted, seated["B"], seated["W"], origin.kind, action.hosted)
    elsewhere = tuple((match_id, event) for event in made.events)
    return Decision(
        (GameStarted(game, black, white, match_id, action.hosted),), elsewhere=elsewhere
    )


def is_out(state: Tournament, agent: Agent) -> bool:
    """Whether an entrant's games are forfeited unplayed: it is revoked, or never shows up."""
    return agent.revoked or state.no_shows.get(agent.agent_id, 0) >= MAX_NO_SHOWS


def record_game(state: Tournament, game: int, match_id: str, match: Match) -> Decision:
    """Record a match's result; or void the game, if its match was aborted or annulled."""
    recorded, result = state.sheet.at(game), match.result
    if match_id != (recorded.match_id if recorded else state.live.get(game)) or result is None:
        return _not_due("has no such result")
    if state.final:
        return _FINAL
    if state.ended and not recorded:
        return _OVER
    if match.annulled or result.reason == "aborted":
        return accept(GameVoided(game, match_id))
    if recorded:
        return _not_due("is recorded already")
    black, white, _ = state.schedule.fixture(game)
    winner, counts = result.winner_mark, result.piece_counts
    idle = () if result.reason == "completed" else tuple(m for m in MARKS if m not in match.movers)
    reason, digests = result.reason, digests_of(match) or UNSET
    return accept(GameEnded(game, black, white, match_id, winner, reason, counts, idle, digests))


def digests_of(match: Match) -> dict[Mark, str]:
    """The digests of the hosted programs in a tournament's match."""
    details = match.setup.origin.details
    return {mark: details[key] for mark, key in DIGEST_KEYS.items() if key in details}


def versions_of(match: Match) -> dict[Mark, int]:
    """The versions of the entries in an open tournament's match."""
    details = match.setup.origin.details
    return {mark: int(details[key]) for mark, key in VERSION_KEYS.items() if key in details}


def set_programs(state: Tournament, action: SetPrograms) -> Decision:
    """Record which programs play from now on."""
    digests, without_openings = action.digests, action.without_openings
    if state.final:
        return _FINAL
    if state.status == "cancelled":
        return _CANCELLED
    if not digests or not set(without_openings) <= digests.keys() <= set(state.terms.hosted):
        return reject("malformed", "Name one or more hosted entrants, and no one else.")
    if not all(map(_DIGEST.fullmatch, digests.values())):
        return reject("malformed", "A digest is a SHA-256, as 64 lower-case hex digits.")
    return accept(ProgramsSet(digests, without_openings))


def rerun_entrant(state: Tournament, name: str) -> Decision:
    """Strike out an entrant's games, which reopens a completed tournament."""
    if state.final:
        return _FINAL
    if state.status == "cancelled":
        return _CANCELLED
    if not (entrant := state.entrant(name)):
        return _no_entrant(name)
    if entrant in state.disqualified:
        return reject("game_not_due", f"{entrant} is disqualified, and plays no more games.")
    return accept(EntrantReset(entrant))


def disqualify(state: Tournament, name: str, reason: str) -> Decision:
    """Take an entrant out of the standings for good, also after the tournament has ended."""
    if rejected := reject_bad_reason(reason):
        return rejected
    if state.final:
        return _FINAL
    if not (entrant := state.entrant(name)):
        return _no_entrant(name)
    if entrant in state.disqualified:
        return reject("unknown_agent", f"{entrant} is disqualified already.")
    return accept(EntrantDisqualified(entrant, reason))


def finalize(state: Tournament, reason: str) -> Decision:
    """Close the standings of a tournament that was completed or cancelled."""
    if rejected := reject_bad_reason(reason):
        return rejected
    if state.final:
        return reject("tournament_over", "The tournament is final already.")
    if not state.ended:
        advice = "The tournament is running. Let it finish, or cancel it, before making it final."
        return reject("tournament_in_play", advice)
    return accept(TournamentFinalized(reason))


def end_tournament(state: Tournament, action: FinishTournament | CancelTournament) -> Decision:
    """Cancel a tournament, or complete one that has its verdict or no game left."""
    if state.ended:
        return _OVER
    if isinstance(action, CancelTournament):
        return accept(TournamentEnded("cancelled"))
    if verdict := state.verdict():
        return accept(TournamentEnded("completed", verdict))
    if state.entries and not season.is_played_out(state, state.entries):
        return reject("game_not_due", "The season is open, or has entries left to play out.")
    if not state.entries and (state.live or state.due()):
        return reject("game_not_due", "There are games left to play.")
    return accept(TournamentEnded("completed", "undecided" if state.terms.test else None))


def _no_entrant(name: str) -> Decision:
    return reject("unknown_agent", f"The tournament has no entrant {name[:64]!r}.")


def _not_due(why: str) -> Decision:
    return reject("game_not_due", f"That game {why}.")
