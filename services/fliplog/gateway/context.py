"""What the routes and pages of one gateway share."""

from functools import partial

from fliplog.application.note_writer import NoteWriter
from fliplog.application.refusals import RefusalRecorder
from fliplog.features.presence.recorder import PresenceRecorder
from fliplog.gateway.analyses import Analyses
from fliplog.gateway.http.limits import Limits
from fliplog.gateway.http.reads import CostlyReads
from fliplog.gateway.live.commands import CommandSender
from fliplog.gateway.live.pipeline import Pipeline
from fliplog.gateway.live.subscriptions import Subscriptions
from fliplog.gateway.live.watchers import Watchers
from fliplog.gateway.queries import Queries
from fliplog.ledger.execute import Ledger
from fliplog.queue.contract import Queue
from fliplog.runtime.connections import connection_limit
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.pacing import ActivityTracker
from fliplog.runtime.settings import Settings
from fliplog.store.contract import Store
from fliplog.store.queries.identity import Identity


class GatewayContext:
    """The gateway's store, settings and components, wired together."""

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
        self.ledger = Ledger(
            store,
            identity,
            most_open=settings.max_open_matches,
            kept_rejections=settings.kept_rejections,
        )
        self.activity = ActivityTracker()
        self.reads = CostlyReads(self.activity)
        self.queries = Queries(self.ledger)
        self.subscriptions = Subscriptions(queue, self.activity)
        self.watchers = Watchers(store, self.subscriptions, self.activity)
        self.commands = CommandSender(store, queue, self.subscriptions, secret, life)
        self.analyses = Analyses(queue, self.subscriptions, self.queries, self.reads, secret, life)
        self.backlog = queue.backlog
        self.check_topics = partial(queue.check_topics, identity.partitions)
        self.limits = Limits(settings.rate_limit, settings.max_open_streams, connection_limit())
        self.notes = NoteWriter(self.ledger, settings.note_quota)
        self.pipeline = Pipeline(store, queue, self.notes, secret, life)
        self.refusals = RefusalRecorder(store)
        self.presence = PresenceRecorder(store)
