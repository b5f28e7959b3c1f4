"""Building Java: any class that has the documented makeMove, in any package and any file."""

import os
import re
from pathlib import Path

from fliplog.host.handins.languages.workshop import HARNESSES, BuildError, Workshop, find_compiler
from fliplog.host.handins.sources import Plan, code_of
from fliplog.host.programs.sandbox import DEFAULT_MEMORY_MB
from fliplog.host.programs.seat import Entrant

HEAP_SHARE = 0.6
"""The heap's part of a program's memory. The virtual machine needs the rest."""

_CLASSES, _HARNESS = "./.classes", "./.harness/Harness.java"
# One thread collects garbage, nothing is written to /tmp, and warnings stay off the dialogue.
_MACHINE = (
    *("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xshare:auto", "-Xss16m", "-Dfile.encoding=UTF-8"),
    *("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"),
)
# Joining strings without invokedynamic saves each game some 30 ms.
_COMPILING = ("-encoding", "UTF-8", "-proc:none", "-XDstringConcat=inline", "-d", _CLASSES)
_BRACE_OR_PUBLIC_TYPE = re.compile(
    rb"[{}]|\bpublic\s++(?:[a-z-]++\s++){0,3}?(?:class|@?interface|enum|record)\s++"
    rb"([\w$\x80-\xff]{1,200})"
)


async def build(plan: Plan, shop: Workshop) -> tuple[Entrant, str]:
    """A hand-in's entrant and log. Its class is set up once, and may fail the build."""
    javac = Path(find_compiler("Java", ["javac"], "a JDK, such as default-jdk-headless")).resolve()
    shared = [] if javac.is_relative_to("/usr") else [javac.parents[1]]
    memory_mb = shop.sandbox.memory_mb if shop.sandbox else DEFAULT_MEMORY_MB
    machine = [*_MACHINE, f"-Xmx{int(memory_mb * HEAP_SHARE)}m"]
    jars = [f"./{path}" for path in shop.linked if path.suffix == ".jar"]
    class_path = ["-cp", os.pathsep.join([_CLASSES, *jars])]

    sources = _write_sources(plan, shop)
    shop.write({Path(_HARNESS): (HARNESSES / "Harness.java").read_bytes()})
    quick = [f"-J{option}" for option in (*machine, "-XX:TieredStopAtLevel=1")]
    compiler = [str(javac), *quick, *_COMPILING, *class_path, _HARNESS]
    compiled = await shop.run(shop.program([*compiler, *sources], shared=shared))
    if compiled.status:
        await shop.check_compiler(shop.program(compiler, shared=shared))
        errors = (line for line in compiled.log.splitlines() if "error:" in line)
        raise BuildError(next(errors, compiled.last_words), compiled.log)

    harness = [str(javac.with_name("java")), *machine, *class_path, "fliplog.Harness", _CLASSES]
    program = shop.program(harness, shared=shared)
    made = await shop.run(shop.program([*harness, "check"], shared=shared), writes=False)
    log = f"{compiled.log}\n{made.log}".strip()
    if made.status:
        raise BuildError(made.last_words, log)
    return Entrant(program, "jsonl", announces_ready=True), log


def _write_sources(plan: Plan, shop: Workshop) -> list[str]:
    """Write each source as javac needs it: in UTF-8, and named after its public class."""
    texts = {path: shop.own[path] for path in plan.sources}
    texts |= {path: text for path, text in shop.linked.items() if path.suffix == ".java"}
    sources: dict[Path, bytes] = {}
    for path, text in texts.items():
        text = text.decode(errors="replace").encode()
        named = path.with_name(f"{_public_type(text) or path.stem}.java")
        taken = named != path and (named in texts or named in sources)
        sources[path if taken else named] = text
    shop.write(sources)
    return [f"./{path}" for path in sources]


def _public_type(text: bytes) -> str | None:
    depth = 0
    for found in _BRACE_OR_PUBLIC_TYPE.finditer(code_of(text)):
        depth += {b"{": 1, b"}": -1}.get(found[0], 0)
        if found[1] and depth == 0:
            return found[1].decode(errors="replace")
    return None
