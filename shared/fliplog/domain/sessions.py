"""The sessions aggregate: which of an agent's browser sessions were ended by signing out.

A session is known by when it expires, which its cookie says. This is a stream of its own because
an agent's stream is part of the proof of each of its matches.
"""

from msgspec import Struct

from fliplog.domain import instants
from fliplog.domain.events import SignedOut

MAX_REMEMBERED = 100


class Sessions(Struct, frozen=True, gc=False):
    """The expiries of the latest `ended` sessions. All up to `ended_until` are over too."""

    ended: tuple[int, ...] = ()
    ended_until: int = 0

    def has_ended(self, expires_at: int) -> bool:
        return expires_at <= self.ended_until or expires_at in self.ended


def sessions_stream(agent_id: str) -> str:
    return f"sessions:{agent_id.lower()}"


def evolve(sessions: Sessions, event: SignedOut) -> Sessions:
    """Add an ended session. Forgetting the oldest ends every older one, so none comes back."""
    ended = tuple(sorted({*sessions.ended, instants.from_text(event.expires_at)}))
    if len(ended) > MAX_REMEMBERED:
        return Sessions(ended[1:], max(ended[0], sessions.ended_until))
    return Sessions(ended, sessions.ended_until)
