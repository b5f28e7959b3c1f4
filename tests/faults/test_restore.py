"""Going back to a backup, by the steps of docs/operators/operations.md."""

import json
import sqlite3
from contextlib import closing

import pytest

from deploy.stack.process import free_port
from deploy.stack.programs import StackError, run
from fliplog.domain.clock import Clock
from fliplog.domain.commands import CreateTournament, derived_id
from fliplog.domain.events import TournamentCreated
from fliplog.errors import UsageError
from fliplog.queue.kafka.backlog import discard_pending
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.store.queries import identity
from tests.faults.player import playing
from tests.support.arena import RESIGN, until
from tests.support.cluster import private_cluster
from tests.support.command_line import fliplog
from tests.support.servers import private_postgres

pytestmark = pytest.mark.long


async def test_a_dump_plays_on_in_a_new_cluster_untouched_by_the_lost_future(
    postgres, kafka, tmp_path
):
    port, dump, kept = free_port(), tmp_path / "fliplog.dump", tmp_path / "kept.json"
    with private_cluster(postgres, kafka, tmp_path) as cluster, private_postgres() as new:
        server = cluster.add("serve", "serve", "--port", str(port)).start(wait=False)
        async with cluster.connect() as arena, playing(port, await arena.add("alice")) as alice:
            match = await alice.begin(size=6)
            await alice.move(match)
            turn_in_backup = (await alice.turn(match))["view"]
            before = await alice.ask("GET", "/me")
            kept.write_text(cluster.cli("audit", "checkpoint"))
            source = cluster.env["FLIPLOG_DATABASE_URL"]
            run(postgres.programs / "pg_dump", "--format=custom", f"--file={dump}", source)

            await alice.move(match)
            del alice.acknowledged[match][1:]
            assert "Stop them all" in fliplog("db", "restored", env=cluster.env, exits=1).err
            server.stop()
            await arena.post(match, *arena.command("alice", match, RESIGN))
            await arena.producer.flush()

            target = new.create_database("restored")
            options = ("--no-owner", "--no-acl", "--single-transaction", f"--dbname={target}")
            run(new.programs / "pg_restore", *options, dump)
            cluster.env["FLIPLOG_DATABASE_URL"] = server.env["FLIPLOG_DATABASE_URL"] = target
            assert "Every token" in fliplog("db", "restored", env=cluster.env).err
            await check_nothing_is_pending(arena)

            server.start()
            alice.use(cluster.cli("agent", "token", "alice"))
            assert (await alice.turn(match))["view"] == turn_in_backup
            await alice.finish(match)
            epoch = (await alice.ask("GET", "/me")).headers["fliplog-epoch"]
            assert epoch != before.headers["fliplog-epoch"]

        assert json.loads(cluster.cli("audit", "verify", "--checkpoint", kept, "--json"))["ok"]
        with pytest.raises(StackError, match="append-only"):
            new.sql("DELETE FROM events", "restored")


async def test_two_finished_matches_are_never_played_again_under_their_ids(
    postgres, kafka, tmp_path
):
    dump = tmp_path / "fliplog.dump"
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        async with cluster.connect() as arena:
            for name in ("alice", "bob"):
                await arena.add(name)
            seats, clock = ("alice", "bob"), Clock(per_move_ms=600_000)
            terms = TournamentCreated("", "roundRobin", seats, 2, 8, clock, (), False, 1, (), None)
            made = await arena.order(CreateTournament(terms))
            tournament = f"tournament:{derived_id(made.agent_id, made.command_id)}"
            single = await arena.match(clock=clock)
            server = cluster.add("serve", "serve", "--port", str(free_port())).start()
            game = await first_game(arena, tournament)
            source = cluster.env["FLIPLOG_DATABASE_URL"]
            run(postgres.programs / "pg_dump", "--format=custom", f"--file={dump}", source)

            for match_id in (single, game):
                await arena.send("alice", match_id, RESIGN)

            async def second_game():
                return (await arena.state(tournament)).live.get(2)

            await until(second_game)
            lost = await second_game()
            await until(arena._is_published)
            server.stop()
            # Junk, and a repeat that has no headers.
            await arena.post("junk", b"\xff", None, "events")
            ending = (await arena.store.streams({single: 1}))[-1][1]
            await arena.post(single, ending.encode(), None, "events")
            await arena.producer.flush()

        target = postgres.create_database(name := f"restored_{single}")
        try:
            run(postgres.programs / "pg_restore", "--no-owner", f"--dbname={target}", dump)
            cluster.env["FLIPLOG_DATABASE_URL"] = server.env["FLIPLOG_DATABASE_URL"] = target
            report = json.loads(fliplog("db", "restored", "--json", env=cluster.env).out)
            restored, losses = report["restored"], report["restored"]["lost"]
            shown = {m["matchId"]: (m["fate"], m["result"]) for m in losses["matches"]}
            assert shown.pop(lost) == ("lost", None)
            winners = {id_: (fate, result["winner"]) for id_, (fate, result) in shown.items()}
            assert winners == dict.fromkeys((single, game), ("aborted", "bob"))
            assert (report["unreadable"], losses["events"]["MatchEnded"]) == (1, 2)
            again = json.loads(fliplog("db", "restored", "--json", env=cluster.env).out)
            assert set(again["restored"]["lost"]["events"]) <= {"MatchEnded"}

            server.start()
            async with cluster.connect() as arena:
                assert await first_game(arena, tournament, but=game) not in (game, lost)
                assert (await arena.result(single)).reason == "aborted"
                await until(arena._is_published)
                feed = [r.value for r in await arena.read("events") if r.key == b"log:restores"]
                assert json.loads(feed[0])["data"] == restored
            server.stop()
            fliplog("audit", "verify", env=cluster.env)
        finally:
            server.kill()
            postgres.drop_database(name)


async def first_game(arena, tournament, but=None):
    """Wait for the match in which a tournament's first game is played."""

    async def started():
        return (await arena.state(tournament)).live.get(1) not in (None, but)

    await until(started)
    return (await arena.state(tournament)).live[1]


async def check_nothing_is_pending(arena):
    for topic, group in (("commands", "command-service"), ("turns", "bot-worker")):
        async with arena.consumer(topic, group) as reader:
            every = arena.partitions(topic)
            ends = await reader.end_offsets(every)
            assert any(ends.values())
            assert await reader.beginning_offsets(every) == ends
            assert {each: await reader.committed(each) for each in every} == ends


async def test_a_bot_worker_without_a_database_is_noticed(kafka, topic_prefix):
    broker = Broker(kafka.bootstrap, topic_prefix)
    async with KafkaQueue(broker, 1).subscribe("turns", "bot-worker"):
        with pytest.raises(UsageError, match=r"running in the Kafka group .*bot-worker"):
            await discard_pending(broker, 1, wait_seconds=1)


async def test_restoring_one_backup_twice_never_repeats_an_epoch(arena, fliplog_home, tmp_path):
    epochs = {arena.database.identity.epoch}
    with (
        closing(sqlite3.connect(fliplog_home / "fliplog.db")) as live,
        closing(sqlite3.connect(tmp_path / "backup.db")) as backup,
    ):
        live.backup(backup)
        for _ in range(2):
            backup.backup(live)
            fliplog("db", "restored")
            epochs.add((await arena.store.read(identity.read)).epoch)
    assert len(epochs) == 3


async def test_a_service_that_missed_a_restore_stops(arena):
    await arena.store.write(identity.set_epoch, "another")
    with pytest.raises(UsageError, match="restored"):
        async with arena.running("command"):
            await arena.store.wait_for_append(30)
