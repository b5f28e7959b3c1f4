"""Where our own code raises on one command, stream, turn or tournament, that alone fails."""

import pytest
from structlog.testing import capture_logs

from fliplog.arena.director import Director
from fliplog.bot import service as bot_service
from fliplog.command import service as command_service
from fliplog.command.matchmaker import Matchmaker
from fliplog.domain.clock import Clock
from fliplog.domain.commands import AbortMatch, RegisterAgent
from fliplog.domain.handlers import matches as handlers
from fliplog.features.command_history import queries as command_history
from fliplog.host.tournament import TournamentHost
from fliplog.ledger.execute import trusted
from fliplog.projections import follow
from fliplog.projections.rebuild import rebuild
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.thinkers import Thinker
from fliplog.store.queries import projections
from tests.support.arena import SECRET, both_stores, move, on_postgres, until
from tests.support.command_line import fliplog
from tests.support.tournaments import create


def break_for(patch, owner, name, is_victim):
    """Give a function a bug that strikes the calls whose arguments `is_victim` picks."""
    sound = getattr(owner, name)

    def buggy(*arguments, **named):
        if is_victim(*arguments):
            raise ZeroDivisionError("a bug of ours")
        return sound(*arguments, **named)

    patch.setattr(owner, name, buggy)


def errors(logs, event, key):
    return {line[key] for line in logs if line["event"] == event and line.get("exc_info")}


@both_stores
async def test_a_command_that_raises_is_rejected_for_good_and_its_batch_commits(arena, monkeypatch):
    matches = [await arena.match() for _ in range(5)]
    batch = [arena.entry("alice", match, move(2, 3)) for match in matches]
    batch += [arena.entry("bob", match, move(2, 2)) for match in matches]
    with monkeypatch.context() as patch, capture_logs() as logs:
        break_for(patch, handlers, "decide_action", lambda _, sent, __: sent == batch[2].command)
        receipts = [each.receipt for each in await arena.ledger.execute(batch)]
    codes = [None, None, "internal", None, None, None, None, "not_your_turn", None, None]
    assert [receipt.code for receipt in receipts] == codes
    assert [len(await arena.events(match)) for match in matches] == [3, 3, 1, 3, 3]
    assert errors(logs, "command failed", "matchId") == {matches[2]}
    assert [each.receipt for each in await arena.ledger.execute(batch)] == receipts


@on_postgres
async def test_a_command_that_only_the_database_refuses_fails_alone(arena):
    await arena.sql("ALTER TABLE events ADD CHECK (stream_id <> 'agent:doomed')")
    batch = [trusted("@test", RegisterAgent(name), now()) for name in ("one", "doomed", "two")]
    outcomes = await arena.ledger.execute(batch)
    assert [each.receipt.code for each in outcomes] == [None, "internal", None]
    assert await arena.ledger.agent("two")


async def test_our_own_command_may_succeed_under_its_id_once_the_bug_is_gone(arena, monkeypatch):
    batch = [trusted("@clock", AbortMatch(), now(), await arena.match(), None, "a fixed id")]
    with monkeypatch.context() as patch:
        break_for(patch, handlers, "decide_action", lambda *_: True)
        assert (await arena.ledger.execute(batch))[0].receipt.code == "internal"
    assert (await arena.ledger.execute(batch))[0].receipt.status == "accepted"


async def test_a_message_whose_reading_raises_is_refused_alone(arena, monkeypatch):
    match, queue = await arena.match(), MemoryQueue(8)
    sent = [arena.entry("alice", match, move(2, 3), command_id=each) for each in ("bad", "good")]
    break_for(monkeypatch, command_service, "read_command", lambda text: '"bad"' in text)
    intake = command_service.Intake(arena.ledger, queue, "1", SECRET, Matchmaker(arena.ledger))
    await intake.handle([Message(match, e.signed, {"signature": e.signature}, now()) for e in sent])
    await intake.refusals.flush()
    assert (await arena.events(match))[-1]["commandId"] == "good"
    claim = command_history.RefusalKind.claiming("queue", "internal", "alice")
    assert await arena.store.read(command_history.refusal_counts) == {claim: 1}


async def projected_matches(arena):
    await follow.catch_up(arena.store)
    progress = (await arena.store.read(projections.progress)).values()
    assert all(at.projected == at.appended for at in progress)
    return {match for (match,) in await arena.sql("SELECT match_id FROM turns")}


@both_stores
async def test_a_stream_that_raises_is_left_out_alone_until_a_rebuild(arena, monkeypatch):
    doomed, *sound = [await arena.match() for _ in range(12)]
    with monkeypatch.context() as patch, capture_logs() as logs:
        break_for(patch, follow, "match_row", lambda match_id, *_: match_id == doomed)
        assert await projected_matches(arena) == set(sound)
    assert errors(logs, "stream left out", "streamId") == {doomed}
    before = fliplog("status", "--json", exits=1).json()
    assert before["figures"]["leftOutStreams"] == 1 and doomed in before["problems"][-1]["message"]
    assert [tally async for tally in rebuild(arena.store)][-1].mended == 2
    assert await projected_matches(arena) == {doomed, *sound}
    after = fliplog("status", "--json", exits=1).json()
    assert [problem["code"] for problem in after["problems"]] == ["server_down"]


@on_postgres
async def test_a_row_that_only_the_database_refuses_is_left_out_alone(arena):
    doomed, *sound = [await arena.match() for _ in range(12)]
    await arena.sql(f"ALTER TABLE matches ADD CHECK (match_id <> '{doomed}')")
    assert await projected_matches(arena) == set(sound)


@pytest.mark.parametrize("bot", ["greedy", "classic"])
async def test_a_turn_that_raises_stops_no_other_and_is_tried_again(arena, monkeypatch, bot):
    monkeypatch.setenv("FLIPLOG_BOT_THINKERS", "1")
    monkeypatch.setattr("fliplog.projector.publisher.REOFFER_MS", 200)
    clock = Clock(per_move_ms=300_000)
    async with arena.running():
        with monkeypatch.context() as patch, capture_logs() as logs:
            break_for(patch, bot_service, "choose_move", lambda _, board, __: board.size == 6)
            break_for(patch, Thinker, "choose", lambda _, __, board, *___: board.size == 6)
            doomed = await arena.match(bot, "alice", size=6, clock=clock)
            await until(lambda: errors(logs, "turn failed", "matchId") == {doomed})
            sound = await arena.match(bot, "random", size=4)
            assert (await until(lambda: arena.result(sound))).reason == "completed"
            assert len(await arena.events(doomed)) == 1

        async def moved():
            return len(await arena.events(doomed)) == 2

        await until(moved)


async def test_a_tournament_that_raises_stops_no_other(arena, monkeypatch):
    doomed, sound = [await create(arena, "greedy", "random") for _ in range(2)]
    break_for(monkeypatch, Director, "advance", lambda _, id_, *__: id_ == doomed)
    break_for(monkeypatch, TournamentHost, "__init__", lambda _, __, id_, *___: id_ == doomed)

    async def ended():
        return (await arena.state(f"tournament:{sound}")).ended

    async with arena.running():
        assert (await until(ended)).reason == "completed"
    assert len(await arena.events(f"tournament:{doomed}")) == 1
