"""Building a hand-in in a private folder, into an entrant that plays or one that says why not."""

import codecs
import re
import shutil
import site
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import fliplog
from fliplog.errors import UsageError
from fliplog.host import harnesses
from fliplog.host.handins.files import Files, HandInError, read_files
from fliplog.host.handins.finding import HandIn
from fliplog.host.handins.sources import Kind, Plan, plan_of
from fliplog.host.programs.errors import ProgramError, printable
from fliplog.host.programs.process import Program, run_to_end
from fliplog.host.programs.sandbox import Sandbox
from fliplog.host.programs.sandbox_files import PACKAGES, PYTHON
from fliplog.host.programs.seat import Entrant

BUILD_SECONDS = 30
MOST_LOG_LINES = 60

_C_HARNESS = Path(harnesses.__file__).with_name("make_move.c")
_C_FLAGS = ("-std=gnu17", "-O2", "-fcommon", "-fdiagnostics-color=never")
# No hand-in has files of these names, since hidden ones are left out.
_HARNESS_COPY, _EXECUTABLE = "./.harness.c", "./.program"
_LINKABLE = (".c", ".o", ".a")
_ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
_C_ERROR = re.compile(r"error:|undefined reference|multiple definition")


@dataclass(frozen=True)
class Built:
    """A build's outcome. Its `log` is safe to print. Unless `ok`, the entrant resigns each game."""

    entrant: Entrant
    kind: Kind
    log: str

    @property
    def ok(self) -> bool:
        return self.entrant.fault is None


async def build(
    handin: HandIn, work: Path, sandbox: Sandbox | None, link: Sequence[Path] = ()
) -> Built:
    """Build a copy of a hand-in and the teacher's `link` files, in a new folder under `work`.

    The entrant runs there, so `work` must outlast its games. Raises UsageError only for what the
    teacher must mend.
    """
    course = _course_files(link)
    try:
        if handin.problem:
            raise HandInError(handin.problem)
        files = read_files(handin.path)
        own = _own_files(files, course)
        plan = plan_of(own)
    except HandInError as error:
        entrant = Entrant(Program([_EXECUTABLE]), "jsonl", digest=handin.digest or None)
        return _failed(Built(entrant, "unknown", f"{error}."), str(error))
    work.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{handin.agent_id}-", dir=work)).resolve()
    place = Program([], _ENVIRONMENT, folder, sandbox=sandbox)
    _write(folder, {**own, **course})
    if plan.kind in ("choose", "Strategy"):
        built = await _build_python(plan, place)
    else:
        built = await _build_c(plan, place, list(course))
    skipped = [f"Left out {printable(str(path))}: not a plain file." for path in files.left_out]
    log = "\n".join([*skipped, built.log]).strip()
    return Built(replace(built.entrant, digest=files.digest()), built.kind, log)


def _course_files(link: Sequence[Path]) -> dict[Path, bytes]:
    """The teacher's files by their place in a build. A folder keeps its name."""
    course = {}
    for path in link:
        if not path.exists():
            raise UsageError(f"Cannot link with {path}: there is no such file.")
        try:
            contents = read_files(path.resolve()).contents
        except HandInError as error:
            raise UsageError(f"Cannot link with {path}. {error}.") from None
        name = Path(path.name or path.resolve().name)
        for inner, data in contents.items():
            course[name / inner if path.is_dir() else name] = _as_utf8(inner, data)
    return course


