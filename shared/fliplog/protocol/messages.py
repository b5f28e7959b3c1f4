"""The messages that the services publish: receipts, turns and the bot worker's presence."""

from typing import Generic, Literal, TypeVar

import msgspec

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Result
from fliplog.domain.match.view import View

_View = TypeVar("_View", View, msgspec.Raw)

encode = msgspec.json.Encoder().encode


class Receipt(JsonStruct, frozen=True):
    """The answer to a command. `turn_number` and `result` are the match's after it."""

    command_id: str
    agent_id: str
    match_id: str | None
    status: Literal["accepted", "rejected"]
    code: str | None
    message: str | None
    turn_number: int | None
    result: Result | None


class Turn(JsonStruct, Generic[_View], frozen=True, omit_defaults=True):
    """An offer to move; or, with `result` set and no deadline, the news that the match is over.

    `bankMs` is the player's time for the rest of the game, where the clock has such a bank.
    `seed` is the match's, and only a house bot is sent it.
    `leftMs` is the time until the deadline as the turn was sent, which needs no common clock.
    """

    match_id: str
    agent_id: str
    view: _View
    deadline: str | None
    result: Result | None
    bank_ms: int | None = None
    seed: int | None = None
    left_ms: int | None = None


class Presence(JsonStruct, frozen=True):
    """A bot worker's heartbeat. It travels by the queue, since the worker has no database.

    It has no times, since the worker may not know the arena's. For the last `excusedMs` the worker
    was getting an engine ready, which is on no clock.
    """

    partitions: list[int]
    excused_ms: int | None = None


decode_receipt = msgspec.json.Decoder(Receipt).decode
decode_turn = msgspec.json.Decoder(Turn[View]).decode
decode_result = msgspec.json.Decoder(Result).decode
decode_presence = msgspec.json.Decoder(Presence).decode
