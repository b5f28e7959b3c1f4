"""The agent aggregate: who exists, in which role, and with which token and key."""

import json

from msgspec import Struct
from msgspec.structs import replace

from fliplog.domain import signing
from fliplog.domain.commands import (
    AGENT_ID,
    AGENT_ID_RULE,
    AgentAction,
    OpenInbox,
    RegisterAgent,
    ResetSigningKey,
    RevokeAgent,
    RotateKey,
    SetSigningKey,
    ShowToken,
)
from fliplog.domain.decision import Decision, Rejection, accept, reject, reject_bad_reason
from fliplog.domain.events import (
    AgentEvent,
    AgentRegistered,
    AgentRevoked,
    InboxOpened,
    KeyRotated,
    Role,
    SigningKeyReset,
    SigningKeySet,
    TokenShown,
)

HOUSE_BOTS = ("random", "greedy", "positional", "classic", "master")
HOST = "@host"
"""The actor that plays the hosted seats."""


class Agent(Struct, frozen=True, gc=False):
    """An agent's state. Its token is derived from the `salt` and the server's secret.

    `key` is the public half of its own signing key, and has been set or reset `key_changes` times.
    With an `inbox`, its turns and receipts also go to a Kafka topic of its own.
    """

    agent_id: str
    role: Role
    salt: str
    revoked: bool = False
    key: str | None = None
    key_changes: int = 0
    inbox: bool = False


def agent_stream(agent_id: str) -> str:
    """An agent's stream. All spellings of an id share it, so ids are unique ignoring case."""
    return f"agent:{agent_id.lower()}"


def is_system(actor: str) -> bool:
    """Whether this is one of our own actors, such as `@clock`. No agent id can be."""
    return actor.startswith("@")


def evolve(agent: Agent | None, event: AgentEvent) -> Agent:
    match agent, event:
        case None, AgentRegistered(agent_id, role, salt):
            return Agent(agent_id, role, salt)
        case Agent() as known, KeyRotated(salt):
            return replace(known, salt=salt)
        case Agent() as known, AgentRevoked():
            return replace(known, revoked=True)
        case Agent() as known, SigningKeySet(key):
            return replace(known, key=key, key_changes=known.key_changes + 1)
        case Agent() as known, SigningKeyReset():
            return replace(known, key=None, key_changes=known.key_changes + 1)
        case Agent() as known, InboxOpened():
            return replace(known, inbox=True)
        case Agent() as known, TokenShown():
            return known
    raise ValueError(f"{type(event).__name__} cannot happen at this point of an agent's stream")


def decide(agent: Agent | None, action: AgentAction, salt: str) -> Decision:
    """Decide a change to an agent, once its sender is allowed. `salt` is for any new token."""
    if isinstance(action, RegisterAgent):
        return _register(agent, action, salt)
    if agent is None or agent.revoked:
        return unknown_agent(action.agent_id, agent)
    if isinstance(action, RotateKey):
        return accept(KeyRotated(salt))
    if isinstance(action, ShowToken):
        return accept(TokenShown())
    if isinstance(action, OpenInbox):
        return accept(InboxOpened(agent.agent_id))
    if isinstance(action, SetSigningKey):
        return _set_key(agent, action)
    if isinstance(action, ResetSigningKey):
        if agent.key is None:
            return reject("malformed", f"{agent.agent_id} has no signing key to reset.")
        return reject_bad_reason(action.reason) or accept(SigningKeyReset(action.reason))
    assert isinstance(action, RevokeAgent), "every action on an agent has a branch here"
    if agent.role == "house":
        return reject("forbidden", f"{agent.agent_id} is a house bot, and those always exist.")
    return accept(AgentRevoked())


def unknown_agent(agent_id: str, agent: Agent | None) -> Decision:
    """Reject a command that names an agent who is missing or revoked."""
    if agent:
        return reject("unknown_agent", f"The agent {agent.agent_id} was revoked; add a new one.")
    return reject(
        "unknown_agent",
        f"There is no agent {agent_id[:64]!r}. An operator can add it; "
        f"the house bots are {', '.join(HOUSE_BOTS)}.",
    )


def reject_bad_id(name: str) -> Rejection | None:
    """Reject a name that no agent may have."""
    if AGENT_ID.fullmatch(name):
        return None
    return Rejection("malformed", f"{name[:70]!r} is not an agent id: use {AGENT_ID_RULE}.")


def reject_bad_signature(signer: Agent, text: bytes, sig: str | None) -> Decision | None:
    """Reject a command unless `sig` is the signature of this text by the agent's key."""
    if signer.key and signing.is_signed(signer.key, text, sig):
        return None
    fault = "this has no `sig`" if sig is None else "`sig` is not that key's signature of this"
    return reject(
        "bad_signature",
        f"{signer.agent_id} has the signing key {signer.key}, and {fault}. Set "
        "FLIPLOG_SIGNING_KEY to the private key's file, or send as `sig` the hex Ed25519 "
        f"signature of {json.dumps(text.decode())}. An operator can reset a lost key.",
    )


def _set_key(agent: Agent, action: SetSigningKey) -> Decision:
    if agent.role == "house":
        return reject("forbidden", f"{agent.agent_id} is a house bot, and those do not sign.")
    if not signing.is_strong_key(action.key):
        return reject(
            "malformed",
            "key: give the public half of an Ed25519 key as 64 hex digits. "
            "It must be a point of the curve, and not one of small order.",
        )
    return accept(SigningKeySet(action.key, action.sig if agent.key else None))


def _register(agent: Agent | None, action: RegisterAgent, salt: str) -> Decision:
    name = action.agent_id
    if rejection := reject_bad_id(name):
        return Decision(rejection=rejection)
    if agent:
        return reject(
            "agent_exists",
            f"The id {agent.agent_id} is taken. Ids ignore case and are never reused.",
        )
    if action.role != "house" and (name.lower().startswith("house.") or name.lower() in HOUSE_BOTS):
        return reject("forbidden", f"The id {name} is reserved for house bots; pick another.")
    return accept(AgentRegistered(name, action.role, salt))
