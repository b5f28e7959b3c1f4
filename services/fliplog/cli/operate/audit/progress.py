"""The progress bars of an audit."""

from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress

from fliplog.audit.verify import OnProgress
from fliplog.display import terminal


@contextmanager
def progress_bars() -> Iterator[OnProgress]:
    """Show a bar for each stage of an audit, on a terminal only."""
    out = terminal.console(stderr=True)
    stages: dict[str, rich.progress.TaskID] = {}
    with rich.progress.Progress(console=out, transient=True, disable=not out.is_terminal) as bars:

        def advance(stage: str, more: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=total)
            bars.advance(stages[stage], more)

        yield advance
