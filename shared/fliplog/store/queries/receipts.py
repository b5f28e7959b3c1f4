"""Reading receipts."""

import json
from collections.abc import Iterable

from sqlalchemy import Connection, text

from fliplog.protocol.messages import Receipt, decode_result
from fliplog.store.dialect import on_postgres
from fliplog.store.rows import ReceiptRow

ReceiptKey = tuple[str, str]

# One look-up in the primary key for each pair, which neither planner makes of a long IN list.
_FIND_ON_POSTGRES = text("""
SELECT r.* FROM unnest(CAST(:a AS text[]), CAST(:c AS text[])) AS k (agent_id, command_id),
LATERAL (SELECT * FROM receipts WHERE agent_id = k.agent_id AND command_id = k.command_id LIMIT 1) r
""")
_FIND_ON_SQLITE = text("""
SELECT r.* FROM json_each(:keys) AS k CROSS JOIN receipts AS r
ON r.agent_id = json_extract(k.value, '$[0]') AND r.command_id = json_extract(k.value, '$[1]')
""")


def find(connection: Connection, keys: Iterable[ReceiptKey]) -> dict[ReceiptKey, ReceiptRow]:
    """The stored receipts among these pairs of agent id and commandId."""
    wanted = list(keys)
    if not wanted:
        return {}
    if on_postgres(connection):
        agent_ids, command_ids = zip(*wanted, strict=True)
        found = connection.execute(_FIND_ON_POSTGRES, {"a": agent_ids, "c": command_ids})
    else:
        found = connection.execute(_FIND_ON_SQLITE, {"keys": json.dumps(wanted)})
    return {(row.agent_id, row.command_id): row for row in map(ReceiptRow._make, found)}


def receipt_of(row: ReceiptRow) -> Receipt:
    return Receipt(
        command_id=row.command_id,
        agent_id=row.agent_id,
        match_id=row.match_id,
        status="rejected" if row.code else "accepted",
        code=row.code,
        message=row.message,
        turn_number=row.turn_number,
        result=decode_result(row.result) if row.result else None,
    )
