"""The append function checks each stream's last hash as well as its version."""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute("DROP FUNCTION fliplog_append")
        op.get_bind().exec_driver_sql(Path(__file__).with_name("0002_append.sql").read_text())
