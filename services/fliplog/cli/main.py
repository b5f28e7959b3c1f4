"""The commands, and what becomes of their errors."""

import os
import sys

import typer

from fliplog.cli import (
    agents,
    analyze,
    audit,
    connect,
    demo,
    export,
    gtp,
    importing,
    llm,
    matches,
    play,
    rebuild,
    recovery,
    replay,
    servers,
    solve,
    status,
    tournaments,
)
from fliplog.cli.terminal import printable
from fliplog.runtime.errors import UnavailableError, UsageError

app = typer.Typer(
    help="A Reversi arena whose every result can be replayed and proven. Start with: fliplog demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command()(servers.serve)
app.command()(servers.run)
app.command()(status.status)
servers.db.command()(recovery.restored)
servers.db.command()(recovery.replace_secret)
app.add_typer(servers.db, name="db")
app.add_typer(agents.app, name="agent")
app.add_typer(matches.app, name="match")
app.add_typer(tournaments.app, name="tournament")
app.command()(tournaments.leaderboard)
app.add_typer(audit.app, name="audit")
app.command()(replay.replay)
app.command()(rebuild.rebuild)
app.command("import")(importing.import_games)
app.command()(export.export)
app.command()(solve.solve)
app.command()(analyze.analyze)
app.command()(gtp.gtp)
app.command()(connect.connect)
app.command()(play.play)
app.command()(llm.mcp)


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
