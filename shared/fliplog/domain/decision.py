"""The answer to a command: events, a rejection, or both."""

from typing import Literal

from msgspec import Struct

from fliplog.domain.events import Event
from fliplog.domain.wording import is_blank, line_fault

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
    "bad_invitation",
    "unknown_invitation",
    "invitation_closed",
    "unknown_seek",
    "seek_closed",
    "too_many_matches",
    "unknown_tournament",
    "tournament_in_play",
    "tournament_over",
    "game_not_due",
    "entries_closed",
    "too_many_entries",
    "bad_signature",
    "rate_limited",
    "internal",
]

MAX_REASON_LENGTH = 500


class Rejection(Struct, frozen=True, gc=False):
    """Why a command is not accepted. The message says what to do about it."""

    code: Code
    message: str


class Decision(Struct, frozen=True, gc=False):
    """A command's effect: `events` for its subject, and those `elsewhere` with their streams."""

    events: tuple[Event, ...] = ()
    rejection: Rejection | None = None
    elsewhere: tuple[tuple[str, Event], ...] = ()


def accept(*events: Event) -> Decision:
    return Decision(events)


def reject(code: Code, message: str, *events: Event) -> Decision:
    """Reject a command. A late or illegal move may still have events."""
    return Decision(events, Rejection(code, message))


def reject_bad_reason(reason: str) -> Decision | None:
    """Reject an operator's reason that is not one short line."""
    if is_blank(reason):
        return reject("malformed", "Give a reason: this one is empty.")
    fault = line_fault("A reason", reason, MAX_REASON_LENGTH)
    return reject("malformed", fault) if fault else None
