"""Making entries ready to play: building the hand-ins, and putting each program in its sandbox."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import Setup, Source
from fliplog.host.entries.commands import entrant_of, why_not_runnable
from fliplog.host.entries.finding import LoadedEntry, Say
from fliplog.host.handins import BuildOptions, HandIn, build
from fliplog.host.programs.errors import HostingError, ProgramError
from fliplog.host.programs.sandbox.bubblewrap import DEFAULT_MEMORY_MB, Sandbox, check_sandbox
from fliplog.host.programs.seat import Seat
from fliplog.runtime.lifetime import together

TRIAL_SECONDS = 5


class Builder:
    """The builder of a tournament's programs. They run in `work`, which must outlast the games."""

    def __init__(self, setup: Setup, linked: Mapping[Path, bytes], work: Path, say: Say) -> None:
        self._setup, self._linked, self._work, self._say = setup, linked, work, say

    async def build_all(self, candidates: Sequence[LoadedEntry]) -> list[LoadedEntry]:
        """Build the hand-ins, one on each core at a time, and report each as it is done.

        An entry that cannot play gets a `failure`. Raises UsageError for what the organiser must
        fix.
        """
        self._check_sandbox({each.entry.source for each in candidates})
        cores, built = asyncio.Semaphore(os.cpu_count() or 1), list(candidates)
        total, done = sum(not each.entry.command for each in candidates), 0

        async def build_one(index: int) -> None:
            nonlocal done
            async with cores:
                built[index] = await self._build(built[index])
            entry = built[index].entry
            if not entry.command:
                done += 1
                outcome = entry.failure or f"is built ({entry.kind})"
                self._say(f"[{done}/{total}] {entry.name} ({entry.file}) {outcome}.")
            elif entry.failure:
                self._say(f"Warning: {entry.name} {entry.failure.rstrip('?')}.")

        try:
            if candidates:
                await together(*map(build_one, range(len(built))))
        except HostingError as error:
            raise UsageError(f"A build {error}.") from None
        return built

    async def trial_run(self, candidate: LoadedEntry, size: int) -> LoadedEntry:
        """Start a command's program once to see whether it is broken, as it has no build."""
        if not (candidate.entry.command and candidate.entrant) or candidate.entry.failure:
            return candidate
        seat = Seat(candidate.entrant)
        try:
            fault = await seat.try_out(size, TRIAL_SECONDS)
        except HostingError as error:
            raise UsageError(f"A program {error}.") from None
        log = "\n".join(seat.transcript())
        return candidate.with_entry(failure=str(fault), log=log) if fault else candidate

    async def _build(self, candidate: LoadedEntry) -> LoadedEntry:
        entry, sandbox = candidate.entry, self._sandbox(candidate.entry.source)
        if entry.command:
            entrant = entrant_of(entry.command, sandbox, self._setup.link)
            if cause := why_not_runnable(entry.command):
                fault = ProgramError("not_started", f"could not be started: {cause}")
                entrant = replace(entrant, fault=fault)
        else:
            files, left_out = candidate.contents, candidate.left_out
            handin = HandIn(entry.name, entry.file, files, None, entry.problem, False, left_out)
            options = BuildOptions(sandbox, self._linked, self._setup.cflags)
            built = await build(handin, self._work, options)
            entrant, outcome = built.entrant, "ok" if built.ok else "failed"
            candidate = candidate.with_entry(build=outcome, kind=built.kind, log=built.log)
        failure = str(entrant.fault) if entrant.fault else None
        return replace(
            candidate.with_entry(digest=entrant.digest, failure=failure), entrant=entrant
        )

    def _sandbox(self, source: Source) -> Sandbox | None:
        setup = self._setup
        if not setup.is_sandboxed(source):
            return None
        hidden = [Path(each) for each in (setup.submissions, *setup.hidden) if each]
        return Sandbox(setup.memory_mb or DEFAULT_MEMORY_MB, hidden)

    def _check_sandbox(self, sources: set[Source]) -> None:
        if any(map(self._setup.is_sandboxed, sources)):
            try:
                check_sandbox()
            except UsageError as error:
                raise UsageError(
                    f"{error} Nothing was run. For programs that you trust, add --no-sandbox."
                ) from None
        elif sources - {"path"}:
            self._say("Warning: no sandbox. The programs run as you, with your files and network.")
