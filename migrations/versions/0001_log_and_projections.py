"""The log, its guards, the projections and the running system's notes."""

from pathlib import Path
from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, SmallInteger, Text, text

revision = "0001"
down_revision = None

Id = Text().with_variant(Text(collation="C"), "postgresql")


def upgrade() -> None:
    _create_log()
    _create_projections()
    _create_notes()
    if op.get_bind().dialect.name == "postgresql":
        _guard_postgres()
        op.get_bind().exec_driver_sql(Path(__file__).with_name("0001_append.sql").read_text())
        # Two views pass the size at which Postgres would compress the row at every move.
        op.execute("ALTER TABLE matches SET (toast_tuple_target = 8160)")
        # With room on its page for a row's next version, a move touches none of the indexes.
        for table in ("matches", "turns"):
            op.execute(f"ALTER TABLE {table} SET (fillfactor = 45)")
    else:
        _guard_sqlite()


def _create_log() -> None:
    _table("meta", {"name": Id}, value=Text)
    _table("heads", {"partition": SmallInteger}, position=BigInteger, log_hash=LargeBinary)
    _table(
        "events",
        {"partition": SmallInteger, "position": BigInteger},
        stream_id=Id,
        version=Integer,
        type=Text,
        body=Text,
        log_hash=LargeBinary,
    )
    op.create_index("events_by_stream", "events", ["stream_id", "version"], unique=True)
    _table(
        "receipts",
        {"agent_id": Id, "command_id": Id},
        nullable=("match_id", "code", "message", "turn_number", "result"),
        match_id=Id,
        code=Text,
        message=Text,
        turn_number=Integer,
        result=Text,
        entered_at=BigInteger,
        sent=Text,
    )
    op.create_index("receipts_by_match", "receipts", ["match_id"])
    op.create_index("receipts_by_time", "receipts", ["entered_at"])


def _create_projections() -> None:
    _table("cursors", {"partition": SmallInteger}, projected=BigInteger, published=BigInteger)
    _table("agents", {"agent_id": Id}, role=Text, revoked=Boolean, registered_at=BigInteger)
    _table("seeks", {"seek_id": Id}, agent_id=Id, status=Id)
    op.create_index("seeks_by_status", "seeks", ["status", "agent_id"])
    _table(
        "tournaments",
        {"tournament_id": Id},
        name=Text,
        format=Text,
        entrants=Integer,
        status=Text,
        created_at=BigInteger,
    )
    _table(
        "matches",
        {"match_id": Id},
        nullable=("winner_mark", "reason", "ended_at"),
        partition=SmallInteger,
        black=Id,
        white=Id,
        size=SmallInteger,
        origin=Text,
        created_at=BigInteger,
        version=Integer,
        turn_number=Integer,
        black_discs=SmallInteger,
        white_discs=SmallInteger,
        winner_mark=Text,
        reason=Text,
        ended_at=BigInteger,
        annulled=Boolean,
        board=Text,
        black_view=Text,
        white_view=Text,
    )
    op.create_index("matches_by_time", "matches", ["created_at", "match_id"])
    for column in ("black", "white", "reason"):
        op.create_index(f"matches_by_{column}", "matches", [column, "created_at", "match_id"])
    op.create_index(
        "matches_annulled",
        "matches",
        ["origin"],
        postgresql_where=text("annulled"),
        sqlite_where=text("annulled = 1"),
    )


def _create_notes() -> None:
    _table(
        "turns",
        {"match_id": Id},
        nullable=("bank_ms",),
        partition=SmallInteger,
        agent_id=Id,
        turn_number=Integer,
        offered_at=BigInteger,
        allowance_ms=BigInteger,
        bank_ms=BigInteger,
    )
    _table("heartbeats", {"service": Id, "partition": SmallInteger}, beat_at=BigInteger)
    _table("outages", {"ended_at": BigInteger, "began_at": BigInteger, "service": Id})
    _table("instances", {"service": Id, "instance_id": Id}, seen_at=BigInteger, address=Text)
    _table(
        "refusals",
        {"source": Id, "reason": Id, "agent_id": Id, "number": BigInteger},
        nullable=("match_id",),
        refused_at=BigInteger,
        match_id=Id,
        sample=Text,
    )


def _guard_postgres() -> None:
    op.execute(
        "CREATE FUNCTION fliplog_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ "
        "BEGIN RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$"
    )
    for table in ("events", "receipts"):
        op.execute(
            f"CREATE TRIGGER {table}_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "FOR EACH STATEMENT EXECUTE FUNCTION fliplog_refuse_change()"
        )


def _guard_sqlite() -> None:
    for table in ("events", "receipts"):
        for change in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} "
                f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
            )


def _table(name: str, key: dict[str, Any], /, nullable: tuple[str, ...] = (), **rest: Any) -> None:
    op.create_table(
        name,
        *(Column(n, kind, primary_key=True, autoincrement=False) for n, kind in key.items()),
        *(Column(n, kind, nullable=n in nullable) for n, kind in rest.items()),
    )
