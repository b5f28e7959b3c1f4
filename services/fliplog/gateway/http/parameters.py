"""The types of the query parameters that many routes take, and idempotency keys."""

import secrets
from typing import Annotated

from fastapi import Path, Query

MAX_VERSION = 2**31 - 2
KEY_PATTERN = "^[ -~]{1,128}$"

Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait, at most.")]
Limit = Annotated[int, Query(ge=1, le=1000)]
Version = Annotated[int, Query(ge=0, le=MAX_VERSION)]
TurnNumber = Annotated[int | None, Query(ge=0)]
Cursor = Annotated[str | None, Query(max_length=4096, description="The last page's `next`.")]
BoardSize = Annotated[int | None, Query(ge=4, le=26, description="Only games on this board.")]
TournamentPrefix = Annotated[str | None, Query(description="A tournament's id, or its start.")]
InvitationId = Annotated[str, Path(pattern="^[A-Za-z0-9_-]{1,64}$")]
Text = Annotated[str, Query(max_length=300, pattern=r"^[^\x00]*$")]
TournamentName = Annotated[str, Query(min_length=1, max_length=300)]


def random_key() -> str:
    """The idempotency key of a request that sends none."""
    return secrets.token_hex(12)
