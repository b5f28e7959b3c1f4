"""The invitation aggregate: how many more agents may register themselves, and until when."""

from msgspec import Struct
from msgspec.structs import replace

from fliplog.domain import agent, instants
from fliplog.domain.agent import Agent
from fliplog.domain.commands import IssueInvitation, RegisterAgent, UseInvitation
from fliplog.domain.decision import Decision, accept, reject
from fliplog.domain.events import (
    InvitationEvent,
    InvitationIssued,
    InvitationUsed,
    InvitationWithdrawn,
)

DEFAULT_DAYS = 7
MAX_USES = 10_000
MAX_DAYS = 365
_DAY_MS = 24 * 60 * 60 * 1000

UNKNOWN = "There is no such invitation. Check the code, or ask an operator for one."


class Invitation(Struct, frozen=True, gc=False):
    """An invitation's state."""

    uses_left: int
    expires_at: str
    withdrawn: bool = False

    def why_closed(self, now: int) -> str | None:
        """The reason that no one can join by it; None while it is open."""
        if self.withdrawn:
            return "That invitation was withdrawn."
        if now >= instants.from_text(self.expires_at):
            return "That invitation has expired."
        return None if self.uses_left else "That invitation is used up."


def invitation_stream(invitation_id: str) -> str:
    return f"invitation:{invitation_id}"


def evolve(invitation: Invitation | None, event: InvitationEvent) -> Invitation:
    match invitation, event:
        case None, InvitationIssued(uses, expires_at):
            return Invitation(uses, expires_at)
        case Invitation(uses_left, expires_at, withdrawn=False), InvitationUsed() if uses_left > 0:
            return Invitation(uses_left - 1, expires_at)
        case Invitation(withdrawn=False) as known, InvitationWithdrawn():
            return replace(known, withdrawn=True)
    raise ValueError(f"{type(event).__name__} cannot happen at this point of an invitation")


def issue(action: IssueInvitation, now: int) -> Decision:
    if not 1 <= action.uses <= MAX_USES:
        return reject("malformed", f"An invitation has 1 to {MAX_USES:,} uses.")
    if not 1 <= action.days <= MAX_DAYS:
        return reject("malformed", f"An invitation lasts 1 to {MAX_DAYS} days.")
    return accept(InvitationIssued(action.uses, instants.to_text(now + action.days * _DAY_MS)))


def withdraw(invitation: Invitation | None, now: int) -> Decision:
    if invitation is None:
        return reject("unknown_invitation", "There is no such invitation; check its id.")
    if reason := invitation.why_closed(now):
        return reject("invitation_closed", f"{reason} No one can join by it.")
    return accept(InvitationWithdrawn())


def use(
    invitation: Invitation | None,
    action: UseInvitation,
    namesake: Agent | None,
    salt: str,
    now: int,
) -> Decision:
    """Count a use and register its player. A registration that is refused costs no use."""
    if invitation is None:
        return reject("bad_invitation", UNKNOWN)
    if reason := invitation.why_closed(now):
        advice = "Ask an operator for another."
        if namesake:
            advice = f"If you joined as {namesake.agent_id}, an operator can give you a new token."
        return reject("bad_invitation", f"{reason} {advice}")
    registration = agent.decide(namesake, RegisterAgent(action.agent_id), salt)
    if registration.rejection:
        return registration
    stream_id = agent.agent_stream(action.agent_id)
    elsewhere = tuple((stream_id, event) for event in registration.events)
    return Decision((InvitationUsed(action.agent_id),), elsewhere=elsewhere)
