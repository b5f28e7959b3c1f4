"""An open tournament's uploads, as files or as one zip."""

import io
import re
from collections.abc import AsyncGenerator
from zipfile import ZipFile, ZipInfo

from fliplog.domain.tournament.state import Tournament
from fliplog.features.tournaments.season import uploads
from fliplog.store.contract import Store

_MAX_NAME_LENGTH = 100


class _Pipe(io.RawIOBase):
    """A file that cannot seek, whose bytes are taken as they are written."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken


async def source_files(
    store: Store, tournament_id: str, state: Tournament
) -> AsyncGenerator[tuple[str, bytes]]:
    """Yield every stored version, under a path such as `ada/v2-current-bot.c`."""
    for entry in state.entries or ():
        if sent := await store.read(uploads.read_file, tournament_id, entry.submission.entry_id):
            name = re.sub(r"[^A-Za-z0-9_.+-]", "_", sent.file)[-_MAX_NAME_LENGTH:]
            yield f"{entry.agent_id}/v{entry.version}-{entry.status}-{name}", sent.content


async def sources_zip(store: Store, tournament_id: str, state: Tournament) -> AsyncGenerator[bytes]:
    """Yield a zip of the `source_files`, a file at a time."""
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        async for path, content in source_files(store, tournament_id, state):
            archive.writestr(ZipInfo(path), content)
            yield pipe.take()
    yield pipe.take()
