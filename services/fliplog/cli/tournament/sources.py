"""The options that say where a tournament's programs come from, and how they are confined."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

Entrants = Annotated[
    Path | None, typer.Option(metavar="FILE", help="CSV with name, protocol and command.")
]
Submissions = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Hand-ins, a file or subfolder each; or just one file."),
]
SandboxFlag = Annotated[
    bool | None,
    typer.Option(
        "--sandbox/--no-sandbox", help="On for --submissions and off for --entrants, by default."
    ),
]
MemoryMb = Annotated[
    int | None,
    typer.Option(min=32, max=1 << 20, metavar="N", help="For a program in the sandbox: 1024."),
]
Link = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="A file of yours for every build. May be repeated."),
]
Reports = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Write NAME.txt here for each program.")
]


@dataclass(frozen=True)
class Sources:
    """The values of those options. Making one refuses an option that would have no effect."""

    entrants: Path | None = None
    submissions: Path | None = None
    sandbox: bool | None = None
    memory_mb: int | None = None
    link: Sequence[Path] = ()

    def __post_init__(self) -> None:
        if self.link and not self.submissions:
            raise typer.BadParameter("--link goes with --submissions")
        if self.sandbox and not (self.entrants or self.submissions):
            raise typer.BadParameter("--sandbox goes with --entrants or --submissions")
        if self.memory_mb and not self.sandboxed:
            raise typer.BadParameter("--memory-mb is a limit of the sandbox, which is off")

    @property
    def sandboxed(self) -> bool:
        """Whether any program is. Those of an entrants file are only if `sandbox` says so."""
        return bool(self.submissions) if self.sandbox is None else self.sandbox

    def arguments(self) -> str:
        """The options as a shell would take them."""
        valued = [
            ("--entrants", self.entrants),
            ("--submissions", self.submissions),
            ("--memory-mb", self.memory_mb),
            *(("--link", path) for path in self.link),
        ]
        words = [word for option, value in valued if value for word in (option, str(value))]
        if self.sandbox is not None:
            words.append("--sandbox" if self.sandbox else "--no-sandbox")
        return shlex.join(words)
