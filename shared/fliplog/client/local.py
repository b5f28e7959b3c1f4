"""A match with no server, judged by the same referee."""

import asyncio
import inspect
import sys
from collections.abc import Awaitable, Iterable
from functools import reduce
from random import Random
from typing import cast

from msgspec.structs import replace

from fliplog.client.choice import action_of
from fliplog.client.errors import ClientError
from fliplog.client.transport import seek_terms
from fliplog.client.view import Choice, Choose, Result, View, result_of, view_of
from fliplog.domain.commands import Command, Move
from fliplog.domain.events import MatchCreated, MatchEvent, Origin, Seat
from fliplog.domain.match.create import opening_fault
from fliplog.domain.match.decide import decide_action
from fliplog.domain.match.state import begin, evolve
from fliplog.domain.match.view import views
from fliplog.protocol.messages import Turn
from fliplog.rules import IllegalMoveError, Mark, Square, other, parse_transcript, transcript

_MATCH, _YOU = "local", "you"


def play_local(
    choose: Choose,
    opponent: str | Choose = "greedy",
    *,
    size: int = 8,
    mark: Mark = "B",
    seed: int | None = None,
    think_ms: int = 100,
    opening: str | Iterable[tuple[int, int]] = "",
) -> Result:
    """Play one match against a house bot or another function, with no clock.

    `seed` decides among a bot's equal moves. `opening` is played first: a transcript such as
    `f5d6c3`, or squares. An exception in `choose` is not caught, and an illegal move raises
    IllegalMoveError, so that a debugger or a test sees it. Notes are not kept.
    """
    seek_terms(None, size, None, mark)
    imposed = _opening(opening, size)
    name = opponent if isinstance(opponent, str) else "opponent"
    rival = _house_bot(opponent, size, think_ms, seed) if isinstance(opponent, str) else opponent
    seats = {mark: Seat(_YOU), other(mark): Seat(name)}
    match = begin(
        MatchCreated(size=size, seats=seats, start=None, clock=None, origin=Origin("seek"))
    )
    moves: list[Square] = []
    loop = asyncio.Runner()
    try:
        while mover := match.to_move:
            player = match.players[mover]
            seen = view_of(Turn(_MATCH, player, views(match)[mover], None, None))
            if len(moves) < len(imposed):
                choice: Choice | Awaitable[Choice] = imposed[len(moves)]
            else:
                choice = (choose if mover == mark else rival)(seen)
            action = action_of(loop.run(_await(choice)) if inspect.isawaitable(choice) else choice)
            decision = decide_action(match, Command(_MATCH, player, _MATCH, None, action), None)
            if decision.rejection:
                raise IllegalMoveError(f"Turn {match.turn_number}: {decision.rejection.message}")
            match = reduce(evolve, cast("tuple[MatchEvent, ...]", decision.events), match)
            if isinstance(action, Move):
                moves.append(Square(action.row, action.col))
    finally:
        loop.close()
    result = result_of(Turn(_MATCH, _YOU, views(match)[mark], None, match.result))
    return replace(result, moves=tuple(moves))


def _opening(opening: str | Iterable[tuple[int, int]], size: int) -> tuple[Square, ...]:
    """An opening's squares. Raises ClientError if no match could begin with it."""
    try:
        text = opening if isinstance(opening, str) else transcript(opening)
    except (TypeError, ValueError):
        raise ClientError('An opening is a transcript such as "f5d6c3", or squares.') from None
    if fault := opening_fault(size, text):
        raise ClientError(fault)
    return parse_transcript(text)


async def _await(choice: Awaitable[Choice]) -> Choice:
    return await choice


def _house_bot(bot: str, size: int, think_ms: int, seed: int | None) -> Choose:
    from fliplog.engine.bots import BOTS, choose_move, prepare

    if bot not in BOTS:
        raise ClientError(f"There is no house bot {bot[:40]!r}; choose from {', '.join(BOTS)}.")
    prepare(bot, size, lambda news: print(news, file=sys.stderr))
    chance = Random(seed)

    def choose(view: View) -> Choice:
        return choose_move(
            bot, view.position, view.your_mark, think_ms, chance.getrandbits(32), seed is not None
        )

    return choose
