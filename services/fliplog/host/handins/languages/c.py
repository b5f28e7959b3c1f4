"""Building C and C++: first with a plain `gcc` or `g++`, and then with fallback flags."""

import asyncio
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fliplog.errors import UsageError
from fliplog.host.handins.languages.workspace import (
    HARNESSES,
    BuildError,
    StepResult,
    Workspace,
    find_compiler,
)
from fliplog.host.handins.sources import (
    CPP_SUFFIXES,
    BuildPlan,
    code_of,
    is_course_signature,
    is_header,
    is_source,
    listed,
    make_move_signatures,
)
from fliplog.host.programs.errors import excerpt
from fliplog.host.programs.seat import Entrant

SIGNATURE = "int makeMove(const char board[][26], int n, char turn, int *row, int *col)"

_COMPILERS = {"C": ("gcc", "cc", "clang"), "C++": ("g++", "c++", "clang++")}
# This lets files share a variable that a header defines, and changes nothing else.
_DEFAULT_FLAGS = ("-fcommon",)
# An `inline` function may link only if optimised, and C23 takes names such as `bool`.
_LAST_RESORT = ("-std=gnu17", "-O2")
_HARNESS, _TRIAL, _EXECUTABLE = "./.harness.o", "./.trial", "./.program"
_LINKABLE = (".c", *CPP_SUFFIXES, ".o", ".a")

_GUARD = re.compile(rb"(?:ifndef|![ \t]*+defined)[ \t(]*+(TESTER\w{0,40})\b")
_PRIVATE_MAKE_MOVE = re.compile(rb"\b(?:static|inline)\s[\w\s]{0,60}\bmakeMove\b")
_TYPEDEF_OUTPUTS = re.compile(rb"(?:,\s*+(?!int\b|char\b)\w++\s++\w++\s*+){2}$")
_CALLS_C = re.compile(rb'extern\s*+"C"(?![\s{]*+\w++\s++makeMove)')
_ERROR = re.compile(r"error:|undefined reference|multiple definition")
_NOT_CALLED = re.compile(
    r"^call_make_move\.h:|undefined \w+.{1,6}\b(?:makeMove|fliplog_make_move)\b"
)


@dataclass(frozen=True)
class _Attempt:
    """One way to build: the student's `sources` that it takes, and the `flags` that it adds."""

    sources: tuple[Path, ...]
    flags: tuple[str, ...]


async def build(
    plan: BuildPlan, workspace: Workspace, cflags: Sequence[str] | None
) -> tuple[Entrant, str]:
    """Build a hand-in, and give its log. Raises BuildError with the first attempt's error."""
    names = _COMPILERS[plan.language]
    compiler = find_compiler(plan.language, names, names[0])
    flags = ["-fdiagnostics-color=never", *(_DEFAULT_FLAGS if cflags is None else cflags)]
    texts = {
        path: text for path, text in workspace.own.items() if is_source(path) or is_header(path)
    }
    code = b"\n".join(map(code_of, texts.values()))
    signatures = make_move_signatures(code)
    harnessed = plan.kind == "makeMove"
    if harnessed:
        await _add_harness(plan, workspace, compiler, code)

    failures = []
    for attempt in _attempts(plan, code, may_optimise=cflags is None):
        # Libraries among the flags must follow the files that need them.
        command = [
            compiler,
            *_inputs(plan, workspace, attempt.sources),
            *flags,
            *attempt.flags,
            "-lm",
        ]
        step = await workspace.run(workspace.program([*command, "-o", _EXECUTABLE]))
        if step.status == 0:
            break
        failures.append(step)
    else:
        workspace.write({Path(_TRIAL + ".c"): b"int main(void) { return 0; }\n"})
        await workspace.check_compiler(
            workspace.program([compiler, _TRIAL + ".c", *flags, "-o", _TRIAL])
        )
        raise BuildError(_explain(plan, signatures, failures[0]), failures[0].log)

    # A linker takes any function of that name, whatever its parameters.
    if (
        harnessed
        and not plan.make_move_files
        and signatures
        and not _may_be_course_signature(signatures)
    ):
        raise BuildError(_lacks_make_move(signatures), step.log)
    program = workspace.program([_EXECUTABLE])
    entrant = Entrant(program, "jsonl" if harnessed else "lab", announces_ready=harnessed)
    return entrant, "\n".join([*_remarks(plan, attempt), step.log])


async def _add_harness(plan: BuildPlan, workspace: Workspace, compiler: str, code: bytes) -> None:
    """Write the harness, and a way to call a makeMove that it could not link with by name."""
    by_name = not plan.make_move_files or (
        plan.language == "C" and not _PRIVATE_MAKE_MOVE.search(code)
    )
    if not by_name:
        call = b'\n\n#line 1 "call_make_move.h"\n' + (HARNESSES / "call_make_move.h").read_bytes()
        workspace.write({path: workspace.own[path] + call for path in plan.make_move_files})
    function = "makeMove" if by_name else "fliplog_make_move"
    workspace.write(
        {Path(_HARNESS): await asyncio.to_thread(_compiled_harness, compiler, function)}
    )


