"""Entering an open tournament: with an upload, or as an agent that connects by itself."""

import hashlib
import re

from fliplog.domain.agent import Agent
from fliplog.domain.commands import SubmitEntry, derived_id
from fliplog.domain.tournament.entries import Entry
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UsageError
from fliplog.features.tournaments.loading import load_as_logged
from fliplog.features.tournaments.season import hosts, uploads
from fliplog.features.tournaments.season.uploads import UploadedFile
from fliplog.ledger.execute import Ledger, RejectedError
from fliplog.runtime.clock import now

MAX_UPLOAD_BYTES = 4 << 20
MAX_FILE_NAME_BYTES = 200


class NoSandboxError(UsageError):
    """The refusal of an upload, because no host can run it safely."""


def checked_upload(file: str, content: bytes) -> UploadedFile:
    """An upload under the last part of its name. Raises UsageError."""
    name = re.split(r"[/\\]", file.strip())[-1]
    if (
        name in ("", ".", "..")
        or not name.isprintable()
        or len(name.encode()) > MAX_FILE_NAME_BYTES
    ):
        raise UsageError(
            f"Name the file in at most {MAX_FILE_NAME_BYTES} bytes, as in bot.c or bot.zip."
        )
    if not content:
        raise UsageError(f"{name} is empty.")
    if len(content) > MAX_UPLOAD_BYTES:
        raise UsageError(f"An upload may have at most {MAX_UPLOAD_BYTES >> 20} MiB.")
    return UploadedFile(name, content)


async def enter(
    ledger: Ledger,
    tournament_id: str,
    agent: Agent,
    command_id: str,
    arrived_at: int,
    label: str | None = None,
    upload: UploadedFile | None = None,
) -> tuple[Tournament, Entry]:
    """Add an agent's next version. A repeat with the same `command_id` gives the same entry.

    Raises RejectedError, or NoSandboxError.
    """
    entry_id = derived_id(agent.agent_id, command_id)
    digest = hashlib.sha256(upload.content).hexdigest() if upload else None
    action = SubmitEntry(tournament_id, derived_id(entry_id, digest or ""), label or None, digest)
    if upload:
        if await ledger.store.read(hosts.why_no_sandbox, now()):
            raise NoSandboxError(
                "This arena cannot start its sandbox, so it takes no upload now. Tell its operator."
            )
        # Stored first, so that the log never names a file that we lack.
        await ledger.store.write(uploads.add, tournament_id, action.entry_id, upload)
    try:
        await ledger.submit(agent.agent_id, action, None, command_id, arrived_at)
    except RejectedError:
        if upload and not (await _find(ledger, agent, action))[1]:
            await ledger.store.write(uploads.remove, tournament_id, action.entry_id)
        raise
    state, entry = await _find(ledger, agent, action)
    assert entry, "an accepted entry is in the log"
    return state, entry


async def _find(
    ledger: Ledger, agent: Agent, action: SubmitEntry
) -> tuple[Tournament, Entry | None]:
    _, state = await load_as_logged(ledger, action.tournament_id)
    own = state.entries.of(agent.agent_id) if state.entries else ()
    return state, next((e for e in own if e.submission.entry_id == action.entry_id), None)
