"""Finding invitations. They have no projection, so that a withdrawal shows at once."""

from sqlalchemy import Connection, select

from fliplog.domain.invitation import invitation_stream
from fliplog.store.tables import events


def ids_after(connection: Connection, after: str, limit: int) -> list[str]:
    """The ids of the next invitations past this id, in the order of their bytes."""
    stream_id = events.c.stream_id
    query = select(stream_id).where(
        stream_id > invitation_stream(after),
        stream_id < invitation_stream("~"),
        events.c.version == 1,
    )
    found = connection.scalars(query.order_by(stream_id).limit(limit))
    return [each.removeprefix(invitation_stream("")) for each in found]
