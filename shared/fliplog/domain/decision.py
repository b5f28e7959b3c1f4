"""The answer to a command: events, a rejection, or both."""

from typing import Literal

from msgspec import Struct

from fliplog.domain.events import Event

Code = Literal[
    "malformed",
    "command_id_reused",
    "forbidden",
    "unknown_match",
    "not_a_player",
    "match_over",
    "stale_turn",
    "not_your_turn",
    "off_board",
    "occupied",
    "no_flips",
    "match_in_play",
    "unknown_agent",
    "agent_exists",
    "unknown_seek",
    "seek_closed",
    "too_many_matches",
    "unknown_tournament",
    "tournament_over",
    "game_not_due",
]


class Rejection(Struct, frozen=True, gc=False):
    """Why not. The message says what to do about it."""

    code: Code
    message: str


class Decision(Struct, frozen=True, gc=False):
    """`events` belong to the command's subject; `elsewhere` names the stream of each other one."""

    events: tuple[Event, ...] = ()
    rejection: Rejection | None = None
    elsewhere: tuple[tuple[str, Event], ...] = ()


def accept(*events: Event) -> Decision:
    return Decision(events)


def refuse(code: Code, message: str, *events: Event) -> Decision:
    return Decision(events, Rejection(code, message))
