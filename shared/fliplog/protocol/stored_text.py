"""The text that a receipt keeps of its command, and comparing a repeated command with it.

A text of ordinary length is kept as it came. A longer one is abridged to the command without its
padding, or else to its beginning. A hash of what it asked for still tells a retry from a reuse.
"""

import hashlib
import re

import msgspec
from msgspec.structs import replace

from fliplog.domain.commands import (
    Action,
    Command,
    CreateMatch,
    Failed,
    Malformed,
    Move,
    Resign,
    SetSigningKey,
)
from fliplog.protocol.messages import encode
from fliplog.protocol.signatures import without_tokens
from fliplog.rules import parse_transcript, transcript

MAX_UNCUT_LENGTH = 1024
"""In bytes. A signed move with the longest ids has about half as many."""
_START_BYTES = 256
_SIGNATURE = re.compile("[0-9A-Za-z]{0,128}")
_ABRIDGED = re.compile(r',"abridged":\{"bytes":[0-9]+,"sha256":"([0-9a-f]{64})"\}\}\Z')


def stored_text(sent: str, command: Command, has_events: bool) -> str:
    """What to keep of the text that a command came as.

    The audit decides a command that `has_events` again, so all that it asks for is kept.
    """
    sent = without_tokens(sent)
    size = len(sent) if sent.isascii() else len(sent.encode())
    if size <= MAX_UNCUT_LENGTH:
        return sent
    kept = encode(replace(command, action=_unpadded(command.action, has_events)))
    is_stand_in = isinstance(command.action, Malformed | Failed)
    if not has_events and (is_stand_in or len(kept) > MAX_UNCUT_LENGTH):
        kept = encode({"start": sent.encode()[:_START_BYTES].decode(errors="ignore")})
    elif len(kept) >= size:
        return sent
    mark = f'"abridged":{{"bytes":{size},"sha256":"{_digest(sent)}"}}'
    return f"{without_tokens(kept.decode()).removesuffix('}')},{mark}}}"


def is_same_command(stored: str, again: str) -> bool:
    """Whether two texts with one commandId ask for the same, however each is laid out or signed."""
    again = without_tokens(again)
    if stored == again:
        return True
    if abridged := _ABRIDGED.search(stored):
        return abridged[1] == _digest(again)
    return _meaning(stored) == _meaning(again)


def _meaning(text: str) -> object:
    # Here, since a process that takes no commands from agents seldom needs their pydantic models.
    from fliplog.protocol.commands import meaning_of

    return meaning_of(text)


def _digest(text: str) -> str:
    return hashlib.sha256(msgspec.json.encode(_meaning(text), order="sorted")).hexdigest()


def _unpadded(action: Action, has_events: bool) -> Action:
    """An action without what no decision reads: a `sig` that can be no signature, and gaps."""
    if isinstance(action, Move | Resign | SetSigningKey):
        return action if _SIGNATURE.fullmatch(action.sig or "") else replace(action, sig=None)
    if isinstance(action, CreateMatch) and has_events:
        return replace(action, opening=transcript(parse_transcript(action.opening)))
    return action
