"""A hand-in: one student's files, in memory."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from fliplog.domain.json_struct import JsonStruct

CourseSystem = Literal["canvas", "moodle", "blackboard"]


class Student(JsonStruct, frozen=True):
    """A student, as a course system's export names them. `name` is safe to print."""

    system: CourseSystem
    name: str
    id: str


class HandInError(Exception):
    """Why a hand-in cannot be built. `str()` is a sentence without its full stop."""


@dataclass(frozen=True)
class HandIn:
    """One student's files, unpacked, by their paths in a build.

    `name` is a valid agent id and file name, and unique in its class, ignoring case. `file` is the
    name that the teacher sees, and is safe to print. `problem` is a reason to fail the build.
    `clash` is true if that reason is a name shared with another hand-in, and `name` then ends in a
    hash. `left_out` are links, special files, and files that a later upload replaced.
    """

    name: str
    file: str
    contents: Mapping[Path, bytes] = field(default_factory=dict, hash=False, repr=False)
    student: Student | None = None
    problem: str | None = None
    clash: bool = False
    left_out: tuple[Path, ...] = ()

    @property
    def digest(self) -> str | None:
        """SHA-256 of a lone file, whatever its name; of several, with their paths."""
        if not self.contents:
            return None
        if len(self.contents) == 1:
            return hashlib.sha256(*self.contents.values()).hexdigest()
        whole = hashlib.sha256()
        for path, data in sorted(self.contents.items()):
            whole.update(os.fsencode(path) + b"\0" + hashlib.sha256(data).digest())
        return whole.hexdigest()
