"""The match list holds no views: each is made from its match when it is needed."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.drop_column("matches", "black_view")
    op.drop_column("matches", "white_view")
