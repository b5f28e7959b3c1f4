"""The match list holds each imported game's own date and event, and its players' folded names."""

import json

import sqlalchemy as sa
from alembic import op

from fliplog.store.search_text import folded_names, storable

revision = "0003"
down_revision = "0002"

BATCH = 1000

_NEXT_BATCH = sa.text(
    "SELECT match_id, black, white,"
    " (SELECT body FROM events WHERE stream_id = match_id AND version = 1)"
    " FROM matches WHERE origin = 'import' AND match_id > :after ORDER BY match_id LIMIT :batch"
)
_FILL = sa.text(
    "UPDATE matches SET date = :date, event = :event, folded_names = :names WHERE match_id = :id"
)


def upgrade() -> None:
    for name in ("date", "event", "folded_names"):
        op.add_column("matches", sa.Column(name, sa.Text))
    connection, after = op.get_bind(), ""
    while rows := connection.execute(_NEXT_BATCH, {"after": after, "batch": BATCH}).all():
        connection.execute(_FILL, [_values(*row) for row in rows])
        after = rows[-1].match_id


def _values(match_id: str, black: str, white: str, created: str) -> dict[str, str | None]:
    try:
        details = json.loads(created)["data"]["origin"].get("details", {})
        date, event = storable(details.get("date")), storable(details.get("event"))
    except (ValueError, LookupError, TypeError, AttributeError):
        # A damaged or missing event must not stop the upgrade: the audit that names it needs one.
        date = event = None
    names = folded_names(black.removeprefix("imported:"), white.removeprefix("imported:"))
    return {"id": match_id, "date": date, "event": event, "names": names}
