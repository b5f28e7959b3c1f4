"""The programs that a tournament command hosts: those of an entrants file, and built hand-ins."""

import asyncio
import os
import shlex
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from fliplog.cli.tournament.sources import Sources
from fliplog.display.terminal import note, printable
from fliplog.domain.tournament.create import MOST_ENTRANTS
from fliplog.errors import UsageError
from fliplog.host.handins import Built, HandIn, build, find_handins
from fliplog.host.programs.dialogues import DEFAULT_DEPTH
from fliplog.host.programs.digest import command_digest
from fliplog.host.programs.sandbox import DEFAULT_MEMORY_MB, Sandbox, check_sandbox
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program
from fliplog.records.reading import RecordError
from fliplog.records.reading.entrants import EntrantRow, read_entrants
from fliplog.runtime.lifetime import together
from fliplog.runtime.process import run_loop, until_signalled

# The match's clock is the limit.
_NO_LIMIT_MS = 86_400_000


@dataclass(frozen=True)
class Entry:
    """A program as it came: its `file` or command, its build, and why it was `left_out`."""

    name: str
    file: str
    digest: str | None = None
    build: Literal["ok", "failed"] | None = None
    kind: str = ""
    log: str = ""
    left_out: str | None = None


@dataclass
class Field:
    """Those whom the files enter: all their `names`, and the `programs` and their `entries`."""

    names: list[str] = field(default_factory=list)
    programs: dict[str, Entrant] = field(default_factory=dict)
    entries: dict[str, Entry] = field(default_factory=dict)


@contextmanager
def hosted_programs(
    sources: Sources, size: int, only: Collection[str] | None = None
) -> Iterator[Field]:
    """Read and build the programs, which last until the block ends. Nothing is stored.

    `only` names the entrants that are wanted. Enter this outside any event loop.
    """
    wanted = None if only is None else {name.lower() for name in only}
    rows = [row for row in _read(sources.entrants) if wanted is None or row.name.lower() in wanted]
    handins = find_handins(sources.submissions) if sources.submissions else []
    handins = [each for each in handins if wanted is None or each.agent_id.lower() in wanted]
    _refuse_clashes(handins, rows)
    sandbox = _working_sandbox(sources)
    entered = Field([*(row.name for row in rows), *(each.agent_id for each in handins)])
    folder = sources.entrants.absolute().parent if sources.entrants else Path()
    for row in (row for row in rows if row.command):
        entered.programs[row.name] = _listed(
            row, folder, size, sandbox if sources.sandbox else None
        )
        entered.entries[row.name] = Entry(
            row.name, shlex.join(row.command), entered.programs[row.name].digest
        )
    with tempfile.TemporaryDirectory(prefix="fliplog-", ignore_cleanup_errors=True) as work:
        builds = run_loop(_build_all(handins, Path(work), sandbox, sources.link)) if handins else {}
        for handin in handins:
            name, built = handin.agent_id, builds[handin]
            entered.programs[name] = replace(built.entrant, max_think_ms=_NO_LIMIT_MS)
            outcome: Literal["ok", "failed"] = "ok" if built.ok else "failed"
            digest = built.entrant.digest
            entered.entries[name] = Entry(name, handin.name, digest, outcome, built.kind, built.log)
        yield entered


def _refuse_clashes(handins: Sequence[HandIn], rows: Sequence[EntrantRow]) -> None:
    if len(handins) > MOST_ENTRANTS:
        raise UsageError(
            f"There are {len(handins):,} hand-ins; a tournament has at most {MOST_ENTRANTS:,}."
        )
    listed = {row.name.lower() for row in rows}
    clashes = dict.fromkeys(
        [
            *(_clash(each) for each in handins if each.clash),
            *(
                f"{each.name} clashes with {each.agent_id} in the entrants file: rename one"
                for each in handins
                if each.agent_id.lower() in listed
            ),
        ]
    )
    for clash in clashes:
        note(printable(f"fliplog: {clash}."))
    if clashes:
        raise UsageError("Nothing was built or stored. Mend those names, and run this again.")


def _clash(handin: HandIn) -> str:
    problem = handin.problem or ""
    return problem if handin.name in problem else f"{handin.name}: {problem}"


def _working_sandbox(sources: Sources) -> Sandbox | None:
    if not sources.sandboxed:
        if sources.submissions:
            note("Warning: no sandbox. The hand-ins run as you, with your files and network.")
        return None
    try:
        check_sandbox()
    except UsageError as error:
        way_out = "add --no-sandbox" if sources.sandbox is None else "use --no-sandbox"
        raise UsageError(
            f"{error}\nNothing was run. For programs that you trust, {way_out}."
        ) from None
    hidden = [sources.submissions.resolve()] if sources.submissions else []
    return Sandbox(sources.memory_mb or DEFAULT_MEMORY_MB, hidden)


async def _build_all(
    handins: Sequence[HandIn], work: Path, sandbox: Sandbox | None, link: Sequence[Path]
) -> dict[HandIn, Built]:
    """Build one hand-in a core at a time, and tell of each as it is done."""
    cores = asyncio.Semaphore(os.cpu_count() or 1)
    done: dict[HandIn, Built] = {}

    async def build_one(handin: HandIn) -> None:
        async with cores:
            done[handin] = built = await build(handin, work, sandbox, link)
        outcome = built.entrant.fault or f"is built ({built.kind})"
        count = f"[{len(done)}/{len(handins)}]"
        note(printable(f"{count} {handin.agent_id} ({handin.name}) {outcome}."))

    await until_signalled(together(*map(build_one, handins)))
    if len(done) < len(handins):
        raise UsageError("Interrupted while building. Nothing was stored.")
    return done


def _read(file: Path | None) -> list[EntrantRow]:
    with naming_file(file):
        return read_entrants(file, partial(warn, file)) if file else []


def _listed(row: EntrantRow, folder: Path, size: int, sandbox: Sandbox | None) -> Entrant:
    """A row's program, to run in the file's folder. A missing one only gets a warning."""
    name, protocol, command, depth = row
    if protocol == "nboard" and size != 8:
        raise UsageError(f"{name} speaks NBoard, which is for size 8 only.")
    if cause := _why_not_runnable(command[0], folder):
        note(printable(f"Warning: {name} will forfeit: {cause}"))
    # The PG variables may hold the database's password.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    program = Program(command, None if sandbox else env, folder, sandbox=sandbox)
    speaks, digest = protocol or "jsonl", command_digest(command, folder)
    return Entrant(program, speaks, depth or DEFAULT_DEPTH, _NO_LIMIT_MS, digest=digest)


def _why_not_runnable(name: str, folder: Path) -> str | None:
    if shutil.which(folder / name if "/" in name else name):
        return None
    if shutil.which(folder / name):
        return f"{name} is not on the PATH. Did you mean ./{name}?"
    if os.path.isfile(folder / name):
        return f"{name} is not executable. Compile it, or name its interpreter first."
    return f"{name} is not found."


def warn(file: Path, place: str | None, warning: str) -> None:
    where = f"{file}, {place}" if place else file
    note(printable(f"Warning: {where}: {warning}"))


@contextmanager
def naming_file(file: Path | None) -> Iterator[None]:
    """Turn a reader's errors into the command's, each with the file's name."""
    try:
        yield
    except RecordError as error:
        joint = {"line": ", ", "the": ": "}.get(str(error).partition(" ")[0], " ")
        *earlier, last = (f"{file}{joint}{line}" for line in str(error).split("\n"))
        for problem in earlier:
            note(printable(f"fliplog: {problem}"))
        raise UsageError(last) from None
