"""Inferring a command from its first event, so that files and proofs need no receipts.

Each command in a match or a tournament has a case here.
"""

from fliplog.audit.commands import describe
from fliplog.audit.report import FaultError
from fliplog.domain import commands, events, instants
from fliplog.domain.agent import HOST
from fliplog.domain.commands import Action
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Timing
from fliplog.domain.tournament.state import tournament_stream
from fliplog.protocol.envelope import Envelope
from fliplog.rules import Square


def match_action(match: Match, event: Envelope[events.Event], sent: Action | None) -> Action:
    """The action behind a match's event. A receipt's `sent` fills in what the event omits."""
    by_host = event.actor == HOST
    match data := event.data:
        case events.DiscPlaced() if by_host:
            return commands.HostedMove(data.row, data.col, data.charged_ms)
        case events.DiscPlaced():
            return commands.Move(data.row, data.col, data.sig)
        case events.MoveRejected() if by_host:
            if isinstance(sent, commands.HostedMove):
                return sent
            return commands.HostedMove(*_illegal_square(match, data.code), 0)
        case events.MoveRejected(row=int(row), col=int(col)):
            return commands.Move(row, col, data.sig)
        case events.MoveRejected():
            if isinstance(sent, commands.Move):
                return commands.unsigned(sent)
            return commands.Move(*_illegal_square(match, data.code))
        case events.PlayerResigned() if by_host:
            return commands.HostedResign(data.mark)
        case events.PlayerResigned():
            return commands.Resign(data.sig)
        case events.MatchEnded(reason="timeout", offered_at=str(offered)) if by_host:
            return commands.HostedTimeOut(instants.from_text(offered), data.credited_ms or 0)
        case events.MatchEnded(reason="timeout", offered_at=str(), deadline=str()):
            return sent if isinstance(sent, commands.Move) else commands.TimeOut()
        case events.MatchEnded(reason="aborted", lost_result=None):
            return commands.AbortMatch(data.abort_reason)
        case events.MatchEnded(reason="aborted"):
            return commands.RetireMatch(data.lost_result)
        case events.MatchAnnulled():
            return commands.AnnulMatch(data.reason)
    raise FaultError("referee", f"no command leads to {describe(data)} here")


def turn_timing(match: Match, data: events.Event) -> Timing | None:
    """The timing of the open turn, as far as its move or its time-out shows it."""
    match data:
        case events.DiscPlaced():
            return Timing(0, data.charged_ms, match.allowance_ms)
        case events.MatchEnded(reason="timeout", offered_at=str(offered), deadline=str(deadline)):
            began = instants.from_text(offered)
            credit = began, began + (data.credited_ms or 0)
            return Timing(began, instants.from_text(deadline) + 1, match.allowance_ms, (credit,))
    return None


def tournament_action(event: Envelope[events.Event]) -> Action:
    """The action behind a tournament's event."""
    tournament_id = event.stream_id.removeprefix(tournament_stream(""))
    match data := event.data:
        case events.TournamentCreated():
            return commands.CreateTournament(data)
        case events.GameStarted():
            return commands.StartGame(tournament_id, data.game, data.black, data.white, data.hosted)
        case events.GameEnded(game, black, white, match_id=None):
            return commands.StartGame(tournament_id, game, black, white, unplayable=bool(data.idle))
        case events.GameEnded(match_id=str(match_id)) | events.GameVoided(match_id=match_id):
            return commands.RecordGame(tournament_id, data.game, match_id)
        case events.EntrySubmitted():
            return commands.SubmitEntry(tournament_id, data.entry_id, data.label, data.digest)
        case events.QualifyingStarted(name, version, openings, takes_openings):
            return commands.StartQualifying(tournament_id, name, version, openings, takes_openings)
        case events.EntryAccepted(name, version):
            return commands.JudgeEntry(tournament_id, name, version)
        case events.EntryFailed(name, version, reason):
            return commands.JudgeEntry(tournament_id, name, version, reason == "build")
        case events.SeasonClosed():
            return commands.CloseSeason(tournament_id)
        case events.ProgramsSet():
            return commands.SetPrograms(tournament_id, data.digests, data.without_openings)
        case events.EntrantReset():
            return commands.RerunEntrant(tournament_id, data.agent_id)
        case events.EntrantDisqualified():
            return commands.DisqualifyEntrant(tournament_id, data.agent_id, data.reason)
        case events.TournamentFinalized():
            return commands.FinalizeTournament(tournament_id, data.reason)
        case events.TournamentEnded(reason="cancelled"):
            return commands.CancelTournament(tournament_id)
        case events.TournamentEnded():
            return commands.FinishTournament(tournament_id)
    raise FaultError("referee", f"no command leads to {describe(data)} here")


def _illegal_square(match: Match, code: str) -> Square:
    """Find any square with this fault, since an unsigned rejection's event keeps no square."""
    board, mark = match.board, match.to_move or "B"
    for square in (Square(row, col) for row in range(board.size) for col in range(board.size)):
        fault = "occupied" if board.at(square) else "no_flips"
        if fault == code and not board.flips(mark, square):
            return square
    return Square(-1, -1)
