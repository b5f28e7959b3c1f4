"""Open tournaments: uploads, rosters, samples of ratings, and the versions that played a match."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "0014"
down_revision = "0013"

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("matches", Column("black_version", Integer))
    op.add_column("matches", Column("white_version", Integer))
    op.create_table(
        "uploads",
        Column("tournament_id", Id, primary_key=True),
        Column("entry_id", Id, primary_key=True),
        Column("file", Text, nullable=False),
        Column("kind", Text),
        Column("build_log", Text),
        Column("content", LargeBinary, nullable=False),
    )
    op.create_table(
        "roster_rows",
        Column("roster_id", Id, primary_key=True),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("invitation_id", Id, nullable=False),
        Column("headings", Text, nullable=False),
        Column("cells", Text, nullable=False),
    )
    op.create_table(
        "rating_samples",
        Column("tournament_id", Id, primary_key=True),
        Column("agent_id", Id, primary_key=True),
        Column("version", Integer, primary_key=True, autoincrement=False),
        Column("period", Integer, primary_key=True, autoincrement=False),
        Column("sampled_at", BigInteger, nullable=False),
        Column("rating", Integer, nullable=False),
        Column("margin", Integer, nullable=False),
    )
