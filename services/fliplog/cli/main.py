"""The entry point. It imports only the command that was asked for, and reports its errors."""

import os
import sys
from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Annotated

import typer

from fliplog.cli.catalogue import COMMANDS, GROUPS, Group
from fliplog.cli.coercion import coerce_only_if_needed
from fliplog.errors import UnavailableError, UsageError
from fliplog.runtime import numpy_threads
from fliplog.runtime.collector import without_collecting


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


def build_app(arguments: Sequence[str] | None = None) -> typer.Typer:
    """Build the command line: all of it, or else only as much as these arguments can reach."""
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
    words = [argument for argument in arguments or () if not argument.startswith("-")]
    loaded = [*COMMANDS, *GROUPS] if arguments is None else words[:1]
    for name, (path, summary) in COMMANDS.items():
        app.command(name, short_help=summary)(_load(path) if name in loaded else _only_listed)
    for name, group in GROUPS.items():
        if name in loaded:
            commands = _build_group(group, arguments[1:] if arguments else ())
            app.add_typer(commands, name=name, help=group.summary, no_args_is_help=True)
        else:
            app.command(name, short_help=group.summary)(_only_listed)
    return app


def _build_group(group: Group, arguments: Sequence[str]) -> typer.Typer:
    """Build a group with the command that the first argument names, or else with all of them."""
    app = typer.Typer()
    asked = [name for name in arguments[:1] if name in group.commands]
    for name in asked or group.commands:
        app.command(name)(_load(group.commands[name]))
    return app


def _load(path: str) -> Callable[..., None]:
    function: Callable[..., None] = resolve_name(f"fliplog.cli.{path}")
    return function


def _only_listed() -> None:
    """Stands in the help, and among the suggestions, for a command that was not asked for."""


def main() -> None:
    numpy_threads.use_one_thread()
    try:
        if any("\ud800" <= char <= "\udfff" for char in "".join(sys.argv)):
            raise UsageError("An argument is not valid UTF-8.")
        coerce_only_if_needed()
        with without_collecting():
            app = build_app(sys.argv[1:])
        app(prog_name="fliplog")
    except (UsageError, UnavailableError) as error:
        from fliplog.display.terminal import printable  # Here, so that `--help` does without it.

        print(f"fliplog: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        # The reader has seen enough; without this Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
