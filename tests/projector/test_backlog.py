"""Play comes first: imports and the feed's backlog go in small pieces, and rest."""

import itertools

import pytest

from fliplog.features.imports import importing as import_games
from fliplog.features.imports.importing import Importer
from fliplog.ledger.uptime import read_uptime
from fliplog.projections.follow import LogFollower, catch_up
from fliplog.projector import publisher as publishing
from fliplog.projector.publisher import Publisher
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime import pacing
from fliplog.runtime.clock import now
from fliplog.runtime.pacing import Throttle
from fliplog.store.queries import projections, seeks
from tests.support.arena import SECRET, move

GAMES = 60


@pytest.fixture
def games(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("f5d6c3d3c4f4c5b3c2\n" * GAMES)
    return path


@pytest.fixture(autouse=True)
def _play_goes_on(monkeypatch):
    monkeypatch.setattr(pacing, "QUIET_SECONDS", 3600)
    monkeypatch.setattr(import_games, "PLAY_MS", 3_600_000)


async def test_a_turn_goes_out_before_the_feeds_backlog_which_rests_between_small_pages(
    arena, games, monkeypatch
):
    monkeypatch.setattr(publishing, "PAGE_BESIDE_PLAY", 10)
    await Importer(arena.ledger, "@cli:op").load_all([games], lambda _: None)
    match = await arena.match()
    await catch_up(arena.store)
    progress, queue = await arena.store.read(projections.progress), MemoryQueue(1)
    follower = LogFollower(arena.store, {p: at.projected for p, at in progress.items()})
    publisher = Publisher(
        arena.store, queue, SECRET, arena.database.identity, dict.fromkeys(progress, 0)
    )
    await arena.send("alice", match, move(2, 3))
    async with queue.subscribe("events", None) as feed, queue.subscribe("turns", None) as turns:
        uptime = await arena.store.read(read_uptime, now())
        await publisher.announce(await follower.step(publisher.published), uptime)
        assert (len(turns.waiting), len(feed.waiting)) == (1, 0)

        monkeypatch.setattr(pacing, "REST_FOR_EACH_SECOND", 10**9)
        monkeypatch.setattr(pacing, "MAX_REST_SECONDS", 3600)
        assert await publisher.catch_up(follower.projected) > 0
        sent = await feed.take(1000, 0)
        assert 0 < len(sent) <= 10
        assert await publisher.catch_up(follower.projected) > 0
        assert not feed.waiting

        monkeypatch.setattr(Throttle, "owed", 0)
        while await publisher.catch_up(follower.projected) is not None:
            assert 0 < len(feed.waiting) <= 10
            sent += await feed.take(1000, 0)
    logged = await arena.sql("SELECT body FROM events")
    assert sorted(message.value.decode() for message in sent) == sorted(b for (b,) in logged)


@pytest.mark.parametrize(("is_played", "batches"), [(False, [50, 10]), (True, [3] * 20)])
async def test_an_import_beside_play_goes_a_few_games_at_a_time_and_leaves_few_unprojected(
    arena, games, monkeypatch, is_played, batches
):
    if is_played:
        await arena.match()
        await catch_up(arena.store)
    importer, totals, unprojected = Importer(arena.ledger, "@cli:op"), [0], []

    async def rest(pace):
        assert pace.activity.is_on == is_played
        totals.append(importer.tally.imported)
        opened, _ = await arena.store.read(seeks.unprojected, ["MatchCreated"], [])
        unprojected.append(len(opened))

    monkeypatch.setattr(Throttle, "rest", rest)
    await importer.load_all([games], lambda _: None)
    assert [b - a for a, b in itertools.pairwise(totals)] == batches
    assert max(unprojected) <= batches[0]
