"""What lies behind a result, in words."""

from collections.abc import Iterator

from fliplog.cli.command_lists import shortened
from fliplog.domain import instants
from fliplog.ledger.account import LISTED, MatchAccount, Timeout


def explanation(shown: MatchAccount) -> Iterator[str]:
    """Lines that hold users' text as it is."""
    if shown.timeout:
        yield from _timeout(shown.timeout, shown.match_id)
    if annulment := shown.annulment:
        yield f"The result is annulled, by {annulment.actor} at {annulment.at}: {annulment.reason}"
    if shown.origin == "tournament":
        yield f"Game {shown.details['game']} of tournament {shown.details['tournamentId']}."
    elif shown.details:
        yield f"Origin: {shown.origin}"
        yield from (f"  {name}: {value}" for name, value in shown.details.items())


def _timeout(lost: Timeout, match_id: str) -> Iterator[str]:
    due = instants.from_text(lost.deadline)
    allowed = due - instants.from_text(lost.offered_at) - lost.credited_ms

    def tried(at: str, fate: str, sent: str) -> str:
        late = instants.from_text(at) - due
        when = f"{late} ms late" if late > 0 else f"{-late} ms before the deadline"
        return f"  {at}  {when}, {fate}: {shortened(sent)}"

    yield f"{lost.agent_id} ran out of time on turn {lost.turn_number}:"
    yield f"  {lost.offered_at}  offered, with {allowed} ms to move"
    yield f"  {lost.deadline}  deadline, with {lost.credited_ms} ms credited for outages"
    rejected = [tried(c.entered_at, f"rejected as {c.code}", c.sent) for c in lost.commands]
    refused = [
        tried(r.refused_at, f"refused by the {r.source} as {r.code}", r.sent) for r in lost.refusals
    ]
    yield from sorted(rejected + refused)
    if not (rejected or refused):
        yield f"  No command from {lost.agent_id} for that turn is on record."
    if LISTED in (len(rejected), len(refused)):
        yield f"  For the rest, run: fliplog audit commands --match {match_id} [--refused]"
