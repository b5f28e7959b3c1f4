"""Comparing the feed with a restored log, to find what the log lacks.

An event is judged by its stream, its version and its content, and never by its position, since
positions are used again after a restore and a kept feed need not have them.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import get_args

from msgspec.structs import replace

from fliplog.domain import events
from fliplog.domain.agent import HOST, is_system
from fliplog.domain.events import Event, LostChange, LostResult
from fliplog.errors import NewerEventError, UsageError
from fliplog.features.operations.restore import queries as survivors
from fliplog.protocol.envelope import Envelope, UnreadableEventError, read_event
from fliplog.store.contract import Store

MAX_LOST = 1_000_000
"""The most lost streams and changes to hold in memory, however long the feed is."""

_STREAM_ID = re.compile(r"[a-z]{1,16}:[\w.-]{1,64}|[a-z0-9]{1,64}", re.ASCII)
_MAX_VERSION = 2**31 - 1
_MAX_TEXT_LENGTH = 64
_LISTED_CHANGES = (
    *get_args(events.AgentEvent),
    events.InvitationIssued,
    events.MatchAnnulled,
    events.TournamentCreated,
    events.EntrantReset,
    events.EntrySubmitted,
    events.SeasonClosed,
    events.EntrantDisqualified,
    events.TournamentEnded,
    events.TournamentFinalized,
    events.LogRestored,
)


class FeedComparison:
    """What a log lacks of the messages compared so far. They may repeat, and need not be events.

    Messages of the `settled` epochs are passed over: an earlier restore dealt with those.
    `matches` has each match that lost events, and any result that the feed showed for it.
    """

    def __init__(self, store: Store, settled: Collection[str]) -> None:
        self._store, self._settled = store, settled
        self.read = self.unreadable = 0
        self.counts: Counter[str] = Counter()
        self.epochs: set[str] = set()
        self.changes: dict[tuple[int, LostChange], None] = {}
        self.matches: dict[str, LostResult | None] = {}
        self.imported: set[str] = set()
        self._latest: dict[str, tuple[int, str]] = {}

    async def compare(self, messages: Iterable[tuple[bytes, str | None]]) -> None:
        """Take in a page of messages, each with its epoch if that is known."""
        page = []
        for text, epoch in messages:
            if (event := _read(text)) is None:
                self.unreadable += 1
                continue
            self.read += 1
            if epoch not in self._settled:
                page.append((text, epoch, event))
        wanted = {(event.stream_id, event.version) for _, _, event in page}
        stored = await self._store.read(survivors.bodies, wanted)
        for text, epoch, event in page:
            kept = stored.get((event.stream_id, event.version), "").encode()
            # A kept file may have been through a tool that spaces its JSON otherwise.
            if kept != text and _read(kept) != event:
                self._add_lost_event(event)
                self.epochs.update([epoch] if epoch else [])
        if len(self._latest) + len(self.changes) > MAX_LOST:
            raise UsageError(
                f"The log lacks events of over {MAX_LOST:,} streams of the feed. "
                "Is it this log's feed? Nothing was logged."
            )

    def _add_lost_event(self, event: Envelope[Event]) -> None:
        stream_id, data = event.stream_id, event.data
        # A repeat is no further on in its stream, and no later, than what has been counted.
        version, at = self._latest.get(stream_id, (0, ""))
        if event.version > version or event.at > at:
            self.counts[event.type] += 1
            self._latest[stream_id] = max(event.version, version), max(event.at, at)
        if isinstance(data, _LISTED_CHANGES):
            self.changes[event.version, LostChange(stream_id, event.type, event.at)] = None
        if isinstance(data, events.GameEnded) and data.match_id:
            # The tournament's partition may have been published further than the match's.
            winner = {"B": data.black, "W": data.white, None: None}[data.winner_mark]
            shown = LostResult(winner, data.winner_mark, data.reason, data.piece_counts, event.at)
            self._add_lost_match(data.match_id, shown)
        elif isinstance(data, events.MatchEvent | events.MatchLost):
            self._add_lost_match(stream_id, _result_of(event))
            if _is_of_an_import(event):
                self.imported.add(stream_id)
            if isinstance(data, events.MatchAnnulled) and (result := self.matches.get(stream_id)):
                self.matches[stream_id] = replace(result, annulled=True)

    def _add_lost_match(self, match_id: str, result: LostResult | None) -> None:
        """Keep the earliest result: it is the one that the id stands for."""
        if not (match_id.isalnum() and _STREAM_ID.fullmatch(match_id)):
            return
        known = self.matches.setdefault(match_id, None)
        if result and _is_printable(result) and (known is None or result.ended_at < known.ended_at):
            self.matches[match_id] = result


def _read(text: bytes) -> Envelope[Event] | None:
    """The event in a message, if it is one that a log could hold."""
    with suppress(UnreadableEventError, NewerEventError):
        event = read_event(text)
        is_placed = _STREAM_ID.fullmatch(event.stream_id) and 1 <= event.version <= _MAX_VERSION
        if is_placed and _is_short_text(event.at):
            return event
    return None


def _result_of(event: Envelope[Event]) -> LostResult | None:
    """The result that an event shows, or that it kept for an earlier restore."""
    data = event.data
    if isinstance(data, events.MatchEnded):
        own = LostResult(data.winner, data.winner_mark, data.reason, data.piece_counts, event.at)
        return data.lost_result or own
    return data.result if isinstance(data, events.MatchLost) else None


def _is_of_an_import(event: Envelope[Event]) -> bool:
    """Whether an event shows that its match was imported, even if its creation has expired."""
    data = event.data
    if isinstance(data, events.MatchCreated):
        return data.origin.kind == "import"
    if event.actor == HOST:
        return False
    if isinstance(data, events.DiscPlaced):
        return is_system(event.actor) and not data.opening
    if isinstance(data, events.MatchEnded) and data.winner is None:
        return is_system(event.actor) and data.reason != "aborted"
    return False


def _is_printable(result: LostResult) -> bool:
    """Whether a result is fit to be logged and printed."""
    return all(map(_is_short_text, (result.winner or "", result.reason, result.ended_at)))


def _is_short_text(text: str) -> bool:
    return len(text) <= _MAX_TEXT_LENGTH and text.isprintable()
