"""Parsing a note that is posted by itself. It is strict, since no move depends on it."""

import msgspec

from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.features.notes.writer import SentNote, from_body
from fliplog.protocol.note_json import parse_leniently
from fliplog.protocol.notes import FAULT_KINDS, FaultReport, NoteBody
from fliplog.runtime.clock import now

EXPECTED_SHAPE = (
    'Send {"turnNumber": 0} with some "text", "numbers", or a "fault" whose "kind" is one of '
    f"{', '.join(FAULT_KINDS)}."
)


class UnknownKeyError(UsageError):
    """A key that a note does not have. Its `path` is as it was sent, and unsafe to repeat."""

    def __init__(self, path: str) -> None:
        super().__init__(EXPECTED_SHAPE)
        self.path = path


def parse_note_body(body: bytes, agent_id: str, match_id: str, note_id: str) -> SentNote:
    """The note in a body. Raises UnknownKeyError, or a UsageError that names a wrong value."""
    parsed = parse_leniently(body)
    if not isinstance(parsed, dict):
        raise UsageError(EXPECTED_SHAPE)
    _refuse_unknown_keys(parsed, NoteBody)
    if isinstance(fault := parsed.get("fault"), dict):
        _refuse_unknown_keys(fault, FaultReport, "fault.")
    try:
        msgspec.convert(parsed, NoteBody)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UsageError(f"{str(error)[-200:]}. {EXPECTED_SHAPE}") from None
    sent = from_body(parsed, agent_id, match_id, note_id, now(), len(body))
    if sent is None:
        raise UsageError(EXPECTED_SHAPE)
    return sent


def _refuse_unknown_keys(sent: dict[str, object], kind: type[JsonStruct], path: str = "") -> None:
    for key in sent:
        if key not in kind.__struct_encode_fields__:
            raise UnknownKeyError(path + key)
