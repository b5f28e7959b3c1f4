"""What a handler is, and the context in which it decides."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from fliplog.domain.agent import Agent, agent_stream, is_system
from fliplog.domain.aggregates import State, States
from fliplog.domain.commands import Action, Command
from fliplog.domain.decision import Decision, Rejection
from fliplog.domain.match.timing import Timing

Bound = Literal[
    "openings", "rotations", "keys", "signOuts", "withinOpened", "byItsTerms", "neverAccepted"
]
"""What bounds the events of a player's action. An action that is `withinOpened` only advances or
ends a match or a seek. One that is bounded `byItsTerms` has a limit that an operator set for its
stream. Any other bound of an action that can be accepted names an allowance, which must be in
`ALLOWANCES` in `ledger/allowance.py`."""
_Action = TypeVar("_Action")
_State = TypeVar("_State", bound=State)


class Context(Struct, gc=False):
    """All that a decision may depend on: the command, its streams, and what no stream holds.

    `timing` is that of the match's open turn. `at_limit` says that the sender has all the open
    matches and seeks that an agent may have. `log_id` is part of what an agent's key signs.
    `entered_at` is when the command arrived, which may be well before `now`.

    With `trusts_sender`, neither the sender's role nor its own signature is checked. That is for
    the audit, which replays one stream at a time and checks signatures in a pass of their own.
    """

    command: Command
    states: States
    timing: Timing | None = None
    now: int = 0
    new_salt: Callable[[], str] = str
    at_limit: bool = False
    log_id: str = ""
    entered_at: int = 0
    trusts_sender: bool = False

    def find(self, stream_id: str, kind: type[_State]) -> _State | None:
        state = self.states.get(stream_id)
        return state if isinstance(state, kind) else None

    def agent(self, agent_id: str) -> Agent | None:
        return self.find(agent_stream(agent_id), Agent)

    @property
    def sender_is_operator(self) -> bool:
        sender = self.agent(self.command.agent_id)
        if sender is None:
            return is_system(self.command.agent_id)
        return sender.role == "operator" and not sender.revoked


def anyone(action: object, context: Context) -> bool:
    return True


def no_player(action: object, context: Context) -> bool:
    return False


def _reads_nothing(action: object) -> Iterable[str]:
    return ()


def _creates_nothing(action: object, command: Command) -> Iterable[str]:
    return ()


def _never_final(command: Command, rejection: Rejection, subject: State | None) -> bool:
    return False


@dataclass(frozen=True)
class Handler(Generic[_Action]):
    """All that the ledger and the audit know about one kind of command."""

    subject: Callable[[_Action, Command], str]
    """The stream that the command is about, and to which its events go; empty if it names none."""
    decide: Callable[[_Action, Context], Decision]
    _: KW_ONLY
    players_may: Callable[[_Action, Context], bool] = no_player
    """Whether a sender who is no operator may send it."""
    bound: Bound | None = None
    """What keeps such a sender from filling the log with it."""
    reads: Callable[[_Action], Iterable[str]] = _reads_nothing
    """The other streams that `decide` looks at or adds to. The sender's own is always read."""
    creates: Callable[[_Action, Command], Iterable[str]] = _creates_nothing
    """The streams that it may begin. If one exists already, the command is rejected."""
    counts_as_open: bool = False
    """Whether it counts toward the sender's limit on open matches and seeks."""
    needs_timing: bool = False
    """Whether `decide` needs the `timing` of the match's open turn."""
    stores_system_rejections: bool = True
    """Whether a rejection gets a stored receipt when the sender is one of our own actors."""
    refills_allowances: bool = False
    """Whether an operator's sending it refills the allowances of the agent that it is about."""
    rejection_is_final: Callable[[Command, Rejection, State | None], bool] = _never_final
    """Whether a copy of a rejected command can never be accepted, given its subject's state."""


Handlers = dict[type[Action], Handler[Any]]
