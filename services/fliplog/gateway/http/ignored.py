"""The header `Fliplog-Ignored`: the query parameters and body keys that a route does not read.

What a route reads is taken from its declaration, as its OpenAPI description is.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
from fastapi.dependencies.models import Dependant
from pydantic import BaseModel, TypeAdapter

from fliplog.protocol.signatures import without_tokens

MAX_NAMED = 20
MAX_NAME_LENGTH = 64
MAX_INSPECTED_BYTES = 64 * 1024
"""A larger body is mostly a note's text, and parsing it twice would hold up play."""

_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Shape(NamedTuple):
    """The keys that are read of an object, each with the shapes that its value may have.

    `tag` is the JSON of the `type` that tells it from the other shapes of a union.
    """

    keys: Mapping[str, Sequence["Shape"]]
    tag: bytes | None = None


def query_names(dependant: Dependant) -> frozenset[str]:
    """The query parameters of a route and of its dependencies."""
    names: set[str] = set()
    for parameter in dependant.query_params:
        kind = parameter.field_info.annotation
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            names.update(field.alias or name for name, field in kind.model_fields.items())
        else:
            names.add(parameter.alias)
    return frozenset(names).union(*map(query_names, dependant.dependencies))


def shapes_of(annotation: Any) -> list[Shape]:
    """The objects that a body of this type may be."""
    schema = TypeAdapter(annotation).json_schema()
    return _shapes(schema, schema.get("$defs", {}))


def _shapes(schema: dict[str, Any], definitions: dict[str, Any]) -> list[Shape]:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if union := schema.get("anyOf") or schema.get("oneOf"):
        return [shape for each in union for shape in _shapes(each, definitions)]
    if "properties" not in schema:
        return []
    keys = {key: _shapes(value, definitions) for key, value in schema["properties"].items()}
    tag = schema["properties"].get("type", {}).get("const")
    return [Shape(keys, msgspec.json.encode(tag) if tag else None)]


def unknown_keys(body: bytes, shapes: Sequence[Shape], path: str = "") -> list[str]:
    """The keys of a JSON object that its shape lacks, as in `clock.perMove`. Never raises."""
    if len(body) > MAX_INSPECTED_BYTES:
        return []
    try:
        members = _members(body)
    except (ValueError, RecursionError):
        return []
    for keys, tag in shapes:
        if tag is None or tag == bytes(members.get("type", b"")):
            unknown = []
            for key in members:
                if key not in keys:
                    unknown.append(path + key)
                elif keys[key]:
                    unknown += unknown_keys(bytes(members[key]), keys[key], f"{path}{key}.")
            return unknown
    return []


def header(names: Sequence[str]) -> tuple[bytes, bytes]:
    """The header that lists these names: each once, percent-encoded, and cut with `...`."""
    return b"fliplog-ignored", ", ".join(_listed(list(dict.fromkeys(names)))).encode()


def _listed(names: Sequence[str]) -> Iterator[str]:
    for name in names[:MAX_NAMED]:
        safe = quote(without_tokens(name), safe="[]", errors="replace") or '""'
        yield safe if len(safe) <= MAX_NAME_LENGTH else f"{safe[:MAX_NAME_LENGTH]}..."
    if len(names) > MAX_NAMED:
        yield "..."
