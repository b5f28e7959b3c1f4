from collections import defaultdict

import pytest

from fliplog.domain.commands import CreateMatch
from fliplog.rules import Square
from tests.support.arena import until
from tests.support.referee import Referee

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["command", "projector", "bot"])
async def test_matches_finish_after_kill_9_with_no_move_lost_or_doubled(arena, cluster, name):
    [alice] = await arena.new_agents(1)
    service, chosen = cluster.services[name], defaultdict(dict)
    doomed = service.pid

    def choose(turn):
        view = turn["view"]
        if view["turnNumber"] >= 20 and service.pid == doomed:
            service.kill()
            service.start(wait=False)
        return chosen[turn["matchId"]].setdefault(view["turnNumber"], view["validMoves"][-1])

    async with arena.consumer("turns") as turns:
        match_ids = await arena.new_matches([CreateMatch(alice, "random")] * 10)
        endings = await arena.play(turns, match_ids, choose)

    assert service.pid != doomed
    for match_id in match_ids:
        placed = [e for e in await arena.events(match_id) if e["type"] == "DiscPlaced"]
        squares = [[event["data"]["row"], event["data"]["col"]] for event in placed]
        referee = Referee()
        for square in squares:
            referee.play(Square(*square))
        assert referee.to_move is None
        assert endings[match_id]["result"]["reason"] == "completed"
        assert [e["commandId"] for e in placed] == [f"{match_id}:{n}" for n in range(len(placed))]
        hers = {n: squares[n] for n, event in enumerate(placed) if event["actor"] == alice}
        assert hers == chosen[match_id]


async def test_the_feed_has_every_event_though_the_projector_dies_before_publishing(arena, cluster):
    black, white = await arena.new_agents(2)
    await arena.settled()

    async def committed_but_unpublished():
        return any(at.projected > at.published for at in await arena.progress())

    # Events go out only after their turns are acknowledged, which a frozen broker never does.
    cluster.kafka.pause()
    try:
        match_ids = await arena.new_matches([CreateMatch(black, white, opening="f5d6")] * 10)
        await until(committed_but_unpublished)
        cluster.services["projector"].kill()
    finally:
        cluster.kafka.resume()
    assert (await feed(arena)).keys().isdisjoint(match_ids)
    cluster.start("projector")
    await arena.settled()

    logged = defaultdict(list)
    for stream_id, body in await arena.sql("SELECT stream_id, body FROM events ORDER BY version"):
        logged[stream_id].append(body)
    assert await feed(arena) == logged


async def feed(arena):
    """Each stream's events in the order in which they first appear."""
    streams = defaultdict(dict)
    for record in await arena.read("events"):
        streams[record.key.decode()].setdefault(record.value.decode())
    return {stream_id: list(bodies) for stream_id, bodies in streams.items()}
