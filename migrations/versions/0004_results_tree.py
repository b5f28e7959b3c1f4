"""The results tree, empty: its leaves, its stored hashes, and a cursor for each partition."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, SmallInteger, Text

revision = "0004"
down_revision = "0003"

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "tree_leaves",
        Column("number", BigInteger, primary_key=True, autoincrement=False),
        Column("stream_id", Id, nullable=False),
        Column("version", Integer, nullable=False),
        Column("digest", LargeBinary, nullable=False),
    )
    op.create_index("tree_leaves_by_stream", "tree_leaves", ["stream_id", "version"], unique=True)
    op.create_table(
        "tree_hashes",
        Column("level", SmallInteger, primary_key=True, autoincrement=False),
        Column("number", BigInteger, primary_key=True, autoincrement=False),
        Column("hash", LargeBinary, nullable=False),
    )
    op.create_table(
        "tree_cursors",
        Column("partition", SmallInteger, primary_key=True, autoincrement=False),
        Column("position", BigInteger, nullable=False),
    )
    op.execute("INSERT INTO tree_cursors SELECT partition, 0 FROM heads")
    for table in ("tree_leaves", "tree_hashes"):
        _guard(table)


def _guard(table: str) -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            f"CREATE TRIGGER {table}_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "FOR EACH STATEMENT EXECUTE FUNCTION fliplog_refuse_change()"
        )
        return
    for change in ("update", "delete"):
        op.execute(
            f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} "
            f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        )
