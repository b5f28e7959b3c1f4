"""Holding games back until their remote players are connected, so that no absence decides them.

This applies to replayed games, to the qualifying games of a bot to beat, and to every game of an
open tournament. A player may only seem to be connected, and on Kafka we cannot know. So a match
that such a player misses is annulled, and tried again after a pause.
Sets of games are bit sets, as in `pairing.py`.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from fliplog.domain import instants
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.events import GameVoided
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.schedule import bots_to_beat, remote_players
from fliplog.domain.tournament.state import Tournament
from fliplog.features.presence.queries import SILENT_MS, read_presence
from fliplog.features.tournaments.pairing import forfeiting_players
from fliplog.features.tournaments.standings.awaited import AwaitedPlayer
from fliplog.ledger.execute import Ledger
from fliplog.rules import other
from fliplog.runtime.clock import now

FIRST_PAUSE_MS = SILENT_MS
"""The pause after a first miss, by the end of which a player that has left no longer counts."""
MAX_DOUBLINGS = 7
"""How often the pause doubles. The longest is under eleven minutes."""


class _Wait(NamedTuple):
    """The set of games that wait for a player: until it connects, or else `until` an instant."""

    games: int
    until: int | None


async def held_back_games(ledger: Ledger, state: Tournament, at: int | None = None) -> int:
    """The set of games that may not start now, or `at` an instant.

    It reads nothing unless a game that is due has an awaited player.
    """
    games = 0
    for wait in (await _waits(ledger, state, at or now())).values():
        games |= wait.games
    return games


async def awaited_players(ledger: Ledger, state: Tournament) -> tuple[AwaitedPlayer, ...]:
    """The players for whom games are held back now."""
    return tuple(
        AwaitedPlayer(player, games.bit_count(), instants.to_text(until) if until else None)
        for player, (games, until) in (await _waits(ledger, state, now())).items()
    )


def missed_game_reason(state: Tournament, game: int, match: Match) -> str | None:
    """The reason to annul a game's ended match instead of recording it, if there is one."""
    player = _absentee(match)
    if not player or match.annulled or not state.would_replay(game):
        return None
    if awaited_games(state).get(player, 0) >> game & 1:
        return f"{player} never moved, and this game waits for it"
    return None


def awaited_games(state: Tournament) -> dict[str, int]:
    """For each remote player, the set of games that wait for it, whether played yet or not."""
    terms, schedule = state.terms, state.schedule
    if state.entries:
        return state.entries.remote_games
    if not state.replays and not terms.qualify_against:
        return {}
    awaited = {}
    for player in remote_players(terms):
        if player not in state.disqualified:
            games = schedule.of([player])
            # Any game that a bot to beat missed could put it out, and forfeit its qualifying games.
            if not _is_still_to_beat(state, player):
                games &= state.replays
            if games:
                awaited[player] = games
    return awaited


def _is_still_to_beat(state: Tournament, player: str) -> bool:
    """Whether a player is a bot to beat that has a qualifying game without a result."""
    if player not in bots_to_beat(state.terms):
        return False
    unfinished = state.unplayed | sum(1 << game for game in state.live)
    return bool(state.schedule.qualifying.of([player]) & unfinished & ~state.barred)


async def _waits(ledger: Ledger, state: Tournament, at: int) -> dict[str, _Wait]:
    awaited = awaited_games(state)
    due = state.due() if awaited else 0
    needed = [player for player, games in awaited.items() if games & due]
    if not needed:
        return {}
    present = await present_players(ledger, needed, at)
    due &= ~state.schedule.of(await forfeiting_players(ledger, state))
    next_tries = await _next_tries(ledger, state, needed)
    waits = {}
    for player in needed:
        if not (games := awaited[player] & due):
            continue
        if player not in present:
            waits[player] = _Wait(games, None)
        elif next_tries[player] > at:
            waits[player] = _Wait(games, next_tries[player])
    return waits


async def present_players(
    ledger: Ledger, players: Collection[str], at: int | None = None
) -> set[str]:
    """Those of these agents that are connected, or that may be listening on Kafka."""
    # Fresh, since no attempt to start their games will find out that one was revoked.
    agents = await ledger.streams.fresh([agent_stream(player) for player in players])
    presence = await ledger.store.read(read_presence, players)

    def is_present(player: str) -> bool:
        seen, agent = presence[player], agents[agent_stream(player)].state
        has_inbox = isinstance(agent, Agent) and agent.inbox
        return bool(seen.is_connected(at or now()) or seen.may_use_queue or has_inbox)

    return set(filter(is_present, players))


async def _next_tries(
    ledger: Ledger, state: Tournament, players: Collection[str]
) -> defaultdict[str, int]:
    """When each player's pause ends. It doubles with each miss of a game that has no result yet.

    A command on Kafka since then shows that the player is back, and undoes the doubling.
    """
    voided = defaultdict(list)
    for amendment in state.amendments:
        void = amendment.event
        was_recorded = any(each.result for each in amendment.struck)
        if isinstance(void, GameVoided) and not was_recorded and not state.sheet.at(void.game):
            voided[void.game].append(void.match_id)
    latest = [ids[-MAX_DOUBLINGS - 1 :] for ids in (*voided.values(), *state.misses.values())]
    streams = await ledger.streams.get(id_ for match_ids in latest for id_ in match_ids)
    streams |= await ledger.streams.fresh([id_ for id_, seen in streams.items() if not seen.ended])
    presence = await ledger.store.read(read_presence, players) if latest else {}
    next_tries: defaultdict[str, int] = defaultdict(int)
    for match_ids in latest:
        misses = Counter[str]()
        for stream in map(streams.__getitem__, match_ids):
            player = _absentee(stream.state) if isinstance(stream.state, Match) else None
            if player in presence and player and stream.ended:
                heard_at = presence[player].seen_at.get("queue", 0)
                doublings = 0 if heard_at > instants.from_text(stream.began) else misses[player]
                ends_at = instants.from_text(stream.ended) + (FIRST_PAUSE_MS << doublings)
                next_tries[player] = max(next_tries[player], ends_at)
                misses[player] += 1
    return next_tries


def _absentee(match: Match) -> str | None:
    """The player who lost a match on time without ever moving, if one did."""
    result = match.result
    if not result or result.reason != "timeout" or not result.winner_mark:
        return None
    loser = other(result.winner_mark)
    return None if loser in match.movers else match.players[loser]
