"""The options that say where a tournament's programs come from, and how they are built and run."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from fliplog.features.tournaments.setups import Setup

Entrants = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="A CSV file of entrants, with the columns name, protocol and command."
    ),
]
Submissions = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER|ZIP", help="A folder or zip of a class's hand-ins, or a single hand-in."
    ),
]
SandboxFlag = Annotated[
    bool | None,
    typer.Option(
        "--sandbox/--no-sandbox",
        help=(
            "Whether programs run in a sandbox. By default they do for --submissions and "
            "--entrants, and do not for a path."
        ),
    ),
]
MemoryMb = Annotated[
    int | None,
    typer.Option(
        min=32,
        max=1 << 20,
        metavar="N",
        help="The memory limit of a sandboxed program, in MB. 1024 by default.",
    ),
]
Link = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        help=(
            "A file or folder of yours that every program is built or run with. May be repeated."
        ),
    ),
]
Cflags = Annotated[
    str | None,
    typer.Option(
        metavar="TEXT", help="The compiler flags for C and C++, in place of the default ones."
    ),
]
Reports = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", help="A folder in which to write a report, NAME.txt, for each program."
    ),
]


def setup_of(
    entrants: Path | None,
    submissions: Path | None,
    sandbox: bool | None,
    memory_mb: int | None,
    link: Sequence[Path] | None,
    cflags: str | None,
    reports: Path | None = None,
) -> Setup:
    """The values of those options, with paths that mean the same from any folder."""
    try:
        flags = None if cflags is None else tuple(shlex.split(cflags))
    except ValueError as error:
        raise typer.BadParameter(str(error).lower(), param_hint="--cflags") from None
    for path in link or ():
        if not os.path.exists(path):
            raise typer.BadParameter(f"there is no file {path}", param_hint="--link")
    return Setup(
        entrants=os.path.abspath(entrants) if entrants else None,
        submissions=os.path.abspath(submissions) if submissions else None,
        sandbox=sandbox,
        memory_mb=memory_mb,
        link=tuple(map(os.path.abspath, link or ())),
        cflags=flags,
        hidden=(os.path.abspath(reports),) if reports else (),
    )


def refuse_unused_options(setup: Setup, has_paths: bool) -> None:
    """Refuse an option that would have no effect on a new tournament."""
    others = bool(setup.entrants or setup.submissions)
    if setup.cflags is not None and not (setup.submissions or has_paths):
        raise typer.BadParameter("--cflags goes with --submissions or a path")
    for option, value in (
        ("--link", setup.link),
        ("--sandbox", setup.sandbox),
        ("--reports", setup.hidden),
    ):
        if value and not (others or has_paths):
            raise typer.BadParameter(f"{option} goes with --submissions, --entrants or a path")
    if setup.memory_mb and not (others if setup.sandbox is None else setup.sandbox):
        raise typer.BadParameter("--memory-mb is a limit of the sandbox, which is off")
