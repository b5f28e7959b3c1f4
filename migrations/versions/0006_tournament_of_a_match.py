"""The match list holds each match's tournament, and has an index to find a tournament's matches."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

BATCH = 1000

_ID = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_IN_A_TOURNAMENT = sa.text("tournament_id IS NOT NULL")
_NEXT_BATCH = sa.text(
    "SELECT match_id, (SELECT body FROM events WHERE stream_id = match_id AND version = 1)"
    " FROM matches WHERE origin = 'tournament' AND match_id > :after ORDER BY match_id LIMIT :batch"
)
_FILL = sa.text("UPDATE matches SET tournament_id = :tournament WHERE match_id = :id")


def upgrade() -> None:
    op.add_column("matches", sa.Column("tournament_id", _ID))
    connection, after = op.get_bind(), ""
    while rows := connection.execute(_NEXT_BATCH, {"after": after, "batch": BATCH}).all():
        connection.execute(_FILL, [{"id": id_, "tournament": _named(body)} for id_, body in rows])
        after = rows[-1].match_id
    op.create_index(
        "matches_by_tournament",
        "matches",
        ["tournament_id", "created_at", "match_id"],
        postgresql_where=_IN_A_TOURNAMENT,
        sqlite_where=_IN_A_TOURNAMENT,
    )


def _named(created: str) -> str | None:
    try:
        return str(json.loads(created)["data"]["origin"]["details"]["tournamentId"])
    except (ValueError, LookupError, TypeError):
        # A damaged or missing event must not stop the upgrade: the audit that names it needs one.
        return None
