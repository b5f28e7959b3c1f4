"""Telling from a hand-in's sources what kind of program it is, and which files make it."""

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from fliplog.host.handins.handin import HandIn, HandInError
from fliplog.host.programs.errors import excerpt

Kind = Literal["makeMove", "lab", "choose", "Strategy", "unknown"]
Language = Literal["C", "C++", "Java", "Python"]

USUAL_ENTRIES = ("main", "bot", "strategy")
CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++")
MAX_OVERLOADS = 8
_HEADERS = (".h", ".hpp", ".hh", ".hxx")
_SOURCES = (".c", *CPP_SUFFIXES, ".java", ".py")

_COMMENT_OR_STRING = re.compile(
    rb"""/\*.*?(?:\*/|\Z)|//[^\n]*|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?""", re.DOTALL
)
_BODY = rb"\s*+(?:noexcept\s*+)?(?:->\s*+\w++\s*+)?\{"
_MAKE_MOVE = re.compile(rb"(?<!::)\bmakeMove\s*+\(([^{};]{0,400})\)" + _BODY)
_MAIN = re.compile(rb"\bmain\s*+\([^{};]{0,200}\)" + _BODY)
_BRACE = re.compile(rb"\b(?:class|struct)\b[\w\s:,<>]{0,200}+\{|[{}]")
_OTHER_BOARD = re.compile(rb"\*\s*+\*|\b(?:int|vector|string)\b|\[\s*+(?!26\b)\d++\s*+\]\s*+$")
_INCLUDED = re.compile(rb'^[ \t]*+#[ \t]*+include[ \t]*+"([^"\n]{1,255})"', re.MULTILINE)
_JAVA_MAKE_MOVE = re.compile(rb"\]\s*+makeMove\s*+\(")
_JAVA_TEST = re.compile(rb"^[ \t]*+import (?:static )?(?:org\.)?junit\b", re.MULTILINE)
_STRATEGY = re.compile(rb"^class Strategy\b", re.MULTILINE)
_CHOOSE = re.compile(rb"^(?:(?:async )?def choose\b|choose *+=)", re.MULTILINE)
_RUN = re.compile(rb"^run\(", re.MULTILINE)
_IMPORTED_PLAYER = re.compile(rb"^from \S++ import .{0,200}\b(?:choose|Strategy)\b", re.MULTILINE)


@dataclass(frozen=True)
class BuildPlan:
    """What to build: the files to compile, or the one Python file to import.

    In C and C++, `make_move_files` define the course's makeMove, and `main_files` define `main`.
    """

    kind: Kind
    language: Language
    sources: tuple[Path, ...]
    make_move_files: tuple[Path, ...] = ()
    main_files: tuple[Path, ...] = ()


def is_source(path: Path) -> bool:
    return path.suffix.lower() in _SOURCES


def is_header(path: Path) -> bool:
    return path.suffix.lower() in _HEADERS


def as_utf8(path: Path, data: bytes) -> bytes:
    """A source without the byte order mark or the UTF-16 that Windows editors can save."""
    if not (is_source(path) or is_header(path)):
        return data
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def code_of(text: bytes) -> bytes:
    """C, C++ or Java without its comments and strings."""
    return _COMMENT_OR_STRING.sub(b" ", text)


def listed(paths: Iterable[Path]) -> str:
    """Paths joined with commas, for a message."""
    return excerpt(", ".join(map(str, paths)), 300)


def has_program(handin: HandIn) -> bool:
    """Whether a hand-in has source that we build, with a makeMove, main, choose or Strategy."""
    files = _sources(handin.contents)
    c_plan = _c_plan(files)
    return bool(
        (c_plan and (c_plan.make_move_files or c_plan.main_files))
        or _has_java_make_move(files)
        or any(
            _has_python_player(text) or _IMPORTED_PLAYER.search(text)
            for text in _with_suffix(files, ".py").values()
        )
    )


def plan_of(contents: Mapping[Path, bytes]) -> BuildPlan:
    """How to build these files. Raises HandInError if they are no program of a known kind."""
    files = _sources(contents)
    c_plan, java, python = _c_plan(files), _java_sources(files), _with_suffix(files, ".py")
    if c_plan and c_plan.make_move_files:
        return c_plan
    if entries := [path for path, text in python.items() if _has_python_player(text)]:
        return _python_plan(entries, python)
    if _has_java_make_move(files):
        return BuildPlan("makeMove", "Java", java)
    # With no sign of how it plays, its build will find what it has or say what it lacks.
    if c_plan:
        return c_plan
    if python:
        return _python_plan(list(python), python)
    if java:
        return BuildPlan("makeMove", "Java", java)
    if not contents:
        raise HandInError("It has no files")
    raise HandInError(
        f"It has no source in C, C++, Java or Python, only {listed(contents)}. Hand in the source"
        " or a zip of it, not a document, a compiled program or another kind of archive."
        " A source's name must end in .c, .cpp, .java or .py"
    )


