"""What each agent has used of its allowances."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, Text

revision = "0012"
down_revision = "0011"

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "allowances",
        Column("agent_id", Id, primary_key=True),
        Column("kind", Id, primary_key=True),
        Column("full_at", Double, nullable=False),
        Column("credited_at", BigInteger, nullable=False),
    )
