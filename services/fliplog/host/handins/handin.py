"""A hand-in: one student's files, in memory."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from fliplog.features.tournaments.programs import Student


class HandInError(Exception):
    """Why a hand-in cannot be built. `str()` is a sentence without its full stop."""


@dataclass(frozen=True)
class HandIn:
    """One student's files, unpacked, by their paths in a build.

    `name` is a valid agent id and file name, unique in its class whatever the case. `file` is what
    the teacher knows it as, safe to print. One with a `problem` fails its build with those words.
    If that is a `clash` of names, which is the teacher's to mend, its `name` has a tag that keeps
    it apart. Links, special files and files that a later upload replaced are `left_out`.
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
