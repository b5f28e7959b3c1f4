"""The filters that `match list`, `export` and their routes share."""

import pytest

from fliplog.domain.commands import AbortMatch, ImportMatch
from fliplog.ledger import finding
from fliplog.ledger.finding import Terms, match_filter
from fliplog.projector.service import catch_up
from fliplog.runtime.errors import UsageError
from tests.arena import RESIGN, both_stores
from tests.command_line import fliplog


@both_stores
async def test_each_filter_finds_exactly_its_matches(arena, monkeypatch):
    monkeypatch.setattr(finding, "PAGE", 2)
    won, lost = await arena.match(), await arena.match("bob", "alice")
    going, aborted, namesake, drawn = await arena.match(), await arena.match(), "a" * 20, "b" * 20
    await arena.send("bob", won, RESIGN)
    await arena.send("alice", lost, RESIGN)
    for order in (
        (AbortMatch(), aborted),
        (ImportMatch(namesake, "alice", "Zoë 100%", "f5", reason="timeout", winner="W"),),
        (ImportMatch(drawn, "Émile", "Zoë 100%", "f5", reason="agreement"),),
    ):
        await arena.database.order(*order)
    await catch_up(arena.store)

    async def found(**terms):
        wanted = await match_filter(arena.ledger, Terms(**terms))
        return [match async for page in finding.pages(arena.store, wanted, None) for match in page]

    everything, played = await found(), [won, lost, going, aborted]
    first, last = everything[-1].created_at, everything[0].created_at
    for terms, expected in [
        ({"agent": "alice"}, played),
        ({"agent": "imported:alice"}, [namesake]),
        ({"agent": "alice", "origin": "imported"}, [namesake]),
        ({"agent": "alice", "result": "win"}, [won]),
        ({"agent": "alice", "result": "loss"}, [lost]),
        ({"agent": "Zoë 100%", "result": "win"}, [namesake]),
        ({"result": "Black"}, [won, lost]),
        ({"result": "white"}, [namesake]),
        ({"result": "draw"}, [drawn]),
        ({"result": "in play"}, [going]),
        ({"reason": "aborted"}, [aborted]),
        ({"origin": "played"}, played),
        ({"since": first, "until": last}, [*played, namesake, drawn]),
        ({"until": last[:10], "origin": "played"}, played),
        ({"until": "0001-01-01"}, []),
        ({"since": "9999-12-31"}, []),
        ({"search": going[:12]}, [going]),
        ({"search": "ÉMI"}, [drawn]),
        ({"search": "%"}, [namesake, drawn]),
        ({"search": "imported"}, []),
    ]:
        assert sorted(match.match_id for match in await found(**terms)) == sorted(expected), terms


async def test_a_filter_that_makes_no_sense_is_refused_by_name(arena):
    for terms, cause in [
        (Terms(reason="boredom"), "no reason 'boredom'"),
        (Terms(result="loss"), "needs an agent"),
        (Terms(until="2025-02-30"), "`until` cannot be"),
        (Terms(since="2025-02-02", until="2025-02-01"), "later than"),
        (Terms(search="x" * 301), "over 300"),
    ]:
        with pytest.raises(UsageError, match=cause):
            await match_filter(arena.ledger, terms)


async def test_match_list_takes_filters_and_notices_a_mistyped_name(arena):
    ended, _ = await arena.match(), await arena.match()
    await arena.send("bob", ended, RESIGN)
    listed = fliplog("match", "list", "--agent", "bob", "--result", "loss", "--json").json()
    assert [match["matchId"] for match in listed] == [ended]
    assert "no agent 'bobb'" in fliplog("match", "list", "--agent", "bobb", exits=1).err
