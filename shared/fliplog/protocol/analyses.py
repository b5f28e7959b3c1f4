"""The analysis messages between a gateway and the bot worker, signed with `master`'s token."""

from collections.abc import Mapping

import msgspec
from msgspec import Raw

from fliplog.domain.json_struct import JsonStruct
from fliplog.protocol import signatures
from fliplog.protocol.messages import encode
from fliplog.rules import Mark

ANALYST = "master"


class Question(JsonStruct, frozen=True):
    """A request to analyse a match. It has the whole game, since the worker has no database.

    The first `imposed` moves were not chosen. `earlyLoser` lost before the game was played out.
    """

    match_id: str
    start: list[str]
    moves: list[tuple[Mark, int, int]]
    imposed: int = 0
    early_loser: Mark | None = None


class Answer(JsonStruct, frozen=True):
    """A match's analysis, which is null if it failed."""

    match_id: str
    analysis: Raw


def sealed(token: str, message: Question | Answer) -> tuple[bytes, dict[str, str]]:
    """Encode and sign a message: its value and its headers."""
    value = encode(message)
    purpose: signatures.Purpose = "question" if isinstance(message, Question) else "answer"
    return value, {"signature": signatures.sign(token, purpose, value)}


def question(token: str, value: bytes | None, headers: Mapping[str, str]) -> Question | None:
    """Decode a question; None unless this token signed it."""
    genuine = signatures.verify(token, "question", value or b"", headers.get("signature", ""))
    return msgspec.json.decode(value, type=Question) if value and genuine else None


def answer(token: str, value: bytes | None, headers: Mapping[str, str]) -> Answer | None:
    """Decode an answer; None unless this token signed it."""
    genuine = signatures.verify(token, "answer", value or b"", headers.get("signature", ""))
    return msgspec.json.decode(value, type=Answer) if value and genuine else None
