"""Snapshots of long tournaments save readers time, and change nothing that they see."""

import hashlib
import zlib
from dataclasses import is_dataclass
from typing import get_args, get_type_hints

import pytest
from msgspec import Struct, msgpack
from msgspec.structs import replace

from fliplog.domain.commands import CancelTournament, DisqualifyEntrant, StartGame
from fliplog.domain.tournament.schedule import each_game
from fliplog.domain.tournament.state import Tournament
from fliplog.features.operations.setup import upgrade_database
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.reading import read_report
from fliplog.ledger.streams import read_bodies, steps
from fliplog.projections import snapshots
from fliplog.projections.follow import catch_up
from fliplog.projections.rebuild import rebuild
from fliplog.projections.snapshot_format import FORMAT, decode, encode, is_same
from tests.audit.tampering import found
from tests.support.arena import both_stores, until
from tests.support.gateway_parts import execute_all, record_calls
from tests.support.seasons import check, hold_a_season, open_season, play_due
from tests.support.tournaments import (
    create,
    hold_a_tournament,
    play_game,
    report,
    rerun_a_program,
    rule_on_a_tournament,
)

GAMES = snapshots.EVENTS_PER_SNAPSHOT


async def long_tournament(arena):
    """A running tournament with one result, and just enough events for a snapshot."""
    tournament_id = await create(arena, "alice", "bob", games=GAMES, concurrency=GAMES)
    await play_game(arena, tournament_id, 1)
    schedule = (await find_tournament(arena.ledger, tournament_id)).schedule
    starts = [StartGame(tournament_id, n, *schedule.fixture(n)[:2]) for n in range(2, GAMES)]
    await execute_all(arena, starts)
    return tournament_id


async def cold_report(arena, tournament_id):
    return await read_report(arena.another_ledger(), tournament_id)


async def stored(arena):
    return await arena.sql("SELECT stream_id, state FROM snapshots")


@both_stores
async def test_a_new_reader_reads_only_the_events_after_the_snapshot(arena, monkeypatch):
    tournament_id = await long_tournament(arena)
    stream_id = f"tournament:{tournament_id}"
    await catch_up(arena.store)
    await play_game(arena, tournament_id, GAMES, loser="alice")
    await arena.order(DisqualifyEntrant(tournament_id, "bob", "Not his own work"))
    expected = await report(arena, tournament_id)
    reads = record_calls(monkeypatch, arena.store, "streams")
    assert await cold_report(arena, tournament_id) == expected
    assert min(wanted[stream_id] for wanted, _ in reads if stream_id in wanted) > GAMES


async def test_the_projector_an_upgrade_and_a_rebuild_store_the_same_snapshot(arena):
    tournament_id = await long_tournament(arena)
    await arena.order(CancelTournament(tournament_id))
    async with arena.running("projector"):
        await until(lambda: stored(arena))
        await catch_up(arena.store)
    projected = await stored(arena)
    await arena.sql("DELETE FROM snapshots")
    await upgrade_database(arena.store, str)
    assert await stored(arena) == projected
    await arena.sql("UPDATE snapshots SET state = x'00'")
    await arena.sql("INSERT INTO snapshots VALUES ('tournament:stray', 1, x'00')")
    async for _ in rebuild(arena.store):
        pass
    assert await stored(arena) == projected


async def test_a_snapshot_that_is_damaged_or_of_another_log_is_passed_over(arena):
    tournament_id = await hold_a_tournament(arena)
    stream_id, expected = f"tournament:{tournament_id}", await report(arena, tournament_id)
    true = await arena.ledger.streams.latest(stream_id)
    false = replace(true, state=replace(true.state, ended=None))
    for stream in (replace(false, last_hash="0" * 64), replace(false, version=true.version + 1)):
        await snapshots.save(arena.store, {stream_id: stream})
        assert await cold_report(arena, tournament_id) == expected
    await arena.sql("UPDATE snapshots SET state = substr(state, 1, 50)")
    assert await cold_report(arena, tournament_id) == expected


async def test_no_command_is_decided_on_a_snapshot(arena):
    tournament_id = await hold_a_tournament(arena)
    stream_id = f"tournament:{tournament_id}"
    true = await arena.ledger.streams.latest(stream_id)
    await snapshots.save(
        arena.store, {stream_id: replace(true, state=replace(true.state, ended=None))}
    )
    arena.ledger = arena.another_ledger()
    assert (await report(arena, tournament_id)).status == "running"
    assert (await arena.attempt("@cli:test", StartGame(tournament_id, 2, "bob", "alice"))).code


