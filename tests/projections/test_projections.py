import asyncio
import json
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fliplog.domain.match.view import views
from fliplog.features.matches.replay import replay
from fliplog.ledger.streams import StreamCache
from fliplog.projections.follow import LogFollower, OvertakenError, catch_up
from fliplog.projector.service import Projector
from fliplog.protocol.messages import encode
from fliplog.queue.memory import MemoryQueue
from fliplog.rules import SIZES
from fliplog.runtime.lifetime import Lifetime
from fliplog.store.rows import TurnRow
from tests.support.arena import RESIGN, SECRET, both_stores, move, until
from tests.support.outside import data_path
from tests.support.referee import Referee
from tests.support.worked_games import CASES, worked_game

SEATS = {"B": "alice", "W": "bob"}


async def stored(arena, match):
    """A match's stored board, and its views: the mover's as a new projector would offer it."""
    await catch_up(arena.store)
    [(board,)] = await arena.sql(f"SELECT board FROM matches WHERE match_id = '{match}'")
    state = (await StreamCache(arena.store).latest(match)).state
    seen = {view.you: encode(view) for view in views(state).values()}
    rows = await arena.sql(f"SELECT * FROM turns WHERE match_id = '{match}'")
    offers = await LogFollower(arena.store, {}).with_views([TurnRow(*row) for row in rows])
    assert len(offers) == (state.to_move is not None)
    seen |= {turn.agent_id: view for turn, view in offers}
    return board, {agent: json.loads(view) for agent, view in seen.items()}


@both_stores
@pytest.mark.slow
async def test_every_view_that_the_referee_works_out_is_given_exactly(arena):
    for name, arguments in CASES.items():
        game = worked_game(*arguments)
        match = await arena.match(size=game.size)
        assert (await stored(arena, match))[1] == game.start
        for step in game.steps:
            assert (await arena.send(step.agent, match, step.action)).status == "accepted"
            assert (await stored(arena, match))[1] == step.views, name


@pytest.mark.slow
@both_stores
@pytest.mark.outside_data("views.jsonl")
async def test_every_worked_view_is_given_exactly(arena):
    for line in data_path("views.jsonl").read_text().splitlines():
        game = json.loads(line)
        match = await arena.match(game["black"], game["white"], size=game["size"])
        assert (await stored(arena, match))[1] == game["start"]
        for step in game["steps"]:
            assert (await arena.send(step["agent"], match, step["action"])).status == "accepted"
            assert (await stored(arena, match))[1] == step["views"], game["name"]


async def test_random_games_replay_to_the_projected_state(arena):
    async def play(size, chance, length):
        referee, match, entries, legal = Referee(size), await arena.match(size=size), [], []
        while referee.to_move and len(entries) < length:
            legal.append(referee.legal_moves(referee.to_move))
            square = chance.choice(legal[-1])
            entries.append(arena.entry(SEATS[referee.to_move], match, move(*square), len(entries)))
            referee.play(square)
        cut = chance.randint(0, len(entries))
        for batch in (entries[:cut], entries[cut:]):
            assert not any(a.receipt.code for a in await arena.ledger.execute(batch))
            board, seen = await stored(arena, match)
        *before, last = [frame.match for frame in await replay(arena.store, match)]
        assert [list(views(m)[m.to_move].valid_moves) for m in before] == legal
        assert seen == {SEATS[mark]: json.loads(encode(v)) for mark, v in views(last).items()}
        assert board == "/".join("".join(c or "." for c in row) for row in referee.cells)
        assert (last.to_move, last.result is None) == (referee.to_move, bool(referee.to_move))

    @settings(max_examples=30, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(SIZES), st.integers(), st.integers(0, 150))
    def any_game(size, seed, length):
        asyncio.run_coroutine_threadsafe(play(size, Random(seed), length), loop).result()

    loop = asyncio.get_running_loop()
    await asyncio.to_thread(any_game)


async def test_a_page_never_ends_between_a_resignation_and_its_result(arena):
    matches = [await arena.match() for _ in range(40)]
    await arena.ledger.execute([arena.entry("bob", match, RESIGN) for match in matches])
    start = dict.fromkeys(range(8), 0)
    follower = LogFollower(arena.store, start, page_size=3)
    while (await follower.step(start)).events:
        assert not await arena.sql("SELECT * FROM matches WHERE version = 2")
    assert await arena.sql("SELECT count(*) FROM matches WHERE reason IS NOT NULL") == [(40,)]
    assert not await arena.sql("SELECT * FROM turns")


@both_stores
async def test_an_overtaken_projector_writes_nothing(arena):
    await catch_up(arena.store)
    cursors = dict(await arena.sql("SELECT partition, projected FROM cursors"))
    slow, match = LogFollower(arena.store, cursors), await arena.match()
    await catch_up(arena.store)
    await arena.send("alice", match, move(2, 3))
    with pytest.raises(OvertakenError):
        await slow.step(cursors)
    assert await arena.sql("SELECT turn_number FROM matches") == [(0,)]


@both_stores
async def test_what_was_projected_but_not_published_is_published_later(arena):
    open_match, ended = await arena.match(), await arena.match()
    await arena.send("bob", ended, RESIGN)
    await catch_up(arena.store)
    queue, life = MemoryQueue(8), Lifetime()
    async with queue.subscribe("events", None) as feed, queue.subscribe("turns", None) as turns:
        work = asyncio.create_task(
            Projector(arena.store, queue, arena.database.identity, SECRET).run(life)
        )
        bodies = sorted(body.encode() for (body,) in await arena.sql("SELECT body FROM events"))
        await until(lambda: len(feed.waiting) >= len(bodies))
        life.stop()
        await work
    assert sorted(message.value for message in feed.waiting) == bodies
    told = [json.loads(message.value) for message in turns.waiting]
    assert {(t["matchId"], t["agentId"], bool(t["result"]), bool(t["deadline"])) for t in told} == {
        (open_match, "alice", False, True),
        (ended, "alice", True, False),
        (ended, "bob", True, False),
    }
    assert set(told[0]) == {"matchId", "agentId", "view", "deadline", "result", "leftMs"}
