import pytest

from tests.support.command_line import fliplog

pytestmark = pytest.mark.slow


async def test_a_match_is_made_aborted_and_annulled_with_no_server_running(arena):
    await arena.match()
    match_id = fliplog("match", "create", "bob", "greedy", "--size", 6, "--opening", "c2").out
    fliplog("match", "abort", match_id[:8])
    fliplog("match", "annul", match_id[:8].upper(), "--reason", "a trial")
    [listed] = fliplog("match", "list", "--agent", "greedy", "--json").json()
    assert (listed["matchId"], listed["size"], listed["annulled"]) == (match_id, 6, True)
    shown = fliplog("match", "show", match_id[:8]).out
    assert "aborted, at 4-1" in shown and "annulled" in shown


async def test_a_prefix_must_name_one_match(arena):
    initials = []
    while (initial := (await arena.match())[0]) not in initials:
        initials.append(initial)
    assert "Several matches" in fliplog("match", "show", initial, exits=1).err
    assert "No match" in fliplog("match", "abort", "%", exits=1).err
