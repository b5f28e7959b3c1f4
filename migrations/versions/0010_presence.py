"""When each agent was last seen, and how."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "0010"
down_revision = "0009"

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "presence",
        Column("agent_id", Id, primary_key=True),
        Column("channel", Id, primary_key=True),
        Column("seen_at", BigInteger, nullable=False),
    )
