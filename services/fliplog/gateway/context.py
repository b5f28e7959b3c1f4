"""The components that all routes and pages of one gateway share."""

from functools import partial

from fliplog.features.command_history.refusals import RefusalRecorder
from fliplog.features.matches.awaited import Challenges
from fliplog.features.notes.writer import NoteWriter
from fliplog.features.presence.recorder import PresenceRecorder
from fliplog.gateway.http.authentication import Authenticator
from fliplog.gateway.http.cache import AnswerCache
from fliplog.gateway.http.limits import Limits
from fliplog.gateway.http.reads import CostlyReads
from fliplog.gateway.live.analyses import Analyses
from fliplog.gateway.live.commands import CommandSender
from fliplog.gateway.live.socket import Sockets
from fliplog.gateway.live.subscriptions import Subscriptions
from fliplog.gateway.live.turn_lag import TurnLag
from fliplog.gateway.live.watchers import Watchers
from fliplog.gateway.queries import Queries
from fliplog.gateway.reading.throttled_streams import ThrottledStreamCache
from fliplog.gateway.reports import Reports
from fliplog.gateway.tuning import DEFAULT_TUNING, Tuning
from fliplog.ledger.execute import Ledger
from fliplog.queue.contract import Queue
from fliplog.runtime.http.connections import connection_limit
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
        tuning: Tuning = DEFAULT_TUNING,
    ) -> None:
        self.store, self.identity, self.secret = store, identity, secret
        self.settings, self.tuning, self.life = settings, tuning, life
        self.ledger = Ledger(
            store,
            identity,
            max_open=settings.max_open_matches,
            kept_rejections=settings.kept_rejections,
        )
        buffer_bytes = settings.max_buffer_mb * 2**20
        self.limits = Limits(
            settings.rate_limit,
            settings.max_open_streams,
            connection_limit(),
            buffer_bytes,
            tuning.body_seconds,
        )
        self.activity = activity = ActivityTracker()
        cache = AnswerCache(buffer_bytes // 3)
        self.reads, self.live_match_reads = (
            CostlyReads(activity, cache),
            CostlyReads(activity, cache),
        )
        self.ledger.streams = ThrottledStreamCache(store, self.reads.gate)
        self.ledger.shown_streams = ThrottledStreamCache(store, self.reads.gate)
        self.queries = Queries(self.ledger, life.stalls, self.limits.work_rate)
        self.reports = Reports(self.ledger, cache)
        self.authenticator = Authenticator(secret, self.queries.stream)
        self.subscriptions = Subscriptions(queue, activity, TurnLag(secret, life.stalls))
        self.watchers = Watchers(store, self.subscriptions, activity, tuning.poll_seconds)
        self.notes = NoteWriter(self.ledger, settings.note_quota)
        self.commands = CommandSender(store, queue, self.notes, activity, secret, life, tuning)
        self.analyses = Analyses(
            queue, self.subscriptions, self.queries, self.reads, cache, secret, life
        )
        self.backlog = queue.backlog
        self.check_topics = partial(queue.check_topics, identity.partitions)
        self.refusals = RefusalRecorder(store)
        self.presence = PresenceRecorder(store)
        self.challenges = Challenges(self.ledger)
        self.sockets = Sockets(
            self.authenticator,
            self.limits,
            self.queries,
            self.subscriptions,
            self.commands,
            self.refusals,
            self.presence,
            identity,
            life,
        )