def _own_files(files: Files, course: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """A student's files, without copies of the teacher's. A lone file is always kept."""
    names, tops = {path.name for path in course}, {path.parts[0] for path in course}
    own = {}
    for path, data in files.contents.items():
        if path.name not in names and path.parts[0] not in tops:
            own[path] = _as_utf8(path, data)
        elif len(files.contents) == 1:
            own[Path(f"handin{path.suffix}")] = _as_utf8(path, data)
    return own


def _as_utf8(path: Path, data: bytes) -> bytes:
    """Neither a C compiler nor Python reads UTF-16, which Windows editors can save."""
    is_source = path.suffix.lower() in (".c", ".h", ".py")
    if is_source and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace").encode()
    return data


def _write(folder: Path, contents: Mapping[Path, bytes]) -> None:
    for path, data in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


async def _build_c(plan: Plan, place: Program, course: Sequence[Path]) -> Built:
    assert place.cwd
    found = shutil.which("gcc") or shutil.which("cc") or shutil.which("clang")
    if not found:
        raise UsageError("Hand-ins in C need a compiler, and none is on PATH. Install gcc.")
    compiler = [found, *_C_FLAGS]
    shutil.copyfile(_C_HARNESS, place.cwd / _HARNESS_COPY)
    folders = dict.fromkeys(f"-I./{path.parent}" for path in (*course, *plan.sources))
    command = [*compiler, "-I.", *folders, "-o", _EXECUTABLE]
    if plan.kind == "makeMove":
        command += ["-DANNOUNCE_READY", *(f"-D{guard}" for guard in plan.guards), _HARNESS_COPY]
    linked = [*(f"./{path}" for path in course if path.suffix in _LINKABLE), "-lm"]

    async def compile_(sources: Sequence[Path]) -> tuple[int, str]:
        own = ["-x", "c", *(f"./{path}" for path in sources), "-x", "none"]
        return await _run(replace(place, command=[*command, *own, *linked]))

    status, log = await compile_(plan.sources)
    if status and plan.other_programs:
        # Students hand in test drivers and earlier parts, each with a main of its own.
        rest = [path for path in plan.sources if path not in plan.other_programs]
        if rest and (again := await compile_(rest))[0] == 0:
            names = printable(", ".join(map(str, plan.other_programs)))
            status, log = 0, f"Built without {names}, as another program.\n{again[1]}"
    program, harnessed = replace(place, command=[_EXECUTABLE]), plan.kind == "makeMove"
    entrant = Entrant(program, "jsonl" if harnessed else "lab", announces_ready=harnessed)
    built = Built(entrant, plan.kind, log)
    if status == 0:
        return built
    await _check_compiler(compiler, place)
    errors = filter(_C_ERROR.search, log.splitlines())
    return _failed(built, next(errors, _last_words(status, log)))


async def _check_compiler(compiler: Sequence[str], place: Program) -> None:
    """Raise UsageError if the compiler fails on our own code too, which is no student's fault."""
    command = [*compiler, "-c", "-o", "./.harness.o", _HARNESS_COPY]
    status, log = await _run(replace(place, command=command))
    if status:
        where = " in the sandbox" if place.sandbox else ""
        raise UsageError(f"The C compiler {compiler[0]} does not work{where}:\n{log}")


async def _build_python(plan: Plan, place: Program) -> Built:
    """Import the file once, so that an error in its syntax or its imports fails the build."""
    packages = [Path(each) for each in fliplog.__path__]
    libraries = [*(str(each.parent) for each in packages), str(PACKAGES), *site.getsitepackages()]
    place = replace(
        place,
        env={**_ENVIRONMENT, "PYTHONPATH": ":".join(dict.fromkeys(libraries)), "PYTHONUTF8": "1"},
        # Every sandbox shows our Python's own packages, but ours may be in a checkout.
        shared=[each for each in packages if not each.is_relative_to(PACKAGES)],
    )
    harness = [str(PYTHON), "-BPsu", "-m", f"{harnesses.__name__}.python"]
    file = f"./{plan.sources[0]}"
    status, log = await _run(replace(place, command=[*harness, "check", file]), writes=False)
    program = replace(place, command=[*harness, "play", file])
    built = Built(Entrant(program, "jsonl", announces_ready=True, told_clock=True), plan.kind, log)
    if status == 0:
        return built
    return _failed(built, _last_words(status, log))


async def _run(program: Program, writes: bool = True) -> tuple[int, str]:
    """A step's exit status, and its output made safe to print."""
    status, output = await run_to_end(program, BUILD_SECONDS, program.cwd if writes else None)
    lines = [printable(line.expandtabs(), 400) for line in output.strip().splitlines()]
    if len(lines) > MOST_LOG_LINES:
        half = MOST_LOG_LINES // 2
        lines[half:-half] = [f"[{len(lines) - 2 * half} lines left out]"]
    return status, "\n".join(lines)


def _last_words(status: int, log: str) -> str:
    return log.rpartition("\n")[2] or f"It ended with status {status}"


def _failed(built: Built, why: str) -> Built:
    fault = ProgramError("build_failed", f"could not be built: {why.rstrip('.')}", built.log)
    return replace(built, entrant=replace(built.entrant, fault=fault))
