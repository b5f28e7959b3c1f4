"""The schema. `migrations/` makes it, and a test holds the two together.

Columns that end in `_at` are milliseconds since 1970.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    text,
)

REVISION = "0015"

metadata = MetaData()

# Ids compare as bytes, which is quick and gives both stores the same order.
Id = Text().with_variant(Text(collation="C"), "postgresql")


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


# The log. The database refuses to change or remove a row of `events` or `receipts`.

meta = Table("meta", metadata, _key("name", Id), _required("value", Text))

heads = Table(
    "heads",
    metadata,
    _key("partition", SmallInteger),
    _required("position", BigInteger),
    _required("log_hash", LargeBinary),
)

# A query that is to use the index of rulings must repeat its condition, word for word. The first
# half is there to end the test at once for most other events. The migration makes this index,
# and that of rejected receipts, partial on Postgres too.
RULING_TYPES = (
    "EntrantDisqualified",
    "EntrantReset",
    "EntryAccepted",
    "TournamentEnded",
    "TournamentFinalized",
)
IS_RULING = text(f"stream_id >= 'tournament:' AND type IN {RULING_TYPES}")

events = Table(
    "events",
    metadata,
    _key("partition", SmallInteger),
    _key("position", BigInteger),
    _required("stream_id", Id),
    _required("version", Integer),
    _required("type", Text),
    _required("body", Text),
    _required("log_hash", LargeBinary),
    Index("events_by_stream", "stream_id", "version", unique=True),
    Index("events_rulings", "stream_id", "type", "version", sqlite_where=IS_RULING),
)

receipts = Table(
    "receipts",
    metadata,
    _key("agent_id", Id),
    _key("command_id", Id),
    Column("match_id", Id),
    Column("code", Text),
    Column("message", Text),
    Column("turn_number", Integer),
    Column("result", Text),
    _required("entered_at", BigInteger),
    _required("sent", Text),
    Index("receipts_by_match", "match_id"),
    Index("receipts_by_time", "entered_at"),
    Index("receipts_rejected", "match_id", "code", sqlite_where=text("code IS NOT NULL")),
)

# The results tree. Its leaves and hashes are guarded as the log is, and `rebuild` leaves them be:
# the order of the leaves is not in the log, and signed checkpoints depend on it.

tree_leaves = Table(
    "tree_leaves",
    metadata,
    _key("number", BigInteger),
    _required("stream_id", Id),
    _required("version", Integer),
    _required("digest", LargeBinary),
    Index("tree_leaves_by_stream", "stream_id", "version", unique=True),
)

# A hash at level 1 is the root of 256 leaves, one at level 2 of 256 of those, and so on.
tree_hashes = Table(
    "tree_hashes",
    metadata,
    _key("level", SmallInteger),
    _key("number", BigInteger),
    _required("hash", LargeBinary),
)

tree_cursors = Table(
    "tree_cursors", metadata, _key("partition", SmallInteger), _required("position", BigInteger)
)

# Notes, which lie outside the log: `rebuild` and the audit leave them be.

# `place` orders an agent's rows within a turn. `numbers` and `fault_details` are JSON. `size` is
# the bytes of `text` and `fault_details`; once those two are gone, `dropped` says why.
notes = Table(
    "notes",
    metadata,
    _key("match_id", Id),
    _key("agent_id", Id),
    _key("turn_number", Integer),
    _key("note_id", Id),
    _required("place", Integer),
    _required("noted_at", BigInteger),
    _required("public", Boolean),
    Column("numbers", Text),
    Column("fault_kind", Text),
    _required("fatal", Boolean),
    _required("size", Integer),
    Column("dropped", Text),
    Column("fault_details", Text),
    Column("text", Text),
    Index("notes_by_agent", "agent_id", "noted_at"),
)

# The sum of each agent's `size`. Whoever changes an agent's notes locks this row first.
note_usage = Table("note_usage", metadata, _key("agent_id", Id), _required("size", BigInteger))

# Hosted programs. These rows are private, and lie outside the log like notes.

# The agent id of each hand-in or path, by a `key` that stays the same when it is handed in again.
program_ids = Table(
    "program_ids",
    metadata,
    _key("key", Id),
    _required("agent_id", Id),
    Index("program_ids_by_agent", "agent_id", unique=True),
)

# How a tournament's programs are found, built and confined, as JSON; and the linked files, zipped.
program_setups = Table(
    "program_setups",
    metadata,
    _key("tournament_id", Id),
    _required("options", Text),
    _required("linked", LargeBinary),
)

# A program's `details` as JSON, such as its author's real name; and a hand-in's files, zipped.
programs = Table(
    "programs",
    metadata,
    _key("tournament_id", Id),
    _key("agent_id", Id),
    _required("details", Text),
    Column("sources", LargeBinary),
)

# An open tournament's uploaded file, and what its build found it to be and printed.
uploads = Table(
    "uploads",
    metadata,
    _key("tournament_id", Id),
    _key("entry_id", Id),
    _required("file", Text),
    Column("kind", Text),
    Column("build_log", Text),
    _required("content", LargeBinary),
)

# A row of a course's roster, by the invitation that was issued for it. Both lists are JSON.
roster_rows = Table(
    "roster_rows",
    metadata,
    _key("roster_id", Id),
    _key("number", Integer),
    _required("invitation_id", Id),
    _required("headings", Text),
    _required("cells", Text),
)

# Samples of an open tournament's ratings, for its chart. No standing depends on them.
rating_samples = Table(
    "rating_samples",
    metadata,
    _key("tournament_id", Id),
    _key("agent_id", Id),
    _key("version", Integer),
    _key("period", Integer),
    _required("sampled_at", BigInteger),
    _required("rating", Integer),
    _required("margin", Integer),
)

# Projections, which can be made again from the log.

cursors = Table(
    "cursors",
    metadata,
    _key("partition", SmallInteger),
    _required("projected", BigInteger),
    _required("published", BigInteger),
)

agents = Table(
    "agents",
    metadata,
    _key("agent_id", Id),
    _required("role", Text),
    _required("revoked", Boolean),
    _required("registered_at", BigInteger),
)

seeks = Table(
    "seeks",
    metadata,
    _key("seek_id", Id),
    _required("agent_id", Id),
    _required("status", Id),
    Index("seeks_by_status", "status", "agent_id"),
)

tournaments = Table(
    "tournaments",
    metadata,
    _key("tournament_id", Id),
    _required("name", Text),
    _required("format", Text),
    _required("entrants", Integer),
    _required("status", Text),
    _required("created_at", BigInteger),
)

# The state of a long tournament at some version, as `projections/snapshot_format.py` writes it.
snapshots = Table(
    "snapshots",
    metadata,
    _key("stream_id", Id),
    _required("format", SmallInteger),
    _required("state", LargeBinary),
)

# No index has a column that a move changes, so that Postgres can update a row in place.
matches = Table(
    "matches",
    metadata,
    _key("match_id", Id),
    _required("partition", SmallInteger),
    _required("black", Id),
    _required("white", Id),
    _required("size", SmallInteger),
    _required("origin", Text),
    _required("created_at", BigInteger),
    _required("version", Integer),
    _required("turn_number", Integer),
    _required("black_discs", SmallInteger),
    _required("white_discs", SmallInteger),
    Column("winner_mark", Text),
    Column("reason", Text),
    Column("ended_at", BigInteger),
    _required("annulled", Boolean),
    _required("board", Text),
    # Only an imported game has these three, so a move pays nothing for them.
    Column("date", Text),
    Column("event", Text),
    Column("folded_names", Text),
    Column("tournament_id", Id),
    # Whether each player has placed a disc, beyond any imposed opening.
    _required("both_moved", Boolean),
    # The versions of the entries in an open tournament's game.
    Column("black_version", Integer),
    Column("white_version", Integer),
    Index("matches_by_time", "created_at", "match_id"),
    Index("matches_by_black", "black", "created_at", "match_id"),
    Index("matches_by_white", "white", "created_at", "match_id"),
    Index("matches_by_reason", "reason", "created_at", "match_id"),
    # The migrations make these partial on Postgres too. To say so here would load its dialect.
    Index(
        "matches_by_tournament",
        "tournament_id",
        "created_at",
        "match_id",
        sqlite_where=text("tournament_id IS NOT NULL"),
    ),
    Index(
        "matches_annulled",
        "origin",
        sqlite_where=text("annulled = 1"),
    ),
)

# The services' working state.

turns = Table(
    "turns",
    metadata,
    _key("match_id", Id),
    _required("partition", SmallInteger),
    _required("agent_id", Id),
    _required("turn_number", Integer),
    _required("offered_at", BigInteger),
    _required("allowance_ms", BigInteger),
    Column("bank_ms", BigInteger),
)

left_out_streams = Table("left_out_streams", metadata, _key("stream_id", Id))

heartbeats = Table(
    "heartbeats",
    metadata,
    _key("service", Id),
    _key("partition", SmallInteger),
    _required("beat_at", BigInteger),
)

outages = Table(
    "outages",
    metadata,
    _key("ended_at", BigInteger),
    _key("began_at", BigInteger),
    _key("service", Id),
)

stalls = Table("stalls", metadata, _key("ended_at", BigInteger), _key("began_at", BigInteger))

clocks = Table(
    "clocks",
    metadata,
    _key("process_id", Id),
    _required("name", Text),
    _required("skew_ms", BigInteger),
    Column("broker_skew_ms", BigInteger),
    _required("arena_at", BigInteger),
    _required("reference_at", BigInteger),
)

instances = Table(
    "instances",
    metadata,
    _key("service", Id),
    _key("instance_id", Id),
    _required("seen_at", BigInteger),
    _required("address", Text),
)

# When an agent was last seen on a channel, such as a socket. No index has `seen_at`, which changes.
presence = Table(
    "presence",
    metadata,
    _key("agent_id", Id),
    _key("channel", Id),
    _required("seen_at", BigInteger),
)

# When each of an agent's allowances will be full again. One with no row is full.
allowances = Table(
    "allowances",
    metadata,
    _key("agent_id", Id),
    _key("kind", Id),
    _required("full_at", Double),
    _required("credited_at", BigInteger),
)

refusals = Table(
    "refusals",
    metadata,
    _key("source", Id),
    _key("reason", Id),
    _key("agent_id", Id),
    _key("number", BigInteger),
    _required("refused_at", BigInteger),
    Column("match_id", Id),
    _required("sample", Text),
)
