"""The commands, and what becomes of their errors."""

import os
import sys

import typer

from fliplog.cli import (
    agent,
    analyze,
    connect,
    db,
    demo,
    export,
    import_games,
    mcp,
    rebuild,
    serve,
    solve,
    status,
)
from fliplog.cli.audit import command as audit
from fliplog.cli.gtp import command as gtp
from fliplog.cli.match import command as matches
from fliplog.cli.play import command as play
from fliplog.cli.replay import command as replay
from fliplog.cli.tournament import command as tournaments
from fliplog.display.terminal import printable
from fliplog.errors import UnavailableError, UsageError

app = typer.Typer(
    help="A Reversi arena whose every result can be replayed and proven. Start with: fliplog demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command()(serve.serve)
app.command()(serve.run)
app.command()(status.status)
app.add_typer(db.app, name="db")
app.add_typer(agent.app, name="agent")
app.add_typer(matches.app, name="match")
app.add_typer(tournaments.app, name="tournament")
app.command()(tournaments.leaderboard)
app.add_typer(audit.app, name="audit")
app.command()(replay.replay)
app.command()(rebuild.rebuild)
app.command("import")(import_games.import_games)
app.command()(export.export)
app.command()(solve.solve)
app.command()(analyze.analyze)
app.command()(gtp.gtp)
app.command()(connect.connect)
app.command()(play.play)
app.command()(mcp.mcp)


def _is_text(argument: str) -> bool:
    return not any("\ud800" <= char <= "\udfff" for char in argument)


def main() -> None:
    try:
        if not all(map(_is_text, sys.argv)):
            raise UsageError("An argument is not valid UTF-8.")
        app(prog_name="fliplog")
    except (UsageError, UnavailableError) as error:
        print(f"fliplog: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)
    except BrokenPipeError:
        # The reader has seen enough; without this Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
