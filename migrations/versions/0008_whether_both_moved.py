"""The match list says whether both players chose a move, since only then is a game rated."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

# Only as far as the row is projected. A quote within a JSON string is escaped, so no text of a
# user's can match these patterns.
_MOVED = (
    "EXISTS (SELECT 1 FROM events WHERE stream_id = matches.match_id"
    " AND events.version <= matches.version AND type = 'DiscPlaced'"
    " AND body LIKE :{} AND body NOT LIKE :imposed)"
)
_CLEAR = sa.text(
    "UPDATE matches SET both_moved = false"
    f" WHERE NOT ({_MOVED.format('by_black')} AND {_MOVED.format('by_white')})"
).bindparams(by_black='%"mark":"B"%', by_white='%"mark":"W"%', imposed='%"opening":true%')


def upgrade() -> None:
    # True of nearly every match, so that only the few others are written again.
    column = sa.Column("both_moved", sa.Boolean, nullable=False, server_default=sa.true())
    op.add_column("matches", column)
    op.execute(_CLEAR)
