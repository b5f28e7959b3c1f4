"""JSON Schemas for every message and event: `python -m fliplog.protocol.schemas docs/schemas`.

Each file stands alone, and admits what a later release may add: keys, codes, reasons and roles.
"""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from fliplog.domain.commands import AGENT_ID
from fliplog.domain.match.state import Result
from fliplog.domain.match.view import View
from fliplog.protocol.commands import CommandInput
from fliplog.protocol.envelope import EVENT_TYPES, Envelope
from fliplog.protocol.messages import Receipt, Turn
from fliplog.protocol.notes import NoteMessage

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
_GROWING_LISTS = ("reason", "role")
_NOTE = {"description": 'On Kafka, {"sealed": TEXT}. It never fails an action.'}


def schemas() -> dict[str, Schema]:
    """Every schema, by name. `event` is the envelope around any data, even of a future type."""
    messages = {"receipt": Receipt, "turn": Turn[View], "view": View, "result": Result}
    return {
        "command": _command(),
        **{name: _schema(name, kind) for name, kind in messages.items()},
        "note": _schema("note", NoteMessage),
        "event": _schema("event", Envelope[dict[str, Any]]),
        **{name: _event(name) for name in EVENT_TYPES},
    }


def files() -> dict[str, str]:
    """The text to publish under each file name."""
    return {f"{name}.json": json.dumps(each, indent=2) + "\n" for name, each in schemas().items()}


def _command() -> Schema:
    """The schema of a command, with the checks that `read_command` makes after validating."""
    generated = CommandInput.model_json_schema()
    for part in generated["$defs"].values():
        del part["description"]
    for action in ("MoveInput", "ResignInput"):
        generated["$defs"][action]["properties"]["note"] = _NOTE
    schema = {"$schema": DIALECT, **generated, "title": "command"}
    keys = schema["properties"]
    keys["commandId"]["pattern"] = "^[ -~]+$"
    keys["agentId"]["pattern"] = f"^{AGENT_ID.pattern}$"
    is_seek = {"properties": {"action": {"properties": {"type": {"const": "seek"}}}}}
    schema["if"], schema["then"] = is_seek, {"properties": {"matchId": {"type": "null"}}}
    schema["else"] = {"properties": {"matchId": keys["commandId"]}, "required": ["matchId"]}
    return schema


def _event(name: str) -> Schema:
    envelope: Any = Envelope
    schema = _schema(name, envelope[EVENT_TYPES[name]])
    schema["properties"] |= {"type": {"const": name}, "schema": {"const": EVENT_TYPES[name].schema}}
    return schema


def _schema(title: str, kind: Any) -> Schema:
    generated = msgspec.json.schema(kind)
    definitions: dict[str, Schema] = generated["$defs"]
    for definition in definitions.values():
        # Docstrings are about the Python types, which are internal.
        definition.pop("description", None)
        for key, value in definition.get("properties", {}).items():
            if key in _GROWING_LISTS and "enum" in value:
                value |= {"type": "string", "examples": value.pop("enum")}
    root = definitions.pop(generated["$ref"].rpartition("/")[2])
    parts = {"$defs": definitions} if definitions else {}
    return {"$schema": DIALECT, **root, "title": title, **parts}


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        print("Usage: python -m fliplog.protocol.schemas FOLDER", file=sys.stderr)
        sys.exit(2)
    folder = Path(sys.argv[1])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files().items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        sys.exit(f"Cannot write to {folder}: {error.strerror}.")


if __name__ == "__main__":
    main()
