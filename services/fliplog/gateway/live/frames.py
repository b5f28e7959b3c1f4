"""The socket's frames: commands from the agent, and the turns and answers that it is sent."""

from contextlib import suppress
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from fliplog.domain.json_struct import JsonStruct
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.live.commands import OutgoingCommand
from fliplog.protocol.commands import (
    MAX_COMMAND_BYTES,
    MAX_NESTING,
    UnreadableError,
    is_id,
    json_text,
)
from fliplog.protocol.messages import encode
from fliplog.protocol.note_json import split_command

_UNREADABLE = {
    "empty": "The frame is empty; send a command as a JSON object.",
    "too_large": f"Apart from its note, a command may have at most {MAX_COMMAND_BYTES} bytes.",
    "not_utf8": "The frame is not UTF-8.",
    "nul": "The frame holds a NUL; send JSON in UTF-8.",
    "too_deep": f"The frame nests deeper than {MAX_NESTING} levels.",
}


class _Sent(JsonStruct, frozen=True):
    """A command as it was sent. The command service validates it, so a bad one gets a receipt."""

    command_id: Any = None
    agent_id: Any = None
    match_id: Any = None
    turn_number: Any = None
    action: Raw = Raw(b"null")


class OutgoingFrame(NamedTuple):
    """A frame for an agent: its kind, and JSON that is passed on byte for byte."""

    kind: Literal["turn", "receipt", "problem"]
    value: bytes

    def text(self) -> str:
        return f'{{"{self.kind}":{self.value.decode()}}}'


_decode = msgspec.json.Decoder(_Sent).decode


def read_frame(frame: bytes, agent_id: str, token: str) -> OutgoingCommand:
    """Read an agent's command. Raises a problem where no receipt could answer it."""
    command, note = split_command(frame)
    try:
        sent = _decode(json_text(command))
    except UnreadableError as error:
        code = "too_large" if error.reason == "too_large" else "malformed"
        raise ProblemError(code, _UNREADABLE[error.reason]) from None
    except msgspec.DecodeError as error:
        raise ProblemError("malformed", f"{error}.") from None
    if not is_id(sent.command_id):
        raise ProblemError("malformed", "commandId is 1 to 128 printable ASCII characters.")
    if sent.agent_id is not None and sent.agent_id != agent_id:
        raise ProblemError("forbidden", f"This socket is {agent_id}'s; leave out agentId.")
    value = encode(replace(sent, agent_id=agent_id))
    if len(value) > MAX_COMMAND_BYTES:
        raise ProblemError("too_large", _UNREADABLE["too_large"])
    match_id = sent.match_id if is_id(sent.match_id) else None
    turn_number = sent.turn_number if type(sent.turn_number) is int else None
    return OutgoingCommand(agent_id, token, sent.command_id, match_id, turn_number, value, note)


def ids_in(frame: bytes) -> tuple[str | None, str | None]:
    """The commandId and matchId of a refused frame, as far as they can be read."""
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        sent = _decode(split_command(frame)[0])
        return (
            sent.command_id if is_id(sent.command_id) else None,
            sent.match_id if is_id(sent.match_id) else None,
        )
    return None, None
