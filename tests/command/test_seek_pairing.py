"""Which seeks are paired: none of an agent that has gone, and a rematch only last."""

import itertools

import pytest

from fliplog.domain import instants
from fliplog.domain.clock import DEFAULT_CLOCK
from fliplog.domain.events import SeekPosted
from fliplog.domain.seek import SEEK_LIFETIME_MS, SeekState
from fliplog.features.matches.seek_pairing import REMATCH_WAIT_MS, choose_pairs
from fliplog.features.presence.queries import as_seeker, record_presence
from fliplog.store.tables import matches

POSTED = 1_800_000_000_000


async def paired(arena, agents, after=0):
    expires = instants.to_text(POSTED + SEEK_LIFETIME_MS)
    seeks = {a: SeekState(SeekPosted(a, None, 8, DEFAULT_CLOCK, None, expires)) for a in agents}
    chosen = await choose_pairs(arena.store, seeks, POSTED + after)
    return ["".join(sorted(pair.seek_id + pair.later_seek_id)) for pair in chosen]


async def in_play(arena, pair, number):
    row = dict.fromkeys(["partition", "version", "turn_number", "black_discs", "white_discs"], 0)
    row |= {"match_id": f"m{number}", "black": pair[0], "white": pair[1], "created_at": number}
    insert = matches.insert().values(**row, size=8, origin="seek", annulled=False, board="")
    await arena.store.write(lambda connection: connection.execute(insert).close())


@pytest.mark.parametrize(
    ("seen", "is_paired"),
    [
        ([("a", "socket", 1000)], False),
        ([("a", "stream", -1000)], False),
        ([("a", "socket", 14_000)], True),
        ([("a", "socket", -60_000)], True),
        ([("a", "poll", 0)], True),
        ([("a", "socket", 0), (as_seeker("a"), "poll", 14_000)], True),
        ([("a", "socket", 0), ("a", "queue", 1000)], True),
        ([("a", "stream", 0), ("a", "browser", 1000)], True),
    ],
)
async def test_only_an_agent_that_is_known_to_have_gone_is_passed_over(arena, seen, is_paired):
    for agent, channel, after in seen:
        await arena.store.write(record_presence, {channel: [agent]}, POSTED + after)
    assert await paired(arena, "ab", after=15_000) == ["ab"] * is_paired


async def test_a_rematch_waits_only_while_others_play_and_not_for_ever(arena):
    await in_play(arena, "ab", 1)
    assert await paired(arena, "ab") == ["ab"]
    await in_play(arena, "cd", 2)
    assert await paired(arena, "ab") == []
    assert await paired(arena, "ab", after=REMATCH_WAIT_MS) == ["ab"]


async def test_four_agents_meet_in_all_six_pairings(arena):
    rounds, numbers = [], itertools.count()
    for _ in range(3):
        rounds.append(await paired(arena, "".join(rounds[-1]) if rounds else "abcd"))
        for pair in rounds[-1]:
            await in_play(arena, pair, next(numbers))
    assert len(set(itertools.chain(*rounds))) == 6