@cache
def _compiled_harness(compiler: str, function: str) -> bytes:
    """The harness's object file. It is compiled once for a class, and without the class's flags."""
    with tempfile.TemporaryDirectory(prefix="fliplog-") as folder:
        target = Path(folder, "harness.o")
        flags = ["-c", "-O1", "-fPIC", "-DANNOUNCE_READY", f"-DmakeMove={function}", "-x", "c"]
        command = [compiler, *flags, str(HARNESSES / "make_move.c"), "-o", str(target)]
        done = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120
        )
        if done.returncode:
            said = done.stdout.decode(errors="replace").strip()
            raise UsageError(f"The compiler {compiler} does not work:\n{said}")
        return target.read_bytes()


def _attempts(plan: BuildPlan, code: bytes, may_optimise: bool) -> Iterator[_Attempt]:
    """The ways to build a hand-in, the plainest first."""
    # A course's tester defines such a macro to hide the student's main.
    guards = tuple(sorted({f"-D{name.decode()}" for name in _GUARD.findall(code)}))
    flags: list[tuple[str, ...]] = [(), guards] if plan.kind == "makeMove" else [()]
    if may_optimise and plan.language == "C":
        flags.append((*flags[-1], *_LAST_RESORT))
    # Students hand in test drivers and earlier parts, each with a main of its own.
    others = set(plan.main_files) - set(plan.make_move_files) if plan.make_move_files else set()
    rest = tuple(path for path in plan.sources if path not in others)
    for added in dict.fromkeys(flags):
        for sources in dict.fromkeys([plan.sources, rest or plan.sources]):
            yield _Attempt(sources, added)


def _inputs(plan: BuildPlan, workspace: Workspace, sources: Sequence[Path]) -> list[str]:
    """The compiler's arguments that name folders of headers, and files."""
    arguments = []
    for folder in dict.fromkeys(
        [Path(), *(path.parent for path in (*workspace.linked, *workspace.own))]
    ):
        # Not -I, by which a student's own time.h would hide the system's.
        arguments += ["-iquote", f"./{folder}", "-idirafter", f"./{folder}"]
    # g++ takes a .c file for C++, which suits a hand-in unless that declares it as C.
    everything = (*workspace.own.values(), *workspace.linked.values())
    dot_c = "c" if plan.language == "C" or any(map(_CALLS_C.search, everything)) else "c++"
    languages = {".c": dot_c, **dict.fromkeys(CPP_SUFFIXES, "c++")}
    linkable = [path for path in workspace.linked if path.suffix in _LINKABLE]
    if plan.language == "C":
        linkable = [path for path in linkable if path.suffix not in CPP_SUFFIXES]
    for path in (*sources, *linkable):
        arguments += ["-x", languages.get(path.suffix.lower(), "none"), f"./{path}"]
    if plan.kind == "makeMove":
        # It plays from a constructor, which must run after those of the hand-in's globals.
        arguments += ["-x", "none", _HARNESS]
    return arguments


def _remarks(plan: BuildPlan, attempt: _Attempt) -> Iterator[str]:
    if others := [path for path in plan.sources if path not in attempt.sources]:
        yield f"Built without {listed(others)}, as another program."
    if attempt.flags:
        yield f"Built with {' '.join(attempt.flags)}, as it does not build without."


def _may_be_course_signature(signatures: Sequence[bytes]) -> bool:
    """Whether a signature could be the course's, with a typedef for the pointers."""
    spelled_out = (_TYPEDEF_OUTPUTS.sub(b", int *row, int *col", each) for each in signatures)
    return any(map(is_course_signature, spelled_out))


def _explain(plan: BuildPlan, signatures: Sequence[bytes], step: StepResult) -> str:
    """Why a build failed: the compiler's first error, or plain words for the linker's."""
    lines = step.log.splitlines()
    first = next(filter(_ERROR.search, lines), step.last_line)
    if plan.kind == "makeMove" and _NOT_CALLED.search(first):
        return _lacks_make_move(signatures)
    if "multiple definition" in first and len(plan.make_move_files) > 1:
        files = listed(plan.make_move_files)
        return f"Each of {files} has a makeMove: hand in only the one that plays"
    if "multiple definition" in first and plan.kind == "lab" and len(plan.main_files) > 1:
        return f"Each of {listed(plan.main_files)} has a main: hand in only the one that plays"
    return first


def _lacks_make_move(signatures: Sequence[bytes]) -> str:
    if not signatures:
        return (
            "It has neither makeMove nor main, so there is nothing to play."
            f" Define {SIGNATURE}, spelled just so"
        )
    found = excerpt(" ".join(signatures[0].decode(errors="replace").split()))
    return f"Its makeMove({found}) cannot be called. It must be a plain function, {SIGNATURE}"
