"""Building Java: any class that has the documented makeMove, in any package and any file."""

import os
import re
from pathlib import Path

from fliplog.host.handins.languages.workspace import HARNESSES, BuildError, Workspace, find_compiler
from fliplog.host.handins.sources import BuildPlan, code_of
from fliplog.host.programs.sandbox.bubblewrap import DEFAULT_MEMORY_MB
from fliplog.host.programs.seat import Entrant

HEAP_SHARE = 0.6
"""The heap's part of a program's memory. The virtual machine needs the rest."""

_CLASSES, _HARNESS = "./.classes", "./.harness/Harness.java"
# One thread collects garbage, nothing is written to /tmp, and warnings stay off the dialogue.
_JVM_OPTIONS = (
    *("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xshare:auto", "-Xss16m", "-Dfile.encoding=UTF-8"),
    *("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"),
)
# Joining strings without invokedynamic saves each game some 30 ms.
_JAVAC_OPTIONS = ("-encoding", "UTF-8", "-proc:none", "-XDstringConcat=inline", "-d", _CLASSES)
_BRACE_OR_PUBLIC_TYPE = re.compile(
    rb"[{}]|\bpublic\s++(?:[a-z-]++\s++){0,3}?(?:class|@?interface|enum|record)\s++"
    rb"([\w$\x80-\xff]{1,200})"
)


async def build(plan: BuildPlan, workspace: Workspace) -> tuple[Entrant, str]:
    """A hand-in's entrant and log. Its class is set up once, and may fail the build."""
    javac = Path(find_compiler("Java", ["javac"], "a JDK, such as default-jdk-headless")).resolve()
    shared = [] if javac.is_relative_to("/usr") else [javac.parents[1]]
    memory_mb = workspace.sandbox.memory_mb if workspace.sandbox else DEFAULT_MEMORY_MB
    jvm_options = [*_JVM_OPTIONS, f"-Xmx{int(memory_mb * HEAP_SHARE)}m"]
    jars = [f"./{path}" for path in workspace.linked if path.suffix == ".jar"]
    class_path = ["-cp", os.pathsep.join([_CLASSES, *jars])]

    sources = _write_sources(plan, workspace)
    workspace.write({Path(_HARNESS): (HARNESSES / "Harness.java").read_bytes()})
    javac_jvm_options = [f"-J{option}" for option in (*jvm_options, "-XX:TieredStopAtLevel=1")]
    compiler = [str(javac), *javac_jvm_options, *_JAVAC_OPTIONS, *class_path, _HARNESS]
    compiled = await workspace.run(workspace.program([*compiler, *sources], shared=shared))
    if compiled.status:
        await workspace.check_compiler(workspace.program(compiler, shared=shared))
        errors = (line for line in compiled.log.splitlines() if "error:" in line)
        raise BuildError(next(errors, compiled.last_line), compiled.log)

    harness = [str(javac.with_name("java")), *jvm_options, *class_path, "fliplog.Harness", _CLASSES]
    program = workspace.program(harness, shared=shared)
    checked = await workspace.run(
        workspace.program([*harness, "check"], shared=shared), writes=False
    )
    log = f"{compiled.log}\n{checked.log}".strip()
    if checked.status:
        raise BuildError(checked.last_line, log)
    return Entrant(program, "jsonl", announces_ready=True), log


def _write_sources(plan: BuildPlan, workspace: Workspace) -> list[str]:
    """Write each source as javac needs it: in UTF-8, and named after its public class."""
    texts = {path: workspace.own[path] for path in plan.sources}
    texts |= {path: text for path, text in workspace.linked.items() if path.suffix == ".java"}
    sources: dict[Path, bytes] = {}
    for path, text in texts.items():
        text = text.decode(errors="replace").encode()
        named = path.with_name(f"{_public_type(text) or path.stem}.java")
        taken = named != path and (named in texts or named in sources)
        sources[path if taken else named] = text
    workspace.write(sources)
    return [f"./{path}" for path in sources]


def _public_type(text: bytes) -> str | None:
    depth = 0
    for found in _BRACE_OR_PUBLIC_TYPE.finditer(code_of(text)):
        depth += {b"{": 1, b"}": -1}.get(found[0], 0)
        if found[1] and depth == 0:
            return found[1].decode(errors="replace")
    return None
