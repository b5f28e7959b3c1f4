"""An agent's figures: the use case, the command, the route and the page."""

import csv
import io

import msgspec
import pytest

from fliplog.domain.clock import Clock
from fliplog.domain.commands import AbortMatch, AnnulMatch, StartGame
from fliplog.features.notes.reading import NOBODY, OPERATOR
from fliplog.features.stats.figures import MAX_NUMBER_NAMES, Tally
from fliplog.features.stats.reading import read_stats
from fliplog.gateway.reports import STATS_MATCHES
from fliplog.projections.follow import catch_up
from tests.support.arena import RESIGN, both_stores, move, until
from tests.support.command_line import fliplog, on_terminal
from tests.support.over_http import gateway, problem
from tests.support.tournaments import create


async def figures(arena, agent_id="alice", reader=OPERATOR, **options):
    await catch_up(arena.store)
    return msgspec.to_builtins((await read_stats(arena.store, agent_id, reader, **options)).stats)


async def play_out(arena, match_id):
    """Play each side's first legal move until the match is over."""
    while (match := await arena.state(match_id)).to_move:
        square = match.board.legal_moves(match.to_move)[0]
        await arena.send(match.players[match.to_move], match_id, move(*square))


async def send_note(http, match_id, **body):
    sent = await http.post(f"/v1/matches/{match_id}/notes", "alice", {"turnNumber": 0, **body})
    assert sent.is_success, sent.text


def nonzero(counts):
    return {kind: count for kind, count in counts.items() if count}


@both_stores
async def test_only_chosen_moves_and_results_that_stand_are_counted(arena):
    won = await arena.match(opening="f5d6")
    for action in (move(0, 0), move(3, 3), move(9, 9), {"type": "dance"}, move(2, 2), move(0, 0)):
        await arena.send("alice", won, action)  # The last is out of turn, which is no fault.
    await arena.send("bob", won, RESIGN)
    forfeited = await arena.match("bob", "alice", opening="f5", max_illegal_moves=1)
    await arena.send("alice", forfeited, move(0, 0))
    await arena.send("alice", await arena.match("bob", "alice"), RESIGN)  # Not on her turn.
    _, aborted, annulled = left_out = [await arena.match() for _ in range(3)]
    for match_id in left_out:
        await arena.send("alice", match_id, move(0, 0))
    await arena.order(AbortMatch(), aborted)
    await arena.send("alice", annulled, RESIGN)
    await arena.order(AnnulMatch("A test"), annulled)

    found = await figures(arena)
    assert (found["matches"], found["turns"], found["thinking"]["moves"]) == (3, 2, 1)
    assert found["leftOut"] == {"inPlay": 1, "aborted": 1, "annulled": 1}
    assert found["asBlack"] == {"wins": 1, "draws": 0, "losses": 0}
    assert found["asWhite"] == {"wins": 0, "draws": 0, "losses": 2}
    assert found["illegal"] == {"count": 4, "perTurn": 2}
    assert found["unreadable"] == {"count": 1, "perTurn": 0.5}
    assert nonzero(found["faults"]) == {"illegal_move": 4, "unreadable": 1}
    assert nonzero(found["fatalFaults"]) == {"illegal_move": 1}
    assert nonzero((await figures(arena, "bob"))["faults"]) == {}


