"""Telling from a hand-in's sources what kind of program it is, and which files make it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fliplog.host.handins.files import HandInError
from fliplog.host.programs.errors import printable

Kind = Literal["makeMove", "lab", "choose", "Strategy", "unknown"]

_COMMENT_OR_STRING = re.compile(
    rb"""/\*.*?(?:\*/|\Z)|//[^\n]*|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?""", re.DOTALL
)
_MAKE_MOVE = re.compile(rb"\bmakeMove\s*+\(([^{};]{0,400})\)\s*+\{")
_MAIN = re.compile(rb"\bmain\s*+\([^{};]{0,200}\)\s*+\{")
_GUARD = re.compile(rb"#[ \t]*+(?:ifndef|if[ \t]*+![ \t]*+defined)[ \t(]*+(TESTER\w{0,40})\b")
_INCLUDED = re.compile(rb'^[ \t]*+#[ \t]*+include[ \t]*+"([^"\n]{1,255})"', re.MULTILINE)
_STRATEGY = re.compile(rb"^class Strategy\b", re.MULTILINE)
_CHOOSE = re.compile(rb"^(?:(?:async )?def choose\b|choose *+=|run\()", re.MULTILINE)
_USUAL_ENTRIES = ("main", "bot", "strategy")


@dataclass(frozen=True)
class Plan:
    """What to build: C files to compile, or the one Python file to import.

    `other_programs` are those of the C files that have a `main` and no `makeMove`, and `guards`
    the macros by which a course's tester hides a student's `main`.
    """

    kind: Kind
    sources: tuple[Path, ...]
    other_programs: tuple[Path, ...] = ()
    guards: tuple[str, ...] = ()


def plan_of(files: Mapping[Path, bytes]) -> Plan:
    """Raises HandInError if the files are no program of a known kind."""
    c_files, python = _ending(files, ".c", ".h"), _ending(files, ".py")
    code = {path: _COMMENT_OR_STRING.sub(b" ", text) for path, text in c_files.items()}
    included = {
        Path(name.decode(errors="replace")).name
        for text in c_files.values()
        for name in _INCLUDED.findall(text)
    }
    units = tuple(path for path in _ending(files, ".c") if path.name not in included)
    mains = [path for path in units if _MAIN.search(code[path])]
    movers = [path for path in code if _defines_make_move(code[path])]
    if units and movers:
        guards = {name.decode() for text in code.values() for name in _GUARD.findall(text)}
        others = tuple(path for path in mains if path not in movers)
        return Plan("makeMove", units, others, tuple(sorted(guards)))
    entries = [
        path for path, text in python.items() if _STRATEGY.search(text) or _CHOOSE.search(text)
    ]
    if entries or (python and not units):
        entry = _entry(entries or list(python))
        return Plan("Strategy" if _STRATEGY.search(python[entry]) else "choose", (entry,))
    if units:
        # With no main either, the compiler knows best what is wrong.
        return Plan("lab" if mains else "makeMove", units)
    if not files:
        raise HandInError("It has no files")
    raise HandInError(
        f"It has no C or Python source (.c or .py), only {_listed(list(files))}."
        " Hand in the source itself, not an archive, a document or a compiled program"
    )


def _ending(files: Mapping[Path, bytes], *suffixes: str) -> dict[Path, bytes]:
    return {path: text for path, text in files.items() if path.suffix.lower() in suffixes}


def _defines_make_move(code: bytes) -> bool:
    """Whether it has the course's makeMove. Lab programs often give a helper that name."""
    signatures = (found.split(b",") for found in _MAKE_MOVE.findall(code))
    return any(
        len(parameters) == 5 and all(b"*" in each or b"[" in each for each in parameters[3:])
        for parameters in signatures
    )


def _entry(candidates: list[Path]) -> Path:
    usual = [path for name in _USUAL_ENTRIES for path in candidates if path.stem.lower() == name]
    if len(candidates) > 1 and not usual:
        raise HandInError(
            f"It is not clear which of {_listed(candidates)} plays: call that one main.py"
        )
    return (usual or candidates)[0]


def _listed(paths: list[Path]) -> str:
    return printable(", ".join(map(str, paths)), 300)
