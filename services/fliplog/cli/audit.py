"""`audit`: proving the history."""

import typer

app = typer.Typer(help="Prove the history.", no_args_is_help=True)
