"""Deciding an open tournament's own commands: entering, qualifying, judging and closing."""

from fliplog.domain import commands, events, instants
from fliplog.domain.agent import Agent
from fliplog.domain.decision import Decision, accept, reject
from fliplog.domain.match.create import opening_fault
from fliplog.domain.tournament.entries import Entries, Entry
from fliplog.domain.tournament.schedule import bots_to_beat, max_entrants
from fliplog.domain.tournament.state import Tournament
from fliplog.domain.wording import line_fault, plural

MAX_LABEL_LENGTH = 100
_DAY_MS = 24 * 60 * 60 * 1000

_NOT_OPEN = reject("entries_closed", "This tournament's entrants were fixed when it began.")
_CLOSED = reject("entries_closed", "The season is closed, and takes no more entries.")
_NOT_NEXT = reject("game_not_due", "That entry is not at this step of its check.")


def submit_entry(
    state: Tournament, action: commands.SubmitEntry, agent: Agent, arrived_at: int
) -> Decision:
    """Take an agent's next version. Only its time of arrival decides whether it is late."""
    entries, season, name = state.entries, state.terms.season, agent.agent_id
    if entries is None or season is None:
        return _NOT_OPEN
    if state.ended or entries.closed:
        return _CLOSED
    deadline = season.late_until or season.closes_at
    if deadline and arrived_at > instants.from_text(deadline):
        return reject("entries_closed", f"Entries closed at {deadline}.")
    if why := _why_not_admitted(state, agent, action):
        return reject("forbidden", why)
    label = action.label
    if fault := line_fault("A label", label or "", MAX_LABEL_LENGTH):
        return reject("malformed", fault)
    own = entries.of(name)
    if len(own) >= season.entries_per_day:
        next_at = instants.from_text(own[-season.entries_per_day].submission.submitted_at) + _DAY_MS
        if arrived_at < next_at:
            return reject(
                "too_many_entries",
                f"You may enter {plural(season.entries_per_day, 'version')} in 24 hours. "
                f"Your next can come at {instants.to_text(next_at)}.",
            )
    late = bool(season.closes_at and arrived_at > instants.from_text(season.closes_at))
    version, at = len(own) + 1, instants.to_text(arrived_at)
    return accept(
        events.EntrySubmitted(name, version, action.entry_id, at, late, label, action.digest)
    )


def start_qualifying(state: Tournament, action: commands.StartQualifying) -> Decision:
    """Let an agent's next entry play its qualifying games, once it is built or connected."""
    entry = _next_entry(state, action.agent_id, action.version)
    if not (entry and state.entries) or entry.agent_id in state.entries.qualifying:
        return _NOT_NEXT
    for opening in action.openings:
        if problem := opening_fault(state.terms.size, opening):
            return reject("malformed", problem)
    started = entry.agent_id, entry.version, action.openings, action.takes_openings
    return accept(events.QualifyingStarted(*started))


def judge_entry(state: Tournament, action: commands.JudgeEntry) -> Decision:
    """Make an agent's next entry current, or fail it. None of its games may be in play."""
    entry = _next_entry(state, action.agent_id, action.version)
    if not (entry and state.entries):
        return _NOT_NEXT
    name, version = entry.agent_id, entry.version
    if action.build_failed:
        is_unbuilt = entry.is_upload and name not in state.entries.qualifying
        return accept(events.EntryFailed(name, version, "build")) if is_unbuilt else _NOT_NEXT
    if state.schedule.of([name]) & state.live_games():
        return reject("game_not_due", "That entrant still has a game in play.")
    if not entry.is_upload and state.entries.has_successor(entry):
        return accept(events.EntryFailed(name, version, "superseded"))
    passed = state.beat_the_bots(name) if name in state.entries.qualifying else None
    if passed is None:
        return _NOT_NEXT
    if passed:
        return accept(events.EntryAccepted(name, version))
    return accept(events.EntryFailed(name, version, "qualifying"))


def close_season(state: Tournament) -> Decision:
    """Take no more entries. Those that were received are still played out."""
    if state.entries is None:
        return _NOT_OPEN
    return _CLOSED if state.ended or state.entries.closed else accept(events.SeasonClosed())


def is_played_out(state: Tournament, entries: Entries) -> bool:
    """Whether a closed season has nothing left that does not wait for a remote entrant."""
    has_uploads = any(
        each.is_upload for head in entries.queue.values() for each in _waiting(entries, head)
    )
    return entries.closed and not (state.live or has_uploads or state.due() & ~entries.any_remote)


def _waiting(entries: Entries, head: Entry) -> tuple[Entry, ...]:
    return entries.of(head.agent_id)[head.version - 1 :]


def _next_entry(state: Tournament, name: str, version: int) -> Entry | None:
    entry = state.entries.queue.get(name) if state.entries else None
    return entry if entry and entry.version == version else None


def _why_not_admitted(state: Tournament, agent: Agent, action: commands.SubmitEntry) -> str | None:
    name, terms = agent.agent_id, state.terms
    if name in state.disqualified:
        return "You are disqualified from this tournament."
    if name in bots_to_beat(terms):
        return "A bot to beat cannot enter."
    if agent.key and action.digest:
        return "Your agent has its own signing key, with which an upload cannot sign its moves."
    if name not in terms.entrants and len(terms.entrants) >= max_entrants(terms):
        return f"The tournament is full: it has {len(terms.entrants):,} entrants."
    return None
