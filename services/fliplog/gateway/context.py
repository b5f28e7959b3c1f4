"""All that the routes work with."""

from fastapi import Request

from fliplog.application.refusals import RefusalRecorder
from fliplog.gateway.analyses import Analyses
from fliplog.gateway.limits import Limits
from fliplog.gateway.rankings import Rankings
from fliplog.gateway.reading import Reading
from fliplog.gateway.relay import Relay
from fliplog.gateway.subscriptions import Subscriptions
from fliplog.ledger.execute import Ledger
from fliplog.queue.contract import Queue
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.settings import Settings
from fliplog.store.contract import Store
from fliplog.store.queries.identity import Identity


class GatewayContext:
    def __init__(
        self,
        store: Store,
        queue: Queue,
        identity: Identity,
        secret: str,
        settings: Settings,
        life: Lifetime,
    ) -> None:
        self.store, self.identity, self.secret = store, identity, secret
        self.settings, self.life = settings, life
        self.ledger = Ledger(store, identity.partitions, most_open=settings.max_open_matches)
        self.reading = Reading(self.ledger)
        self.rankings = Rankings(self.ledger)
        self.news = Subscriptions(queue)
        self.relay = Relay(store, queue, self.news, secret)
        self.analyses = Analyses(queue, self.news, self.reading, secret, life)
        self.backlog = queue.backlog
        self.limits = Limits(settings.rate_limit, settings.max_open_streams)
        self.refusals = RefusalRecorder(store)


def context_of(request: Request) -> GatewayContext:
    desk: GatewayContext = request.app.state.desk
    return desk
