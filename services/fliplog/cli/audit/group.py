"""The commands of `fliplog audit`, in the order of its help."""

import typer

from fliplog.cli.audit import checkpoint, commands, verify

app = typer.Typer()
app.command()(verify.verify)
app.command("checkpoint")(checkpoint.take_checkpoint)
app.command()(commands.commands)
