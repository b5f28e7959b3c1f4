"""The filters that `match list`, `export` and their routes share."""

import pytest

from fliplog.domain.commands import AbortMatch, ImportMatch
from fliplog.errors import UsageError
from fliplog.features.matches import search as match_search
from fliplog.features.matches.search import SearchTerms, match_filter
from fliplog.projections.follow import catch_up
from tests.support.arena import RESIGN, both_stores
from tests.support.command_line import fliplog


@both_stores
async def test_each_filter_finds_exactly_its_matches(arena):
    won, lost = await arena.match(), await arena.match("bob", "alice")
    going, aborted, namesake, drawn = await arena.match(), await arena.match(), "a" * 20, "b" * 20
    await arena.send("bob", won, RESIGN)
    await arena.send("alice", lost, RESIGN)
    for order in (
        (AbortMatch(), aborted),
        (ImportMatch(namesake, "alice", "Zoë 100%", "f5", reason="timeout", winner="W"),),
        (ImportMatch(drawn, "Émile", "Zoë 100%", "f5", reason="agreement"),),
    ):
        await arena.order(*order)
    await catch_up(arena.store)

    async def found(**terms):
        wanted = await match_filter(arena.ledger, SearchTerms(**terms))
        return [
            match
            async for page in match_search.pages(arena.store, wanted, None, page_size=2)
            for match in page
        ]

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
        (SearchTerms(reason="boredom"), "no reason 'boredom'"),
        (SearchTerms(result="loss"), "needs an agent"),
        (SearchTerms(until="2025-02-30"), "`until` cannot be"),
        (SearchTerms(since="2025-02-02", until="2025-02-01"), "later than"),
        (SearchTerms(search="x" * 301), "over 300"),
    ]:
        with pytest.raises(UsageError, match=cause):
            await match_filter(arena.ledger, terms)


async def test_match_list_takes_filters_and_notices_a_mistyped_name(arena):
    ended, _ = await arena.match(), await arena.match()
    await arena.send("bob", ended, RESIGN)
    listed = fliplog("match", "list", "--agent", "bob", "--result", "loss", "--json").json()
    assert [match["matchId"] for match in listed] == [ended]
    assert "no agent 'bobb'" in fliplog("match", "list", "--agent", "bobb", exits=1).err
