"""Reading a saved proof a stream at a time, in whichever order and layout its JSON was saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from fliplog.audit.bounded_json import JsonReader
from fliplog.audit.proofs.format import MAX_PROOF_BYTES, Proof, ProofHeading, ProvenStream
from fliplog.audit.saved import open_saved


@contextmanager
def open_proof(path: Path) -> Iterator[tuple[str, Iterator[ProvenStream]]]:
    """Open a proof as its signed tree head and its streams, which are read as they are taken.

    Raises UsageError if the file is no proof. That may only show once its last stream is taken.
    """
    with open_saved(path, "a proof", MAX_PROOF_BYTES) as reader:
        heading = _read_heading(reader)
        reader.rewind()
        yield heading.checkpoint, _read_streams(reader)


def _read_heading(reader: JsonReader) -> ProofHeading:
    """Read as far as the format and the signed tree head, passing any streams before them."""
    found = {}
    for key in _keys(reader):
        if key == "streams":
            for _ in reader.items():
                reader.value()
        else:
            found[key] = reader.value()
        if len(found) == len(ProofHeading.__struct_fields__):
            break
    return msgspec.convert(found, ProofHeading)


def _read_streams(reader: JsonReader) -> Iterator[ProvenStream]:
    count = 0
    for key in _keys(reader):
        if key == "streams":
            for _ in reader.items():
                count += 1
                yield _read_stream(reader, count)
        else:
            reader.value()
    reader.expect_end()
    if not count:
        raise ValueError("it has no streams")


def _read_stream(reader: JsonReader, number: int) -> ProvenStream:
    try:
        return msgspec.convert(reader.value(), ProvenStream)
    except msgspec.ValidationError as error:
        raise ValueError(f"in stream {number:,}: {error}") from None


def _keys(reader: JsonReader) -> Iterator[str]:
    """Go through a proof's fields. None may come twice, since readers could disagree on it."""
    due = set(Proof.__struct_fields__)
    for key in reader.keys():  # noqa: SIM118 - it is no dict
        if key not in due:
            raise ValueError(f"its field {key[:40]!r} is unknown, or comes twice")
        due.remove(key)
        yield key
