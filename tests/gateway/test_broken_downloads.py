"""An outage in the middle of a download is no bug of ours, and must not pass for its end."""

import httpx
import pytest

from fliplog.errors import UnavailableError
from fliplog.gateway.api import marking
from tests.support.over_http import gateway
from tests.support.tournaments import create


async def test_an_outage_breaks_a_download_off_with_no_traceback(arena, monkeypatch, caplog):
    async def half(*_):
        yield "agentId\n"
        raise UnavailableError("Postgres is unavailable")

    monkeypatch.setattr(marking, "marks_csv", half)
    await arena.add("op", "operator")
    cup = await create(arena, "alice", "bob")
    async with gateway(arena) as http:
        with pytest.raises((httpx.RemoteProtocolError, httpx.ReadError)):
            await http.get(f"/v1/tournaments/{cup}/marks", "op")
        assert (await http.get(f"/v1/tournaments/{cup}")).is_success
    assert not [record for record in caplog.records if record.exc_info]
