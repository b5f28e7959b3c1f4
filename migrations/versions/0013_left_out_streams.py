"""The streams that a projector could not project, until a rebuild repairs their rows."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0013"
down_revision = "0012"

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table("left_out_streams", Column("stream_id", Id, primary_key=True))
