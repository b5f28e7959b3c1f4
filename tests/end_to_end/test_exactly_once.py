from collections import Counter

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.coordinator.protocol import ConsumerProtocolMemberAssignment

from fliplog.domain.commands import CreateMatch
from tests.support.arena import move, until

LOG_SIZE = "SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM receipts)"


async def test_commands_sent_twice_and_then_all_read_again_add_no_event(arena, cluster):
    black, white = await arena.new_agents(2)
    async with arena.consumer("turns") as turns:
        match_ids = await arena.new_matches([CreateMatch(black, white, 6)] * 5)
        endings = await arena.play(turns, match_ids, lambda t: t["view"]["validMoves"][0], copies=2)
    await arena.settled()
    for match_id, ending in endings.items():
        placed = [e["commandId"] for e in await arena.events(match_id) if e["type"] == "DiscPlaced"]
        assert placed == [f"{match_id}:{n}" for n in range(ending["view"]["turnNumber"])]
    first = await arena.receipts(black)
    assert {receipt["status"] for receipt in first} == {"accepted"}
    assert min(Counter(map(str, first)).values()) >= 2
    size = await arena.sql(LOG_SIZE)

    assert cluster.services["command"].stop() == 0
    async with arena.consumer("commands", "command-service") as group:
        await group.commit(dict.fromkeys(arena.partitions("commands"), 0))
    cluster.start("command")
    await arena.settled()

    assert await arena.sql(LOG_SIZE) == size
    assert Counter(map(str, await arena.receipts(black))) == Counter(map(str, first * 2))


async def test_two_moves_for_one_turn_at_two_services_give_one_event_and_one_rejection(
    arena, cluster
):
    black, white = await arena.new_agents(2)
    match_ids = await arena.new_matches([CreateMatch(black, white)] * 50)
    with cluster.add("second-command", "run", "command") as second:
        one, other = await until(lambda: a_partition_of_each_of_two_services(arena))
        services = (cluster.services["command"], second)
        # Frozen, both find their moves waiting at the same instant.
        for service in services:
            service.pause()
        for match_id in match_ids:
            for partition, action in ((one, move(2, 3)), (other, move(3, 2))):
                command = arena.command(black, match_id, action, 0)
                await arena.post(match_id, *command, partition=partition)
        await arena.producer.flush()
        for service in services:
            service.resume()
        await arena.settled()

    answers = {(r["matchId"], r["commandId"], r["code"]) for r in await arena.receipts(black)}
    for match_id in match_ids:
        codes = Counter(code for of, _, code in answers if of == match_id)
        assert codes == {None: 1, "stale_turn": 1}
        assert [e["type"] for e in await arena.events(match_id)] == ["MatchCreated", "DiscPlaced"]


async def a_partition_of_each_of_two_services(arena):
    admin = AIOKafkaAdminClient(bootstrap_servers=arena.cluster.kafka.bootstrap)
    await admin.start()
    try:
        [answer] = await admin.describe_consumer_groups([arena.topic("command-service")])
    finally:
        await admin.close()
    [(_, _, state, _, _, members, *_)] = answer.groups
    if state != "Stable" or len(members) != 2:
        return None
    return [
        ConsumerProtocolMemberAssignment.decode(m[-1]).partitions()[0].partition for m in members
    ]
