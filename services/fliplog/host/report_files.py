"""The folder of `--reports`. A report replaces an earlier report, and nothing else."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from fliplog.display.terminal import printable
from fliplog.errors import UsageError
from fliplog.host.reports import TITLE
from fliplog.runtime.private_files import open_private


def check_apart(folder: Path, submissions: str | Path | None) -> None:
    """Refuse a folder among the hand-ins, where the next run would take reports for programs."""
    if submissions and folder.resolve().is_relative_to(Path(submissions).resolve()):
        raise UsageError(
            printable(f"Give --reports a folder outside {submissions}, which holds the hand-ins.")
        )


def prepare(folder: Path, names: Iterable[str], submissions: str | Path | None) -> None:
    """Make the folder, and refuse now whatever would stop a report from being written later."""
    with _naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        for path in (_path(folder, name) for name in names):
            is_handin = submissions and path.resolve() == Path(submissions).resolve()
            if is_handin or (os.path.lexists(path) and not _is_report(path)):
                what = f"{path} is not a report, and would be overwritten."
                raise UsageError(printable(f"{what} Give --reports another folder."))


def write(folder: Path, reports: Mapping[str, str]) -> None:
    """Write each report as a new private file, so that no link leads the writing elsewhere."""
    with _naming(folder):
        for name, text in reports.items():
            path = _path(folder, name)
            path.unlink(missing_ok=True)
            with open(path, "x", encoding="utf-8", opener=open_private) as file:
                file.write(text)


def _path(folder: Path, name: str) -> Path:
    return folder / f"{name}.txt"


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(TITLE)) == TITLE.encode()


@contextmanager
def _naming(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        why = f"Cannot write reports in {folder}: {error.strerror}."
        raise UsageError(printable(why)) from None
