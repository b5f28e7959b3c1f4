"""The handlers of the commands that create and run a tournament."""

from collections.abc import Callable
from typing import TypeVar

from fliplog.domain import commands
from fliplog.domain.agent import agent_stream, unknown_agent
from fliplog.domain.commands import Command, new_id
from fliplog.domain.decision import Decision, reject
from fliplog.domain.handlers.contract import Context, Handler, Handlers, anyone
from fliplog.domain.handlers.matches import UNKNOWN_MATCH, creates_match, seated_agents
from fliplog.domain.match.state import Match
from fliplog.domain.tournament import decide, season
from fliplog.domain.tournament.create import create_tournament
from fliplog.domain.tournament.schedule import players
from fliplog.domain.tournament.state import Tournament, tournament_stream

_Action = TypeVar("_Action", bound=commands.TournamentAction)
_UNKNOWN_TOURNAMENT = reject("unknown_tournament", "There is no such tournament; check its id.")


def _new_tournament(action: commands.CreateTournament, command: Command) -> str:
    return tournament_stream(new_id(command))


def _creates_tournament(action: commands.CreateTournament, command: Command) -> list[str]:
    return [tournament_stream(new_id(command))]


def _named_tournament(action: commands.TournamentAction, command: Command) -> str:
    return tournament_stream(action.tournament_id)


def _entered_agents(action: commands.CreateTournament) -> list[str]:
    return [agent_stream(name) for name in players(action.terms)]


def _recorded_match(action: commands.RecordGame) -> list[str]:
    return [action.match_id]


def _create(action: commands.CreateTournament, context: Context) -> Decision:
    return create_tournament(action.terms, list(map(context.agent, players(action.terms))))


def _with_tournament(
    decider: Callable[[Tournament, _Action, Context], Decision],
) -> Callable[[_Action, Context], Decision]:
    """Give a decider the tournament that its action names, or reject the command if none exists."""

    def find_and_decide(action: _Action, context: Context) -> Decision:
        state = context.find(tournament_stream(action.tournament_id), Tournament)
        return decider(state, action, context) if state else _UNKNOWN_TOURNAMENT

    return find_and_decide


@_with_tournament
def _start_game(state: Tournament, action: commands.StartGame, context: Context) -> Decision:
    black, white = context.agent(action.black), context.agent(action.white)
    if not (black and white):
        return unknown_agent(action.white if black else action.black, None)
    return decide.start_game(state, action, {"B": black, "W": white}, new_id(context.command))


@_with_tournament
def _record_game(state: Tournament, action: commands.RecordGame, context: Context) -> Decision:
    match = context.find(action.match_id, Match)
    if match is None:
        return UNKNOWN_MATCH
    return decide.record_game(state, action.game, action.match_id, match)


@_with_tournament
def _set_programs(state: Tournament, action: commands.SetPrograms, context: Context) -> Decision:
    return decide.set_programs(state, action)


@_with_tournament
def _rerun(state: Tournament, action: commands.RerunEntrant, context: Context) -> Decision:
    return decide.rerun_entrant(state, action.agent_id)


@_with_tournament
def _end(
    state: Tournament,
    action: commands.FinishTournament | commands.CancelTournament,
    context: Context,
) -> Decision:
    return decide.end_tournament(state, action)


@_with_tournament
def _disqualify(
    state: Tournament, action: commands.DisqualifyEntrant, context: Context
) -> Decision:
    return decide.disqualify(state, action.agent_id, action.reason)


@_with_tournament
def _finalize(state: Tournament, action: commands.FinalizeTournament, context: Context) -> Decision:
    return decide.finalize(state, action.reason)


@_with_tournament
def _submit_entry(state: Tournament, action: commands.SubmitEntry, context: Context) -> Decision:
    agent = context.agent(context.command.agent_id)
    if agent is None or agent.revoked:
        return unknown_agent(context.command.agent_id, agent)
    return season.submit_entry(state, action, agent, context.entered_at)


@_with_tournament
def _start_qualifying(
    state: Tournament, action: commands.StartQualifying, context: Context
) -> Decision:
    return season.start_qualifying(state, action)


@_with_tournament
def _judge_entry(state: Tournament, action: commands.JudgeEntry, context: Context) -> Decision:
    return season.judge_entry(state, action)


@_with_tournament
def _close_season(state: Tournament, action: commands.CloseSeason, context: Context) -> Decision:
    return season.close_season(state)


HANDLERS: Handlers = {
    commands.CreateTournament: Handler(
        _new_tournament, _create, reads=_entered_agents, creates=_creates_tournament
    ),
    commands.StartGame: Handler(
        _named_tournament, _start_game, reads=seated_agents, creates=creates_match
    ),
    commands.RecordGame: Handler(_named_tournament, _record_game, reads=_recorded_match),
    commands.SetPrograms: Handler(_named_tournament, _set_programs),
    commands.RerunEntrant: Handler(_named_tournament, _rerun),
    commands.FinishTournament: Handler(_named_tournament, _end),
    commands.CancelTournament: Handler(_named_tournament, _end),
    commands.DisqualifyEntrant: Handler(_named_tournament, _disqualify),
    commands.FinalizeTournament: Handler(_named_tournament, _finalize),
    commands.SubmitEntry: Handler(
        _named_tournament, _submit_entry, players_may=anyone, bound="byItsTerms"
    ),
    commands.StartQualifying: Handler(_named_tournament, _start_qualifying),
    commands.JudgeEntry: Handler(_named_tournament, _judge_entry),
    commands.CloseSeason: Handler(_named_tournament, _close_season),
}
