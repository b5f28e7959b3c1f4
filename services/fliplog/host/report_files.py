"""Writing reports into the folder of `--reports`. They overwrite nothing but earlier reports."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from fliplog.display.terminal import printable
from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import Setup
from fliplog.host.reports.text import TITLE
from fliplog.runtime.output_files import check_output, replacing
from fliplog.runtime.settings import load_settings


def check_apart(folder: Path, setup: Setup) -> None:
    """Refuse a folder that has the arena's files, or that the next run would show to programs."""
    check_output(folder, load_settings())
    inputs = {setup.submissions: "holds the hand-ins"} | dict.fromkeys(setup.link, "is linked")
    for path, role in inputs.items():
        if path and folder.resolve().is_relative_to(Path(path).resolve()):
            raise UsageError(printable(f"Give --reports a folder outside {path}, which {role}."))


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
            with replacing(_path(folder, name), private=True) as file:
                file.write(text.encode())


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
