"""Looking inside a gateway that runs in the test's own process."""

from contextlib import asynccontextmanager

from fliplog.gateway.context import GatewayContext
from fliplog.ledger.execute import trusted
from fliplog.runtime.clock import now
from tests.support.over_http import gateway


def record_calls(monkeypatch, owner, name):
    """A list that gains the arguments of each call of a method."""
    calls, method = [], getattr(owner, name)

    def recording(*args, **kwargs):
        calls.append(args)
        return method(*args, **kwargs)

    monkeypatch.setattr(owner, name, recording)
    return calls


@asynccontextmanager
async def gateway_and_context(arena, monkeypatch, *more_services):
    """A client of a running gateway, and that gateway's context."""
    made = record_calls(monkeypatch, GatewayContext, "__init__")
    async with gateway(arena, *more_services) as http:
        yield http, made[0][0]


async def execute_all(arena, actions, actor="@cli:test", match_ids=None):
    """The receipts of many actions in one batch, which must all be accepted."""
    pairs = zip(actions, match_ids or [None] * len(actions), strict=True)
    batch = [trusted(actor, action, now(), match_id) for action, match_id in pairs]
    receipts = [answered.receipt for answered in await arena.ledger.execute(batch)]
    assert [receipt.message for receipt in receipts if receipt.code] == []
    return receipts