def _sources(contents: Mapping[Path, bytes]) -> dict[Path, bytes]:
    found = _with_suffix(contents, *_SOURCES, *_HEADERS)
    return {path: as_utf8(path, data) for path, data in sorted(found.items())}


def _with_suffix(files: Mapping[Path, bytes], *suffixes: str) -> dict[Path, bytes]:
    return {path: text for path, text in files.items() if path.suffix.lower() in suffixes}


def _c_plan(files: Mapping[Path, bytes]) -> BuildPlan | None:
    texts = _with_suffix(files, ".c", *CPP_SUFFIXES, *_HEADERS)
    included = {
        Path(name.decode(errors="replace")).name
        for text in texts.values()
        for name in _INCLUDED.findall(text)
    }
    units = tuple(path for path in texts if is_source(path) and path.name not in included)
    if not units:
        return None
    code = {path: code_of(text) for path, text in texts.items()}
    main_files = tuple(path for path in code if _MAIN.search(code[path]))
    make_move_files = tuple(path for path in code if _defines_make_move(code[path]))
    is_cpp = any(path.suffix.lower() in CPP_SUFFIXES for path in units)
    if is_cpp and any(path.suffix.lower() == ".c" for path in make_move_files or main_files):
        return _c_plan(_with_suffix(files, ".c", *_HEADERS))  # C has no use for the C++ beside it.
    kind: Kind = "lab" if main_files and not make_move_files else "makeMove"
    return BuildPlan(kind, "C++" if is_cpp else "C", units, make_move_files, main_files)


def _defines_make_move(code: bytes) -> bool:
    """Whether it has the course's makeMove. Lab programs often give a helper that name."""
    return any(
        is_course_signature(found[1]) and not _is_in_class(code, found.start())
        for found in islice(_MAKE_MOVE.finditer(code), MAX_OVERLOADS)
    )


def _is_in_class(code: bytes, at: int) -> bool:
    """Whether this place in the code is within a class or a struct."""
    opened: list[bool] = []
    for brace in _BRACE.finditer(code, 0, at):
        if brace[0] == b"}":
            del opened[-1:]
        else:
            opened.append(brace[0] != b"{")
    return any(opened)


def make_move_signatures(code: bytes) -> list[bytes]:
    """The parameters of each function called makeMove that some C or C++ defines."""
    return _MAKE_MOVE.findall(code)


def is_course_signature(parameters: bytes) -> bool:
    """Whether these may be the course's five parameters. Macros and typedefs are trusted."""
    match parameters.split(b","):
        case [board, size, turn, row, col]:
            swapped = b"char" in size.split() and b"int" in turn.split()
            pointers = all(b"*" in each or b"[" in each for each in (row, col))
            return pointers and not swapped and not _OTHER_BOARD.search(board)
        case _:
            return False


def _java_sources(files: Mapping[Path, bytes]) -> tuple[Path, ...]:
    """The Java files, but for the unit tests and the module that an IDE adds."""
    return tuple(
        path
        for path, text in _with_suffix(files, ".java").items()
        if path.name != "module-info.java" and not _JAVA_TEST.search(text)
    )


def _has_java_make_move(files: Mapping[Path, bytes]) -> bool:
    return any(_JAVA_MAKE_MOVE.search(code_of(files[path])) for path in _java_sources(files))


def _has_python_player(python: bytes) -> bool:
    return bool(_STRATEGY.search(python)) or _has_choose(python)


def _has_choose(python: bytes) -> bool:
    return bool(_CHOOSE.search(python) or (_RUN.search(python) and b"fliplog" in python))


def _python_plan(candidates: list[Path], python: Mapping[Path, bytes]) -> BuildPlan:
    usual = [path for name in USUAL_ENTRIES for path in candidates if path.stem.lower() == name]
    if len(candidates) > 1 and not usual:
        raise HandInError(
            f"It is not clear which of {listed(candidates)} plays: call that one main.py"
        )
    entry = (usual or candidates)[0]
    return BuildPlan(_python_kind(python[entry], python.values()), "Python", (entry,))


def _python_kind(entry: bytes, everything: Iterable[bytes]) -> Kind:
    """A file that has or imports a Strategy is one, unless only its `choose` could play."""
    if _has_choose(entry):
        searches = any(b"best_strategy" in text for text in everything)
        return "Strategy" if _STRATEGY.search(entry) and searches else "choose"
    return "Strategy" if re.search(rb"\bStrategy\b", entry) else "choose"
