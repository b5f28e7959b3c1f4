"""What an audit finds."""

from typing import Literal

from msgspec import Struct

from fliplog.domain.json_struct import JsonStruct

MAX_FAULTS = 1000

Check = Literal[
    "position",
    "hash",
    "column",
    "referee",
    "receipt",
    "projection",
    "signature",
    "checkpoint",
    "inclusion",
    "proof",
    "tree",
]


class Fault(JsonStruct, frozen=True):
    """What is wrong, and where, as far as the log still shows."""

    check: Check
    cause: str
    stream_id: str | None = None
    version: int | None = None
    partition: int | None = None
    position: int | None = None


class FaultError(Exception):
    """Raised for an event that cannot be right. Nothing after it in its stream can be judged."""

    def __init__(self, check: Check, cause: str) -> None:
        super().__init__(cause)
        self.check: Check = check


class Signer(JsonStruct, frozen=True):
    """Who signed a log checkpoint and when, and who says that this key is the right one."""

    key: str
    at: str
    expected_by: Literal["you", "database"] | None


class Report(Struct, rename="camel"):
    """An audit's result. It lists the first `MAX_FAULTS` faults, and counts them all."""

    ok: bool = True
    events: int = 0
    streams: int = 0
    matches: int = 0
    in_play: int = 0
    fault_count: int = 0
    faults: list[Fault] = []
    checkpoint: Signer | None = None

    def include(self, part: "Report") -> None:
        """Add the report on another range of streams."""
        self.ok &= part.ok
        self.events += part.events
        self.streams += part.streams
        self.matches += part.matches
        self.in_play += part.in_play
        self.fault_count += part.fault_count
        self.faults = (self.faults + part.faults)[:MAX_FAULTS]

    def add(self, fault: Fault) -> None:
        self.ok = False
        self.fault_count += 1
        if len(self.faults) < MAX_FAULTS:
            self.faults.append(fault)
