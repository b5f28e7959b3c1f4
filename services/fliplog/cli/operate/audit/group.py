"""The commands of `fliplog audit`, in the order of its help."""

import typer

from fliplog.cli.operate.audit import checkpoint, commands, prove, verify, watch

app = typer.Typer()
app.command()(verify.verify)
app.command()(prove.prove)
app.command("checkpoint")(checkpoint.take_checkpoint)
app.command()(watch.watch)
app.command()(commands.commands)
