"""Why a mirror refuses what an arena serves."""

from typing import Literal

FaultKind = Literal[
    "altered",
    "missing",
    "reordered",
    "forked",
    "shrunk",
    "restored",
    "other_key",
    "bad_checkpoint",
    "bad_page",
    "bad_tiles",
    "unreachable",
]
CONFLICTS: tuple[FaultKind, ...] = ("forked", "shrunk", "restored")
"""The faults in which the arena contradicts what it signed before."""


class MirrorError(Exception):
    """A fault that ends a run, and leaves the copy as it was."""

    def __init__(self, kind: FaultKind, cause: str) -> None:
        super().__init__(cause)
        self.kind: FaultKind = kind


def place(partition: int, position: int) -> str:
    return f"position {position} of partition {partition}"
