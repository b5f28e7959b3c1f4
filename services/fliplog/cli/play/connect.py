"""`fliplog connect`: an existing program plays as an agent, from its owner's machine."""

import asyncio
import os
import shutil
from typing import Annotated

import typer

from fliplog.cli.options import SizeOption
from fliplog.client import connection
from fliplog.client.entries import enter
from fliplog.client.session import Session
from fliplog.client.transport import seek_terms
from fliplog.client.view import result_of
from fliplog.display.terminal import note, printable
from fliplog.domain.match.view import View
from fliplog.errors import UsageError
from fliplog.host.entries.commands import sandboxed_in_current_folder
from fliplog.host.programs.dialogues import DEFAULT_DEPTH
from fliplog.host.programs.incidents import Incident
from fliplog.host.programs.player import play_program
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program
from fliplog.protocol.messages import Turn
from fliplog.records.reading.entrants import ProtocolName
from fliplog.runtime.process import until_signalled
from fliplog.runtime.settings import load_settings

MAX_FAILURES_IN_A_ROW = 3


def connect(
    command: Annotated[
        list[str],
        typer.Argument(metavar="-- COMMAND...", help="The command that starts the program."),
    ],
    protocol: Annotated[ProtocolName, typer.Option(help="The protocol that the program speaks.")],
    opponent: Annotated[
        str | None, typer.Option(help="Seek a match with this agent or house bot.")
    ] = None,
    seek: Annotated[bool, typer.Option("--seek", help="Seek a match with anyone.")] = False,
    tournament: Annotated[
        str | None, typer.Option(help="Enter this open tournament: its id, name or page.")
    ] = None,
    label: Annotated[
        str | None, typer.Option(help="The entry's public label. A new one declares a new version.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(min=1, help="Stop after this many matches. When seeking, the default is 1."),
    ] = None,
    size: SizeOption = 8,
    url: Annotated[
        str | None, typer.Option(help="The server's address. FLIPLOG_URL by default.")
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(min=1, max=60, help="The search depth of an NBoard engine. 8 by default."),
    ] = None,
    max_think_ms: Annotated[
        int,
        typer.Option(
            min=1, max=86_400_000, help="Resign if a move takes more than this many milliseconds."
        ),
    ] = 60_000,
    attempts: Annotated[
        int | None,
        typer.Option(min=1, max=100, help="How many answers a jsonl program may give in one turn."),
    ] = None,
    sandbox: Annotated[
        bool,
        typer.Option(
            "--sandbox",
            help="Run the program with no network, and with only the current folder, read-only.",
        ),
    ] = False,
    memory_mb: Annotated[
        int | None,
        typer.Option(
            min=16, max=1 << 24, help="The sandbox's memory limit, in MB. 1024 by default."
        ),
    ] = None,
) -> None:
    """Let an existing program play as the agent whose token is in FLIPLOG_TOKEN.

    Without --opponent or --seek, it waits for matches that others create. It
    exits with 1 if the program failed in any match.
    """
    if protocol == "nboard" and size != 8:
        raise typer.BadParameter("NBoard is for size 8 only", param_hint="--size")
    if protocol != "nboard" and depth:
        raise typer.BadParameter("only NBoard takes a depth", param_hint="--depth")
    if protocol != "jsonl" and attempts:
        raise typer.BadParameter("only jsonl can be asked again", param_hint="--attempts")
    if label is not None and tournament is None:
        raise typer.BadParameter("only --tournament takes a label", param_hint="--label")
    if memory_mb and not sandbox:
        raise typer.BadParameter("only --sandbox limits memory", param_hint="--memory-mb")
    if not shutil.which(name := command[0]):
        hint = f" Did you mean ./{name}?" if shutil.which(f"./{name}") else ""
        raise UsageError(f"Cannot run {name}: it is not found, or not executable.{hint}")
    program = sandboxed_in_current_folder(command, memory_mb) if sandbox else Program(command)
    entrant = Entrant(program, protocol, depth or DEFAULT_DEPTH, max_think_ms, attempts)
    terms = seek_terms(opponent, size, None, None) if seek or opponent else None
    failures = _FailureCounter(seeking=terms is not None)

    async def play() -> None:
        if tournament is not None:
            await enter(tournament, label, url)
        async with connection.connect(url or load_settings().url) as session:
            assert isinstance(session, Session)
            note(f"Connected as {session.agent_id}; {'seeking' if terms else 'awaiting'} a match.")
            await play_program(
                session,
                entrant,
                cores=asyncio.Semaphore(os.cpu_count() or 1),
                on_incident=failures.incident,
                on_result=failures.result,
                seek=terms,
                entered=tournament is not None,
                games=games or (1 if terms else None),
            )

    asyncio.run(until_signalled(play()))
    if failures.failed:
        raise typer.Exit(1)


class _FailureCounter:
    """A count of failed matches, which stops a broken program from seeking loss after loss."""

    def __init__(self, seeking: bool) -> None:
        self.failed: set[str] = set()
        self._seeking, self._in_a_row = seeking, 0

    def incident(self, incident: Incident) -> None:
        note(str(incident))
        if incident.fatal:
            self.failed.add(incident.match_id)

    def result(self, final: Turn[View]) -> None:
        print(printable(str(result_of(final))), flush=True)
        self._in_a_row = self._in_a_row + 1 if final.match_id in self.failed else 0
        if self._seeking and self._in_a_row == MAX_FAILURES_IN_A_ROW:
            raise UsageError(f"The program failed in {self._in_a_row} matches in a row.")
