"""The append function checks each stream's last hash as well as its version.

A log that has events also notes the time, by which an import knows the games that 1.0 read.
"""

from datetime import UTC, datetime
from pathlib import Path

from alembic import op
from sqlalchemy import text

revision = "0002"
down_revision = "0001"

_NOTE_THE_TIME = text(
    "INSERT INTO meta SELECT 'upgraded_from_1_0', :at WHERE EXISTS (SELECT 1 FROM events) "
    "ON CONFLICT DO NOTHING"
)


def upgrade() -> None:
    at = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    op.get_bind().execute(_NOTE_THE_TIME, {"at": at})
    if op.get_bind().dialect.name == "postgresql":
        op.execute("DROP FUNCTION fliplog_append")
        op.get_bind().exec_driver_sql(Path(__file__).with_name("0002_append.sql").read_text())
