"""The commands of `fliplog audit`, in the order of its help."""

import typer

from fliplog.cli.operate.audit import checkpoint, commands, mirror, prove, verify, watch

app = typer.Typer()
app.command()(verify.verify)
app.command()(prove.prove)
app.command("checkpoint")(checkpoint.take_checkpoint)
app.command()(watch.watch)
app.command()(mirror.mirror)
app.command()(commands.commands)
