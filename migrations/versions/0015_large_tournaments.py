"""Snapshots of long tournaments, and indexes of the rare rows: rulings and rejections."""

from alembic import op
from sqlalchemy import Column, LargeBinary, SmallInteger, Text, text

revision = "0015"
down_revision = "0014"

Id = Text().with_variant(Text(collation="C"), "postgresql")

_IS_RULING = text(
    "stream_id >= 'tournament:' AND type IN ('EntrantDisqualified', 'EntrantReset', "
    "'EntryAccepted', 'TournamentEnded', 'TournamentFinalized')"
)
_IS_REJECTED = text("code IS NOT NULL")


def upgrade() -> None:
    op.create_table(
        "snapshots",
        Column("stream_id", Id, primary_key=True),
        Column("format", SmallInteger, nullable=False),
        Column("state", LargeBinary, nullable=False),
    )
    op.create_index(
        "events_rulings",
        "events",
        ["stream_id", "type", "version"],
        postgresql_where=_IS_RULING,
        sqlite_where=_IS_RULING,
    )
    op.create_index(
        "receipts_rejected",
        "receipts",
        ["match_id", "code"],
        postgresql_where=_IS_REJECTED,
        sqlite_where=_IS_REJECTED,
    )
