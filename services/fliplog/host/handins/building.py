"""Building one hand-in in a private folder."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from fliplog.errors import UsageError
from fliplog.host.handins.files import members_of, read_files, upload_at
from fliplog.host.handins.handin import HandIn, HandInError
from fliplog.host.handins.languages import c, java, python
from fliplog.host.handins.languages.workspace import BuildError, Workspace
from fliplog.host.handins.sources import BuildPlan, Kind, as_utf8, plan_of
from fliplog.host.programs.errors import ProgramError, excerpt
from fliplog.host.programs.sandbox.bubblewrap import Sandbox
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program

MAX_STEP_SECONDS = 30
MAX_BUILT_BYTES = 32 << 20

_TOO_LARGE = f"Its build made over {MAX_BUILT_BYTES >> 20} MiB of files"


@dataclass(frozen=True)
class BuildOptions:
    """What all the builds of a class share.

    `linked` is the teacher's files, from `read_linked`. `cflags` replaces the default flags for C
    and C++. `max_seconds` bounds each step, such as a run of the compiler.
    """

    sandbox: Sandbox | None
    linked: Mapping[Path, bytes] = field(default_factory=dict)
    cflags: Sequence[str] | None = None
    max_seconds: float = MAX_STEP_SECONDS


@dataclass(frozen=True)
class Built:
    """The outcome of a build. `log` is safe to print. Unless it is `ok`, the program forfeits."""

    entrant: Entrant
    kind: Kind
    log: str

    @property
    def ok(self) -> bool:
        return self.entrant.fault is None


def read_linked(paths: Sequence[Path]) -> dict[Path, bytes]:
    """The teacher's files by their place in a build. A folder keeps its name."""
    linked: dict[Path, bytes] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"Cannot link with {path}: there is no such file.")
        place = Path(path.resolve().name if path.name in ("", "..") else path.name)
        try:
            files = read_files(members_of(upload_at(path.resolve()), place))
        except HandInError as error:
            raise UsageError(f"Cannot link with {path}. {error}.") from None
        linked |= {inner: as_utf8(inner, data) for inner, data in files.contents.items()}
    return linked


async def build(handin: HandIn, work: Path, options: BuildOptions) -> Built:
    """Build a hand-in with the teacher's files, in a new folder under `work`.

    The entrant runs there, so `work` must outlast its games. Raises UsageError only for what the
    teacher must mend.
    """
    kind: Kind = "unknown"
    remarks = [
        f"Left out {excerpt(str(path))}: not a plain file, or replaced by a later upload."
        for path in handin.left_out
    ]
    try:
        if handin.problem:
            raise HandInError(handin.problem)
        own = _own_files(handin.contents, options.linked)
        plan = plan_of(own)
        kind = plan.kind
        workspace = Workspace(
            _new_folder(work), own, options.linked, options.sandbox, options.max_seconds
        )
        workspace.write({**own, **options.linked})
        before = _bytes_in(workspace.folder)
        entrant, said = await _build_planned(plan, workspace, options)
        if _bytes_in(workspace.folder) - before > MAX_BUILT_BYTES:
            raise HandInError(_TOO_LARGE)
    except HandInError as error:
        why, said = str(error).rstrip("."), error.log if isinstance(error, BuildError) else ""
        if "File size limit exceeded" in said:  # Which gcc calls an error of its own.
            why = _TOO_LARGE
        log = "\n".join([*remarks, *([] if why in said else [f"{why}."]), said]).strip()
        fault = ProgramError("build_failed", f"could not be built: {why}", log)
        entrant = Entrant(Program(["false"]), "jsonl", fault=fault, digest=handin.digest)
        return Built(entrant, kind, log)
    return Built(replace(entrant, digest=handin.digest), kind, "\n".join([*remarks, said]).strip())


async def _build_planned(
    plan: BuildPlan, workspace: Workspace, options: BuildOptions
) -> tuple[Entrant, str]:
    match plan.language:
        case "C" | "C++":
            return await c.build(plan, workspace, options.cflags)
        case "Java":
            return await java.build(plan, workspace)
        case "Python":
            return await python.build(plan, workspace)


def _bytes_in(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*"))


def _new_folder(work: Path) -> Path:
    """A folder whose path names no student, since it may appear in a public fault.

    Only its parent is private: under root, a sandbox must copy a private folder for every game.
    """
    work.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="build-", dir=work), "handin").resolve()
    folder.mkdir()
    return folder


def _own_files(contents: Mapping[Path, bytes], linked: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """A student's files, without copies of the teacher's. A lone file is always kept."""
    names, tops = {path.name for path in linked}, {path.parts[0] for path in linked}
    own = {}
    for path, data in contents.items():
        if path.name not in names and path.parts[0] not in tops:
            own[path] = as_utf8(path, data)
        elif len(contents) == 1:
            own[Path(f"handin{path.suffix}")] = as_utf8(path, data)
    return own
