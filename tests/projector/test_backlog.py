"""Play comes first: imports and the feed's backlog go in small pieces, and rest."""

import pytest

from fliplog.features.imports import importing as import_games
from fliplog.features.imports.importing import Importer
from fliplog.ledger.uptime import read_uptime
from fliplog.projections.follow import LogFollower, catch_up
from fliplog.projector.publisher import EVENTS_PER_PAGE_DURING_PLAY, Publisher
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime import pacing
from fliplog.runtime.clock import now
from fliplog.runtime.pacing import ActivityTracker, Throttle
from fliplog.store.queries import projections, seeks
from tests.support.arena import SECRET, move
from tests.support.gateway_parts import record_calls

GAMES = 60


@pytest.fixture
def games(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("f5d6c3d3c4f4c5b3c2\n" * GAMES)
    return path


class EndlessPlay(ActivityTracker):
    is_on = True


class RestAfterEachSlice(Throttle):
    owed = 0

    def end(self):
        self.owed = 3600


async def test_a_turn_goes_out_before_the_feeds_backlog_which_rests_between_small_pages(
    arena, games
):
    games.write_text(games.read_text() * 3)
    throttle = RestAfterEachSlice(EndlessPlay())
    await Importer(arena.ledger, "@cli:op").load_all([games], lambda _: None)
    match = await arena.match()
    await catch_up(arena.store)
    progress, queue = await arena.store.read(projections.progress), MemoryQueue(1)
    follower = LogFollower(arena.store, {p: at.projected for p, at in progress.items()})
    publisher = Publisher(
        arena.store,
        queue,
        SECRET,
        arena.database.identity,
        dict.fromkeys(progress, 0),
        throttle=throttle,
    )
    await arena.send("alice", match, move(2, 3))
    async with queue.subscribe("events", None) as feed, queue.subscribe("turns", None) as turns:
        uptime = await arena.store.read(read_uptime, now())
        await publisher.announce(await follower.step(publisher.published), uptime)
        assert (len(turns.waiting), len(feed.waiting)) == (1, 0)

        assert await publisher.catch_up(follower.projected) > 0
        sent = await feed.take(1000, 0)
        assert 0 < len(sent) <= EVENTS_PER_PAGE_DURING_PLAY
        assert await publisher.catch_up(follower.projected) > 0
        assert not feed.waiting

        throttle.owed = 0
        while await publisher.catch_up(follower.projected) is not None:
            assert 0 < len(feed.waiting) <= EVENTS_PER_PAGE_DURING_PLAY
            sent += await feed.take(1000, 0)
            throttle.owed = 0
    logged = await arena.sql("SELECT body FROM events")
    assert sorted(message.value.decode() for message in sent) == sorted(b for (b,) in logged)


@pytest.mark.parametrize(("is_played", "batches"), [(False, [10, 50]), (True, [3] * 20)])
async def test_an_import_beside_play_goes_a_few_games_at_a_time_and_leaves_few_unprojected(
    arena, games, monkeypatch, is_played, batches
):
    monkeypatch.setattr(pacing, "QUIET_SECONDS", 3600)
    monkeypatch.setattr(import_games, "PLAY_MS", 3_600_000)
    if is_played:
        await arena.match()
        await catch_up(arena.store)
    importer, unprojected = Importer(arena.ledger, "@cli:op"), []
    executed = record_calls(monkeypatch, arena.ledger, "execute")

    async def rest(pace):
        assert pace.activity.is_on == is_played
        opened, _ = await arena.store.read(seeks.unprojected, ["MatchCreated"], [])
        unprojected.append(len(opened))

    monkeypatch.setattr(Throttle, "rest", rest)
    await importer.load_all([games], lambda _: None)
    assert sorted(len(commands) for commands, *_ in executed) == batches
    if is_played:  # Otherwise several batches are under way at once.
        assert max(unprojected) <= 3
