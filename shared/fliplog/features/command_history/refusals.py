"""Recording the messages that got no receipt."""

import re
from collections import Counter, deque

from fliplog.domain.commands import AGENT_ID
from fliplog.features.command_history.queries import RefusalKind, Sample, record_refusals
from fliplog.protocol.limits import MAX_COMMAND_BYTES
from fliplog.protocol.note_json import NOTE_KEY
from fliplog.protocol.signatures import without_tokens
from fliplog.store.contract import Store

SAMPLE_BYTES = 256
SAMPLES_KEPT = 100
CLAIMS_KEPT = 20
"""The samples kept of an unproven sender: fewer, since anyone can claim any agent's name."""
OVER_ALLOWANCE = "too_many_rejections"
"""The reason under which a rejection is sampled when its receipt is not stored."""

_CLAIM = re.compile(rf'"agentId"\s*:\s*"({AGENT_ID.pattern})"'.encode())


def claimed_name(sent: bytes | None) -> str | None:
    """The `agentId` that a message gives, even if it is no JSON."""
    found = _CLAIM.search(sent or b"", 0, MAX_COMMAND_BYTES)
    return found[1].decode() if found else None


class RefusalRecorder:
    """Gathers refusals in memory, so that a flood costs one small write at each `flush`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._counts: Counter[RefusalKind] = Counter()
        self._samples: dict[RefusalKind, deque[Sample]] = {}

    def add(
        self, kind: RefusalKind, at: int, sent: bytes | None, match_id: str | None = None
    ) -> None:
        # A sample ends where a note begins, since the JSON around the note may be broken.
        start, key, _ = (sent or b"")[: 2 * SAMPLE_BYTES].partition(NOTE_KEY)
        text = without_tokens((start + key).decode(errors="backslashreplace"))
        self._counts[kind] += 1
        samples = self._samples.setdefault(kind, deque(maxlen=_kept(kind)))
        match_id = match_id and without_tokens(match_id)
        samples.append(Sample(at, match_id, text[:SAMPLE_BYTES].replace("\0", "\\x00")))

    async def flush(self) -> None:
        counts = self._counts.copy()
        if counts:
            samples = {kind: list(self._samples[kind])[-count:] for kind, count in counts.items()}
            await self._store.write(record_refusals, counts, samples, _kept)
            self._counts -= counts
            for kind in counts.keys() - self._counts.keys():
                del self._samples[kind]


def _kept(kind: RefusalKind) -> int:
    return CLAIMS_KEPT if kind.is_claim else SAMPLES_KEPT
