import json

import pytest

from fliplog.domain.commands import CreateMatch
from fliplog.protocol.signatures import sign
from tests.support.arena import until
from tests.support.outside import archive_score, finished_wthor_games
from tests.support.worked_games import CASES, worked_game


async def test_200_seeded_games_at_once_have_the_referees_views_and_results(arena):
    cases = [case for case in CASES.values() if len(case) == 2]
    cases += [((4, 6, 8)[seed % 3], seed) for seed in range(1000, 1200 - len(cases))]
    agents = await arena.new_agents(20)
    seats = [CreateMatch(agents[n % 20], agents[(n + 1) % 20], cases[n][0]) for n in range(200)]
    games = [
        worked_game(*case, black=seat.black, white=seat.white)
        for case, seat in zip(cases, seats, strict=True)
    ]

    def check_and_answer(turn):
        game, number = game_of[turn["matchId"]], turn["view"]["turnNumber"]
        views = game.steps[number - 1].views if number else game.start
        assert turn["view"] == views[turn["agentId"]]
        return game.steps[number].action["row"], game.steps[number].action["col"]

    async with arena.consumer("turns") as turns:
        game_of = dict(zip(await arena.new_matches(seats), games, strict=True))
        endings = await arena.play(turns, game_of, check_and_answer)

    for match_id, game in game_of.items():
        ending = endings[match_id]
        assert ending["view"] == game.steps[-1].views[ending["agentId"]]
        assert ending["result"] == game.result


@pytest.mark.slow
@pytest.mark.outside_data("wthor")
async def test_200_tournament_games_at_once_end_with_the_archives_scores(arena):
    games = finished_wthor_games(200)
    agents = await arena.new_agents(20)
    async with arena.consumer("turns") as turns:
        seats = [CreateMatch(agents[n % 20], agents[(n + 1) % 20]) for n in range(200)]
        game_of = dict(zip(await arena.new_matches(seats), games, strict=True))
        endings = await arena.play(
            turns, game_of, lambda turn: game_of[turn["matchId"]][0][turn["view"]["turnNumber"]]
        )

    for match_id, (moves, score) in game_of.items():
        view, result = endings[match_id]["view"], endings[match_id]["result"]
        discs = [mark for row in view["board"] for mark in row]
        assert (result["reason"], view["turnNumber"]) == ("completed", len(moves))
        assert archive_score(discs.count("B"), discs.count("W")) == score


async def test_classic_plays_greedy_to_the_end(arena, cluster):
    match_id = cluster.cli("match", "create", "classic", "greedy", "--size", "4")

    await until(lambda: arena.result(match_id))

    ending = (await arena.events(match_id))[-1]
    assert (ending["type"], ending["data"]["reason"]) == ("MatchEnded", "completed")


async def test_a_bot_ignores_a_forged_turn(arena):
    [alice] = await arena.new_agents(1)
    async with arena.consumer("turns") as turns:
        match_id = await arena.match(alice, "greedy", size=4)
        while (turn := json.loads((offer := await turns.getone()).value))["matchId"] != match_id:
            pass
        # A bot that believed this would answer it, and take each real turn for superseded.
        view = {**turn["view"], "you": "greedy", "turnNumber": 99}
        forged = json.dumps({**turn, "agentId": "greedy", "view": view}).encode()
        epoch = dict(offer.headers)["epoch"].decode()
        for signature in (None, sign(arena.tokens[alice], "turn", forged)):
            await arena.post(match_id, forged, signature, "turns", agent="greedy", epoch=epoch)
        await arena.producer.flush()
        square = dict(zip(("row", "col"), turn["view"]["validMoves"][0], strict=True))
        await arena.post(match_id, *arena.command(alice, match_id, {"type": "move", **square}))
        endings = await arena.play(turns, [match_id], lambda turn: turn["view"]["validMoves"][0])

    assert endings[match_id]["result"]["reason"] == "completed"
    rejected = f"SELECT code FROM receipts WHERE match_id = '{match_id}' AND code IS NOT NULL"
    assert await arena.sql(rejected) == []
