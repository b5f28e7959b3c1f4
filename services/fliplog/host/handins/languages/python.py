"""Building Python: compiling it to bytecode, and importing it once to see that it can play."""

import asyncio
import compileall
import site
from functools import cache
from pathlib import Path

import fliplog
from fliplog.host import harnesses
from fliplog.host.handins.languages.workspace import BuildError, Workspace
from fliplog.host.handins.sources import BuildPlan
from fliplog.host.programs.sandbox.mounts import PACKAGES, PYTHON
from fliplog.host.programs.seat import Entrant

MAX_UNCOMPILED_BYTES = 4096
"""Source that is compiled in each game faster than a step of the build could start."""

_IMPORTED_BY_HARNESS = ("host/harnesses", "client", "domain", "protocol", "rules")


async def build(plan: BuildPlan, workspace: Workspace) -> tuple[Entrant, str]:
    """A hand-in's entrant and log. An error in its syntax or its imports raises BuildError."""
    await asyncio.to_thread(_compile_harness)
    files = {**workspace.own, **workspace.linked}
    if sum(len(files[path]) for path in files if path.suffix == ".py") > MAX_UNCOMPILED_BYTES:
        # What fails here matters only if it is imported, and then the next step says so.
        await workspace.run(
            workspace.program([str(PYTHON), "-BIS", "-m", "compileall", "-qq", "."])
        )

    packages = [Path(each) for each in fliplog.__path__]
    libraries = [*(str(each.parent) for each in packages), str(PACKAGES), *site.getsitepackages()]
    env = {"PYTHONPATH": ":".join(dict.fromkeys(libraries)), "PYTHONUTF8": "1"}
    # Every sandbox shows our Python's own packages, but ours may be in a checkout.
    shared = [each for each in packages if not each.is_relative_to(PACKAGES)]
    harness = [str(PYTHON), "-BPsu", "-m", f"{harnesses.__name__}.python", plan.kind]
    harness.append(f"./{plan.sources[0]}")
    step = await workspace.run(workspace.program([*harness, "check"], env, shared), writes=False)
    if step.status:
        raise BuildError(step.last_line, step.log)
    program = workspace.program([*harness, "play"], env, shared)
    return Entrant(program, "jsonl", announces_ready=True, told_clock=True), step.log


@cache
def _compile_harness() -> None:
    """Leave bytecode beside our own modules, if we may: a hand-in's process never writes any."""
    for package in fliplog.__path__:
        for name in _IMPORTED_BY_HARNESS:
            compileall.compile_dir(Path(package, name), quiet=2)
