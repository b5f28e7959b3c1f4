"""Agents' notes and reported faults, and how much of its quota each agent has used."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, Text

revision = "0005"
down_revision = "0004"

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "notes",
        Column("match_id", Id, primary_key=True),
        Column("agent_id", Id, primary_key=True),
        Column("turn_number", Integer, primary_key=True, autoincrement=False),
        Column("note_id", Id, primary_key=True),
        Column("place", Integer, nullable=False),
        Column("noted_at", BigInteger, nullable=False),
        Column("public", Boolean, nullable=False),
        Column("numbers", Text),
        Column("fault_kind", Text),
        Column("fatal", Boolean, nullable=False),
        Column("size", Integer, nullable=False),
        Column("dropped", Text),
        Column("fault_details", Text),
        Column("text", Text),
    )
    op.create_index("notes_by_agent", "notes", ["agent_id", "noted_at"])
    op.create_table(
        "note_usage",
        Column("agent_id", Id, primary_key=True),
        Column("size", BigInteger, nullable=False),
    )
