"""The folder in which one hand-in is built, and the steps that run there."""

import errno
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fliplog.domain.wording import plural
from fliplog.errors import UsageError
from fliplog.host import harnesses
from fliplog.host.handins.handin import HandInError
from fliplog.host.programs.errors import excerpt
from fliplog.host.programs.process import run_to_end
from fliplog.host.programs.sandbox.bubblewrap import Sandbox
from fliplog.host.programs.supervisors import Program

MAX_LOG_LINES = 60
HARNESSES = Path(harnesses.__file__).parent

_ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
_BAD_NAME = (errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EILSEQ)


class BuildError(HandInError):
    """A build that failed: why, in a sentence, and the `log` of the step that failed."""

    def __init__(self, why: str, log: str) -> None:
        super().__init__(why)
        self.log = log


@dataclass(frozen=True)
class StepResult:
    """The exit status and output of one step of a build. The `log` is safe to print."""

    status: int
    log: str

    @property
    def last_line(self) -> str:
        return self.log.rpartition("\n")[2] or f"It ended with status {self.status}"


@dataclass(frozen=True)
class Workspace:
    """A build's `folder`, with the student's `own` files and the teacher's `linked` ones.

    What a build adds there has a hidden name, which no file of a hand-in has.
    """

    folder: Path
    own: Mapping[Path, bytes]
    linked: Mapping[Path, bytes]
    sandbox: Sandbox | None
    max_seconds: float

    def write(self, contents: Mapping[Path, bytes]) -> None:
        """Put files in the folder. Raises HandInError for a name that no file can have."""
        for path, data in contents.items():
            try:
                (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / path).write_bytes(data)
            except OSError as error:
                if error.errno not in _BAD_NAME:
                    raise
                why = f"{excerpt(str(path))} cannot be unpacked: {error.strerror}"
                raise HandInError(why) from None

    def program(
        self,
        command: Sequence[str],
        env: Mapping[str, str] | None = None,
        shared: Sequence[Path] = (),
    ) -> Program:
        """A command that runs in the folder."""
        return Program(command, {**_ENVIRONMENT, **(env or {})}, self.folder, self.sandbox, shared)

    async def run(self, program: Program, writes: bool = True) -> StepResult:
        """Run a step. Unless it `writes`, a sandbox shows it the folder read-only, as in play."""
        status, output = await run_to_end(
            program, self.max_seconds, self.folder if writes else None
        )
        lines = [excerpt(line.expandtabs(), 400) for line in output.strip().splitlines()]
        if len(lines) > MAX_LOG_LINES:
            half = MAX_LOG_LINES // 2
            lines[half:-half] = [f"[{plural(len(lines) - 2 * half, 'line')} left out]"]
        return StepResult(status, "\n".join(lines))

    async def check_compiler(self, program: Program) -> None:
        """Compile code of our own. Raises UsageError if that fails, which is no student's fault."""
        if (step := await self.run(program)).status:
            where = " in the sandbox" if self.sandbox else ""
            raise UsageError(f"The compiler {program.command[0]} does not work{where}:\n{step.log}")


def find_compiler(language: str, names: Sequence[str], package: str) -> str:
    """The first of these commands on PATH. Raises UsageError if there is none."""
    for name in names:
        if found := shutil.which(name):
            return found
    raise UsageError(
        f"Hand-ins in {language} need a compiler, and none is on PATH. Install {package}."
    )
