"""The handlers of the commands on agents, their sessions, and invitations."""

from fliplog.domain import agent, commands, events, invitation, signing
from fliplog.domain.agent import agent_stream, reject_bad_signature
from fliplog.domain.commands import Command
from fliplog.domain.decision import Decision, accept, reject
from fliplog.domain.handlers.contract import Context, Handler, Handlers, anyone
from fliplog.domain.invitation import Invitation, invitation_stream
from fliplog.domain.sessions import sessions_stream


def _named_agent(action: commands.AgentAction, command: Command) -> str:
    return agent_stream(action.agent_id)


def _senders_sessions(action: commands.SignOut, command: Command) -> str:
    return sessions_stream(command.agent_id)


def _named_invitation(action: commands.InvitationAction, command: Command) -> str:
    return invitation_stream(action.invitation_id)


def _creates_invitation(action: commands.IssueInvitation, command: Command) -> list[str]:
    return [invitation_stream(action.invitation_id)]


def _joining_agent(action: commands.UseInvitation) -> list[str]:
    return [agent_stream(action.agent_id)]


def _is_about_sender(action: commands.AgentAction, context: Context) -> bool:
    return agent_stream(action.agent_id) == agent_stream(context.command.agent_id)


def _change_agent(action: commands.AgentAction, context: Context) -> Decision:
    return agent.decide(context.agent(action.agent_id), action, context.new_salt())


def _set_signing_key(action: commands.SetSigningKey, context: Context) -> Decision:
    owner, decision = context.agent(action.agent_id), _change_agent(action, context)
    if context.trusts_sender:
        return decision
    if owner is None or owner.agent_id != context.command.agent_id:
        return reject("forbidden", "Only an agent itself may set its signing key.")
    if decision.rejection or owner.key is None:
        return decision
    nonce = owner.key_changes
    text = signing.key_text(context.log_id, owner.agent_id, owner.key, action.key, nonce)
    return reject_bad_signature(owner, text, action.sig) or decision


def _sign_out(action: commands.SignOut, context: Context) -> Decision:
    return accept(events.SignedOut(action.expires_at))


def _issue_invitation(action: commands.IssueInvitation, context: Context) -> Decision:
    return invitation.issue(action, context.now)


def _use_invitation(action: commands.UseInvitation, context: Context) -> Decision:
    found = context.find(invitation_stream(action.invitation_id), Invitation)
    namesake = context.agent(action.agent_id)
    return invitation.use(found, action, namesake, context.new_salt(), context.now)


def _withdraw_invitation(action: commands.WithdrawInvitation, context: Context) -> Decision:
    found = context.find(invitation_stream(action.invitation_id), Invitation)
    return invitation.withdraw(found, context.now)


HANDLERS: Handlers = {
    commands.RegisterAgent: Handler(_named_agent, _change_agent),
    # Whoever stole the old token may have used up the agent's allowances.
    commands.RotateKey: Handler(
        _named_agent,
        _change_agent,
        players_may=_is_about_sender,
        bound="rotations",
        refills_allowances=True,
    ),
    commands.RevokeAgent: Handler(_named_agent, _change_agent),
    commands.ShowToken: Handler(_named_agent, _change_agent),
    commands.OpenInbox: Handler(_named_agent, _change_agent),
    commands.SetSigningKey: Handler(
        _named_agent, _set_signing_key, players_may=anyone, bound="keys"
    ),
    commands.ResetSigningKey: Handler(_named_agent, _change_agent),
    commands.SignOut: Handler(_senders_sessions, _sign_out, players_may=anyone, bound="signOuts"),
    commands.IssueInvitation: Handler(
        _named_invitation, _issue_invitation, creates=_creates_invitation
    ),
    # A stranger's failed tries at joining must leave nothing behind.
    commands.UseInvitation: Handler(
        _named_invitation, _use_invitation, reads=_joining_agent, stores_system_rejections=False
    ),
    commands.WithdrawInvitation: Handler(_named_invitation, _withdraw_invitation),
}
