"""An open tournament's programs, each built from the database when it is first needed."""

import asyncio
import io
import shutil
import tempfile
import time
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from fliplog.domain.tournament.entries import Entry
from fliplog.errors import UsageError
from fliplog.features.tournaments.season import uploads
from fliplog.features.tournaments.setups import Setup, unpack
from fliplog.host.entries.building import Builder
from fliplog.host.entries.finding import LoadedEntry
from fliplog.host.entries.stored import StoredPrograms, load_programs
from fliplog.host.handins import BuildOptions, Built, HandIn, build
from fliplog.host.handins.archives import unzipped
from fliplog.host.handins.files import Member, is_junk, read_files
from fliplog.host.handins.handin import HandInError
from fliplog.host.handins.sources import as_utf8
from fliplog.host.programs.errors import HostingError
from fliplog.host.programs.sandbox.bubblewrap import DEFAULT_MEMORY_MB, Sandbox
from fliplog.host.programs.seat import Entrant
from fliplog.runtime.logs import log
from fliplog.store.contract import Store

RETRY_SECONDS = 30


class CannotBuildError(Exception):
    """A build that this host cannot do now, through no fault of its author."""


class SeasonPrograms:
    """The uploads and the bots to beat, built and run only in the sandbox.

    A program's key is its entry's id, or a bot's name. One that this host cannot build costs no
    one a game: it `is_unavailable` for a while, and is then tried again.
    """

    def __init__(self, store: Store, tournament_id: str, work: Path) -> None:
        self._store, self._id, self._work = store, tournament_id, work
        self._stored: StoredPrograms | None = None
        self._linked: dict[Path, bytes] = {}
        self._builds: dict[str, asyncio.Task[Built]] = {}
        self._folders: dict[str, Path] = {}
        self._retry_at: dict[str, float] = {}

    async def of_entry(self, entry: Entry) -> Built:
        """An upload's build, which may have failed. Raises CannotBuildError."""
        return await self._once(entry.submission.entry_id, partial(self._build_upload, entry))

    async def ready(self, name: str, entry: Entry | None) -> Entrant:
        """The program of an entry that has been built before, or of a bot to beat."""
        key = entry.submission.entry_id if entry else name
        built = await (
            self.of_entry(entry) if entry else self._once(key, partial(self._build_bot, name))
        )
        if not built.ok:
            raise self._put_off(key, f"{name} no longer builds: {built.log}")
        return built.entrant

    def is_unavailable(self, key: str) -> bool:
        return self._retry_at.get(key, 0) > time.monotonic()

    @property
    def has_unavailable(self) -> bool:
        return any(map(self.is_unavailable, self._retry_at))

    def keep_only(self, keys: Collection[str]) -> None:
        """Remove the builds of the other programs, which will not play again."""
        for key in [key for key, task in self._builds.items() if key not in keys and task.done()]:
            self._remove(key)

    async def close(self) -> None:
        for task in self._builds.values():
            task.cancel()
        await asyncio.gather(*self._builds.values(), return_exceptions=True)

    async def _once(self, key: str, make: Callable[[Path], Awaitable[Built]]) -> Built:
        async def building() -> Built:
            self._folders[key] = folder = Path(tempfile.mkdtemp(dir=self._work))
            try:
                return await make(folder)
            except (UsageError, HostingError, OSError) as error:
                raise self._put_off(key, str(error)) from None
            except Exception:
                self._remove(key)
                raise

        if key not in self._builds:
            self._builds[key] = asyncio.create_task(building())
        # Several games may wait for one build, and any of them may be cancelled.
        return await asyncio.shield(self._builds[key])

    def _put_off(self, key: str, cause: str) -> CannotBuildError:
        log.warning("cannot build a program", tournamentId=self._id, cause=cause[:1000])
        self._remove(key)
        self._retry_at[key] = time.monotonic() + RETRY_SECONDS
        return CannotBuildError(cause)

    def _remove(self, key: str) -> None:
        self._builds.pop(key, None)
        if folder := self._folders.pop(key, None):
            shutil.rmtree(folder, ignore_errors=True)

    async def _load(self) -> StoredPrograms:
        if self._stored is None:
            stored = await self._store.read(load_programs, self._id)
            if stored:
                linked = unpack(stored.linked)
                self._linked = {path: as_utf8(path, data) for path, data in linked.items()}
            self._stored = stored or StoredPrograms(Setup(), b"", [], {})
        return self._stored

    async def _build_upload(self, entry: Entry, folder: Path) -> Built:
        setup = (await self._load()).setup
        sent = await self._store.read(uploads.read_file, self._id, entry.submission.entry_id)
        handin = await asyncio.to_thread(_handin_of, entry.agent_id, sent)
        sandbox = Sandbox(setup.memory_mb or DEFAULT_MEMORY_MB, [*map(Path, setup.hidden)])
        return await build(handin, folder, BuildOptions(sandbox, self._linked, setup.cflags))

    async def _build_bot(self, name: str, folder: Path) -> Built:
        stored = await self._load()
        for entry in (each for each in stored.entries if each.agent_id == name):
            sources = stored.sources.get(name)
            builder = Builder(replace(stored.setup, sandbox=True), self._linked, folder, log.debug)
            [bot] = await builder.build_all(
                [LoadedEntry(entry, unpack(sources) if sources else {})]
            )
            assert bot.entrant
            return Built(bot.entrant, "unknown", bot.entry.log or bot.entry.failure or "")
        raise UsageError(f"The program of {name} is not stored.")


def _handin_of(name: str, sent: uploads.UploadedFile | None) -> HandIn:
    if sent is None:
        return HandIn(name, "", problem="Its file is no longer stored: upload it again")
    if is_junk(sent.file):
        why = f"{sent.file} has the name of a hidden or a system file: upload your source file"
        return HandIn(name, sent.file, problem=why)
    try:
        files = unzipped(read_files([Member(Path(sent.file), io.BytesIO(sent.content).read)]))
    except HandInError as error:
        return HandIn(name, sent.file, problem=str(error))
    return HandIn(name, sent.file, files.contents, left_out=tuple(files.left_out))
