"""Each process's reading of the arena's clock, and the stalls that are credited to players."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "0011"
down_revision = "0010"

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "clocks",
        Column("process_id", Id, primary_key=True),
        Column("name", Text, nullable=False),
        Column("skew_ms", BigInteger, nullable=False),
        Column("broker_skew_ms", BigInteger),
        Column("arena_at", BigInteger, nullable=False),
        Column("reference_at", BigInteger, nullable=False),
    )
    op.create_table(
        "stalls",
        Column("ended_at", BigInteger, primary_key=True),
        Column("began_at", BigInteger, primary_key=True),
    )