async def test_thinking_time_is_what_the_clock_charged(arena):
    match_id = await arena.match(size=4)
    async with gateway(arena, "projector") as http:
        while (match := await arena.state(match_id)).to_move:
            mover = match.players[match.to_move]
            await until(lambda mover=mover: http.turns(mover))
            await http.act(mover, match_id, move(*match.board.legal_moves(match.to_move)[0]))
    moves = [e["data"] for e in await arena.events(match_id) if e["type"] == "DiscPlaced"]
    times = sorted(each["chargedMs"] for each in moves if each["mark"] == "B")
    assert (await figures(arena))["thinking"] == {
        "moves": len(times),
        "meanMs": round(sum(times) / len(times), 1),
        "medianMs": (times[len(times) // 2] + times[(len(times) - 1) // 2]) / 2,
        "slowestMs": times[-1],
    }


@pytest.mark.slow
async def test_a_time_out_is_one_fault_whether_or_not_the_client_names_it(arena):
    silent, named = [await arena.match(clock=Clock(per_move_ms=1)) for _ in range(2)]
    async with gateway(arena, "projector") as http:
        await until(lambda: arena.result(silent))
        await until(lambda: arena.result(named))
        await send_note(http, named, fault={"kind": "crashed"})
        await send_note(http, named, fault={"kind": "out_of_memory", "fatal": True})
    found = await figures(arena, reader=NOBODY)
    assert found["turns"] == 2
    assert nonzero(found["faults"]) == {"crashed": 1, "too_slow": 1, "out_of_memory": 1}
    assert nonzero(found["fatalFaults"]) == {"too_slow": 1, "out_of_memory": 1}


@both_stores
async def test_private_numbers_reach_only_their_agent_and_operators(arena):
    await arena.add("root", "operator")
    match_id = await arena.match()
    async with gateway(arena) as http:

        async def sums(caller):
            await catch_up(arena.store)
            numbers = (await http.get("/v1/agents/ALICE/stats", caller)).json()["numbers"]
            return {name: number["sum"] for name, number in numbers.items()}

        await send_note(http, match_id, numbers={"tokens": 700, "secret": 1})
        await send_note(http, match_id, numbers={"tokens": 50, "<i>": 0.5}, public=True)
        assert await sums("bob") == {}
        await arena.send("alice", match_id, RESIGN)
        for caller in ("alice", "root"):
            assert await sums(caller) == {"tokens": 750, "secret": 1, "<i>": 0.5}
        for caller in ("bob", None):
            assert await sums(caller) == {"tokens": 50, "<i>": 0.5}
        page = (await http.get("/agents/alice")).text
        assert "&lt;i&gt;" in page
        assert "secret" not in page
        assert problem(await http.get("/v1/agents/nobody/stats")) == (404, "not_found")

        await send_note(http, match_id, numbers={"=1,2": 3})
    [row] = csv.DictReader(io.StringIO(fliplog("agent", "stats", "alice", "--csv").out))
    assert (row["numbers.tokens.mean"], row["numbers.=1,2.sum"]) == ("375", "3")
    assert row["asBlack.losses"] == "1"


async def test_the_gateway_counts_only_the_newest_matches_and_says_so(arena):
    for _ in range(STATS_MATCHES - 2):
        await arena.send("bob", await arena.match(), RESIGN)
    async with gateway(arena) as http:
        for expected in [(STATS_MATCHES - 1, True), (STATS_MATCHES, True), (STATS_MATCHES, False)]:
            await arena.send("bob", await arena.match(), RESIGN)
            await catch_up(arena.store)
            found = (await http.get("/v1/agents/alice/stats")).json()
            assert (found["matches"], found["complete"]) == expected
    assert (await figures(arena))["matches"] == STATS_MATCHES + 1


def test_an_agent_cannot_grow_its_figures_without_bound_by_naming_numbers():
    tally = Tally("alice")
    for name in [*range(2 * MAX_NUMBER_NAMES), 0]:
        tally.add_numbers({str(name): 1})
    numbers = tally.stats(None, complete=True).numbers
    assert (len(numbers), numbers["0"].sum) == (MAX_NUMBER_NAMES, 2)


@pytest.mark.slow
async def test_the_command_analyses_a_tournaments_chosen_moves(arena):
    await play_out(arena, await arena.match(size=4))
    cup = await create(arena, "alice", "bob")
    match_id = (await arena.order(StartGame(cup, 1, "alice", "bob"))).match_id
    await play_out(arena, match_id)
    reviews = fliplog("analyze", match_id, "--json").json()["moves"]
    asked = ("agent", "stats", "--tournament", cup[:6], "--analyze")
    for mark, found in zip("BW", fliplog(*asked, "--json").json(), strict=True):
        lost = [each["lost"] for each in reviews if each["mark"] == mark and not each["opening"]]
        assert (found["tournamentId"], found["matches"]) == (cup, 1)
        assert found["analysis"] == {
            "moves": found["thinking"]["moves"],
            "discsLost": sum(lost),
            "discsLostPerMove": round(sum(lost) / len(lost), 2),
            "blunders": sum(discs >= 8 for discs in lost),
        }
    shown = on_terminal(*asked)
    assert "Analysing" in shown
    assert "BLUNDERS" in shown
    assert "There is no agent 'carol'" in fliplog("agent", "stats", "carol", exits=1).err
