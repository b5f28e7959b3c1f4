"""The agent aggregate: who exists, in which role, and with which token."""

from msgspec import Struct
from msgspec.structs import replace

from fliplog.domain.commands import AGENT_ID, AgentAction, RegisterAgent, RotateKey
from fliplog.domain.decision import Decision, accept, refuse
from fliplog.domain.events import AgentEvent, AgentRegistered, AgentRevoked, KeyRotated, Role

HOUSE_BOTS = ("random", "greedy", "positional", "classic", "master")


class Agent(Struct, frozen=True, gc=False):
    """An agent's state. Its token is derived from the `salt` and the server's secret."""

    agent_id: str
    role: Role
    salt: str
    revoked: bool = False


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
    raise ValueError(f"{type(event).__name__} cannot happen at this point of an agent's stream")


def decide(agent: Agent | None, action: AgentAction, salt: str) -> Decision:
    """Decide a registration, a rotation or a revocation. `salt` is for any new token."""
    if isinstance(action, RegisterAgent):
        return _register(agent, action, salt)
    if agent is None or agent.revoked:
        return unknown_agent(action.agent_id, agent)
    if isinstance(action, RotateKey):
        return accept(KeyRotated(salt))
    if agent.role == "house":
        return refuse("forbidden", f"{agent.agent_id} is a house bot, and those always exist.")
    return accept(AgentRevoked())


def unknown_agent(agent_id: str, agent: Agent | None) -> Decision:
    """Reject a command that names an agent who is missing or revoked."""
    if agent:
        return refuse("unknown_agent", f"The agent {agent.agent_id} was revoked; add a new one.")
    return refuse(
        "unknown_agent",
        f"There is no agent {agent_id[:64]!r}. An operator can add it; "
        f"the house bots are {', '.join(HOUSE_BOTS)}.",
    )


def _register(agent: Agent | None, action: RegisterAgent, salt: str) -> Decision:
    name = action.agent_id
    if not AGENT_ID.fullmatch(name):
        return refuse(
            "malformed",
            f"{name[:70]!r} is not an agent id: use up to 64 ASCII letters, digits, dots, "
            "underscores and hyphens, beginning with a letter or a digit.",
        )
    if agent:
        return refuse(
            "agent_exists",
            f"The id {agent.agent_id} is taken. Ids ignore case and are never reused.",
        )
    if action.role != "house" and (name.lower().startswith("house.") or name.lower() in HOUSE_BOTS):
        return refuse("forbidden", f"The id {name} is reserved for house bots; pick another.")
    return accept(AgentRegistered(name, action.role, salt))
