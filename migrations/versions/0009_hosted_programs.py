"""What a tournament's programs are built from, and which agent ids are programs'."""

import json
from collections import defaultdict

from alembic import op
from sqlalchemy import Column, LargeBinary, Text, text

revision = "0009"
down_revision = "0008"

Id = Text().with_variant(Text(collation="C"), "postgresql")

_TERMS = text(
    "SELECT stream_id, body FROM events WHERE version = 1 AND type = 'TournamentCreated'"
    " AND stream_id > 'tournament:' AND stream_id < 'tournament;'"
)
_TOURNAMENTS_OF = text(
    "SELECT DISTINCT tournament_id FROM matches WHERE black = :agent OR white = :agent"
)


def upgrade() -> None:
    program_ids = op.create_table(
        "program_ids",
        Column("key", Id, primary_key=True),
        Column("agent_id", Id, nullable=False),
    )
    op.create_index("program_ids_by_agent", "program_ids", ["agent_id"], unique=True)
    op.create_table(
        "program_setups",
        Column("tournament_id", Id, primary_key=True),
        Column("options", Text, nullable=False),
        Column("linked", LargeBinary, nullable=False),
    )
    op.create_table(
        "programs",
        Column("tournament_id", Id, primary_key=True),
        Column("agent_id", Id, primary_key=True),
        Column("details", Text, nullable=False),
        Column("sources", LargeBinary),
    )
    if rows := [{"key": f"name:{each.lower()}", "agent_id": each} for each in _only_hosted()]:
        op.bulk_insert(program_ids, rows)


def _only_hosted() -> list[str]:
    """The agents that have played only as hosted programs. Their hand-ins keep these ids."""
    connection, hosted_in = op.get_bind(), defaultdict(set)
    for stream_id, body in connection.execute(_TERMS).all():
        try:
            hosted = json.loads(body)["data"]["hosted"]
        except (ValueError, LookupError, TypeError):
            continue  # Damage is the audit's to report.
        for agent_id in hosted:
            hosted_in[agent_id].add(stream_id.removeprefix("tournament:"))
    return [
        agent_id
        for agent_id, tournament_ids in hosted_in.items()
        if tournament_ids.issuperset(connection.scalars(_TOURNAMENTS_OF, {"agent": agent_id}))
    ]
