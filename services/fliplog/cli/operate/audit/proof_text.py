"""What a sound proof shows, as text."""

from collections import Counter
from collections.abc import Iterable, Iterator

from fliplog.audit.proofs.report import ProofReport, ProvenMatch, ProvenPlayer
from fliplog.cli.organise.tournament.tables import print_tournament
from fliplog.display.board import outcome
from fliplog.display.terminal import printable
from fliplog.domain.wording import plural


def print_proven(report: ProofReport) -> None:
    head = report.checkpoint
    assert head
    print(
        f"No faults. This result is among the "
        f"{plural(head.size, 'leaf', 'leaves')} of {head.origin},"
    )
    print(f"signed by {head.key}, the key that you gave.\n")
    if report.tournament:
        print_tournament(report.tournament, "table")
        lines = [
            f"The standings are worked out again "
            f"from {plural(len(report.matches), 'match', 'matches')}."
        ]
        lines += _entry_lines(report.matches)
    else:
        lines = list(_match_lines(report.matches[0]))
    lines += [line for match in report.matches for line in _annulment_and_loss_lines(match)]
    lines += ["", *(line for player in report.players for line in _player_lines(player))]
    if not report.players:
        lines.append("An imported game has no agents: all of it is the operator's word.")
    lines += ["", "This does not prove:", *(f"- {limit}" for limit in report.not_proven)]
    print("\n".join(map(printable, lines)))


def _entry_lines(matches: Iterable[ProvenMatch]) -> Iterator[str]:
    """The entries that played an open tournament's games. `--json` has those of each game."""
    games = Counter(entry for match in matches for entry in (match.entries or {}).values())
    for entry in sorted(games, key=lambda each: (each.agent_id, each.version)):
        what = f"digest {entry.digest}" if entry.digest else "a remote agent"
        when = f"{entry.submitted_at}{' (late)' if entry.late else ''}"
        name = f"{entry.agent_id}, version {entry.version}"
        yield f"{name}: {what}, entered {when}. Games: {games[entry]:,}."


def _match_lines(match: ProvenMatch) -> Iterator[str]:
    players = f"{match.black} (Black) against {match.white} (White)"
    yield f"Match {match.match_id}: {players}, {match.size}x{match.size}, ended {match.ended_at}."
    yield outcome(match.result, match.black, match.white)
    if match.set_up:
        yield "It began from a set-up position, which no player signed."
    if match.opening_moves:
        yield (
            f"It began with an opening of {plural(match.opening_moves, 'move')}, "
            f"which no player signed."
        )


def _annulment_and_loss_lines(match: ProvenMatch) -> Iterator[str]:
    if lost := match.lost_result:
        winner = lost.winner or "nobody"
        yield f"A restore lost the ending of {match.match_id}: {lost.reason}, won by {winner}."
    if struck := match.annulment:
        when = f"by {struck.actor} at {struck.at}"
        yield f"Match {match.match_id} is annulled, {when}: {struck.reason}"


def _player_lines(player: ProvenPlayer) -> Iterator[str]:
    total, keys = player.signed + player.unsigned, ", ".join(player.keys)
    signed = f"every action ({total:,}) is signed by"
    source = "as you gave it" if player.key_given else "as the log has it"
    said = {
        "ownKey": f"{signed} its own key, {source}: {keys}",
        "resetKey": f"{signed} {keys}, but a key set after an operator's reset may be anyone's.",
        "operator": f"{player.unsigned:,} of {total:,} actions are unsigned: the operator's word.",
        "noActions": "made no move and did not resign, so nothing shows that it took part.",
    }
    yield f"{player.agent_id}: {said[player.authority]}"
    for reset in player.resets:
        yield f"  Its key was reset by {reset.actor} at {reset.at}: {reset.reason}"
