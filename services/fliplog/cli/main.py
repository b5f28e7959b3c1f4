"""The entry point. It imports only the command that was asked for, and reports its errors."""

import gc
import os
import sys
from collections.abc import Collection
from pkgutil import resolve_name
from typing import Annotated

import typer

from fliplog.display.terminal import printable
from fliplog.errors import UnavailableError, UsageError
from fliplog.runtime import numpy_threads

COMMANDS = {
    "demo": ("play.demo:demo", "Play a match between two house bots, then replay it."),
    "serve": ("operate.serve:serve", "Run every service in one process."),
    "run": ("operate.serve:run", "Run one service of a cluster."),
    "status": ("operate.status:status", "Show how the services are doing."),
    "leaderboard": ("organise.leaderboard:leaderboard", "Rate every agent by all its games."),
    "replay": ("play.replay:replay_match", "Replay a match from its log."),
    "rebuild": ("operate.rebuild:rebuild", "Rebuild every projection from the log."),
    "import": ("organise.import_games:import_games", "Import games that were played elsewhere."),
    "export": (
        "organise.export:export",
        "Write matches as events, records, CSV or a picture.",
    ),
    "solve": ("play.solve:solve", "Give the best move and the exact score of each position."),
    "analyze": ("play.analyze:analyze", "Review a finished match, move by move."),
    "gtp": ("play.gtp:gtp", "Let any program use a house bot, by the Go Text Protocol."),
    "connect": ("play.connect:connect", "Let an existing program play as an agent."),
    "submit": ("play.submit:submit", "Upload a bot to an open tournament, and print its report."),
    "play": ("play.terminal:play", "Play a match yourself, in the terminal."),
    "mcp": ("play.mcp:mcp", "Let an LLM play as an agent, through an MCP server."),
    "db": ("operate.db:app", "Upgrade the database, and recover after a restore or a lost secret."),
    "agent": ("organise.agent:app", "Register agents, and manage their tokens and keys."),
    "match": ("organise.match:app", "Create, find and end matches."),
    "notes": ("operate.notes:app", "Erase agents' old notes."),
    "tournament": ("organise.tournament.command:app", "Run tournaments, and compare two agents."),
    "audit": ("operate.audit.group:app", "Verify the log, prove results, and list who sent what."),
}
"""For each command, its function or group in this package, and its line in `fliplog --help`."""


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version  # Here, so that no other command loads it.

        print(f"fliplog {version('fliplog')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """The options that come before any command."""


def build_app(loaded: Collection[str] = COMMANDS) -> typer.Typer:
    """Build the command line. A command that is not `loaded` is only listed, not imported."""
    app = typer.Typer(
        help="A Reversi arena whose every result can be replayed and proven. "
        "Start with: fliplog demo",
        epilog="Results go to standard output, and progress, logs and errors to standard error. "
        "The exit code is 0 for success, 1 for a failure and 2 for wrong usage.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name, (path, summary) in COMMANDS.items():
        command = resolve_name(f"fliplog.cli.{path}") if name in loaded else lambda: None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary, no_args_is_help=True)
        else:
            app.command(name, short_help=summary)(command)
    return app


def main() -> None:
    numpy_threads.use_one_thread()
    gc.set_threshold(50_000)  # Importing makes many objects, and hardly any garbage.
    try:
        if any("\ud800" <= char <= "\udfff" for char in "".join(sys.argv)):
            raise UsageError("An argument is not valid UTF-8.")
        words = [argument for argument in sys.argv[1:] if not argument.startswith("-")]
        build_app(words[:1])(prog_name="fliplog")
    except (UsageError, UnavailableError) as error:
        print(f"fliplog: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        # The reader has seen enough; without this Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