@both_stores
async def test_an_audit_finds_a_snapshot_that_shows_readers_other_results(arena):
    tournament_id = await hold_a_tournament(arena)
    stream_id, expected = f"tournament:{tournament_id}", await report(arena, tournament_id)
    true = await arena.ledger.streams.latest(stream_id)
    await snapshots.save(arena.store, {stream_id: true})
    assert await found(arena) == []
    false = replace(true.state, sheet=true.state.sheet.with_result(1, None))
    await snapshots.save(arena.store, {stream_id: replace(true, state=false)})
    assert await cold_report(arena, tournament_id) != expected
    fault = ("projection", stream_id, true.version)
    assert await found(arena) == await found(arena, stream_id=stream_id) == [fault]
    async for _ in rebuild(arena.store):
        pass
    assert await found(arena) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda snapshot: snapshot["rest"].pop("ended"),
        lambda snapshot: snapshot["rest"].update(retired=0),
        lambda snapshot: snapshot["stream"].update(version="last"),
    ],
    ids=["lacks a field", "has a further field", "has no version"],
)
async def test_a_snapshot_of_another_shape_is_passed_over(arena, change):
    tournament_id = await hold_a_tournament(arena)
    stream_id, expected = f"tournament:{tournament_id}", await report(arena, tournament_id)
    true = await arena.ledger.streams.latest(stream_id)
    snapshot = msgpack.decode(zlib.decompress(encode(true)))
    change(snapshot)
    changed = zlib.compress(msgpack.encode(snapshot)).hex()
    await arena.sql(f"INSERT INTO snapshots VALUES ('{stream_id}', {FORMAT}, x'{changed}')")
    assert await cold_report(arena, tournament_id) == expected
    assert await found(arena) == []


async def season_of_three(arena):
    await arena.add("carol")
    tournament_id = await open_season(arena, qualify=True, qualify_against=("greedy",))
    for name in ("bob", "carol", "alice"):
        await check(arena, tournament_id, name)
        await play_due(arena, tournament_id, ["alice", "bob", "carol"])
    return tournament_id


def comparable(stream):
    """A stream with its games in the place of its schedule, which has no equality."""
    state, schedule = stream.state, stream.state.schedule
    games = {game: schedule.fixture(game) for game in each_game(schedule.all_games)}
    entries = state.entries and [
        getattr(state.entries, name) for name in state.entries.__dataclass_fields__
    ]
    entries = entries and [part for part in entries if part is not schedule]
    return replace(stream, state=replace(state, schedule=games, entries=entries)), state.due()


async def test_every_state_of_a_tournament_comes_back_from_its_snapshot(arena):
    for hold in (
        hold_a_tournament,
        rerun_a_program,
        rule_on_a_tournament,
        hold_a_season,
        season_of_three,
    ):
        await hold(arena)
    await catch_up(arena.store)
    ids = await arena.sql("SELECT tournament_id FROM tournaments")
    streams = await read_bodies(arena.store, {f"tournament:{id_}": 1 for (id_,) in ids})
    assert len(streams) == 5
    for bodies in streams.values():
        for _, stream in steps(bodies):
            expected = comparable(stream)
            assert comparable(decode(encode(stream))) == expected
            assert is_same(decode(encode(stream)), stream)


def fields_within(kind):
    """The names of the fields of a type, and of every type in it."""
    if is_dataclass(kind) or (isinstance(kind, type) and issubclass(kind, Struct)):
        for name, own in get_type_hints(kind).items():
            yield f"{kind.__name__}.{name}"
            yield from fields_within(own)
    for part in get_args(kind):
        yield from fields_within(part)


def test_the_format_is_raised_with_any_change_to_the_fields_of_a_tournaments_state():
    """An older snapshot would give a new field its default, whatever the log says."""
    names = sorted(set(fields_within(Tournament)))
    assert {"Entry.status", "GameEnded.idle", "Season.closes_at"} <= set(names)
    digest = hashlib.sha256(" ".join(names).encode()).hexdigest()[:12]
    assert (FORMAT, digest) == (1, "7e4f11cd6917"), "raise FORMAT, and then update this pair"
