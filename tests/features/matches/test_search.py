"""Searching by players' names, and an imported game's own date and event in lists."""

import httpx
from sqlalchemy import text

from fliplog.domain.commands import ImportMatch
from fliplog.features.matches.queries import MatchFilter
from fliplog.features.matches.search import list_matches
from fliplog.projections.follow import catch_up
from tests.support.arena import both_stores
from tests.support.command_line import fliplog
from tests.support.migrations import migrate, move_versions_last

EVENT = "<b>Open\x1b[2J " + "long" * 100
GAMES = [
    ImportMatch("g1", "Jonathan Cerf", "Lévy", "f5", details={"date": "1980", "event": EVENT}),
    ImportMatch("g2", "Søren Łæ, Straße", "Jonathan 100%", "f5", details={"event": "a\0b"}),
    ImportMatch("g3", "Le\N{COMBINING ACUTE ACCENT}vy", "Jan v. Berg_", "f5"),
]


async def fill(arena):
    for game in GAMES:
        await arena.order(game)
    played = await arena.match()
    await catch_up(arena.store)
    return played


@both_stores
async def test_a_search_finds_the_words_of_both_names_in_any_order_and_spelling(arena):
    played = await fill(arena)
    for search, expected in {
        "Cerf Jonathan": {"g1"},
        "cerf,jonathan": {"g1"},
        "levy": {"g1", "g3"},
        "LÉVY": {"g1", "g3"},
        "\N{FULLWIDTH LATIN CAPITAL LETTER C}erf": {"g1"},
        "soren lae strasse": {"g2"},
        "Levy vs Cerf": {"g1"},
        "Cerf v. Levy": {"g1"},
        "Cerf - Levy": {"g1"},
        "BOB vs. Alice": {played},
        "Jan v. Berg": {"g3"},
        "v.": {"g3"},
        "cerf berg": set(),
        "cerflevy": set(),
        "imported": set(),
        "%": {"g2"},
        "_": {"g3"},
        ",": {"g2"},
        "\N{COMBINING ACUTE ACCENT}": {"g3"},
        "G2": {"g2"},
    }.items():
        found = await arena.store.read(list_matches, MatchFilter(search=search), 10)
        assert {match.match_id for match in found} == expected, search


async def test_match_list_gives_an_imported_game_its_own_date_and_event(arena):
    played = await fill(arena)
    listed = {match["matchId"]: match for match in fliplog("match", "list", "--json").json()}
    assert (listed["g1"]["date"], listed["g1"]["event"]) == ("1980", EVENT)
    assert (listed[played]["date"], listed[played]["event"]) == (None, None)
    table = fliplog("match", "list").out
    dates = dict(line.split()[:2] for line in table.splitlines()[1:])
    created = listed[played]["createdAt"][:19]
    assert dates == {"g1": "1980", "g2": "unknown", "g3": "unknown", played: created}
    assert "<b>Open" in table
    assert "\x1b[2J" not in table
    assert "long" * 100 not in table


async def test_pages_give_an_imported_game_its_own_date_and_event(arena):
    await fill(arena)
    async with arena.running() as url, httpx.AsyncClient(base_url=url, trust_env=False) as client:
        listed, page, undated = [
            (await client.get(path)).text for path in ("/?q=levy+cerf", "/matches/g1", "/?q=berg")
        ]
    for shown in (listed, page):
        assert ">1980<" in shown
        assert "&lt;b&gt;Open" in shown
        assert "<b>Open" not in shown
    assert "<time" not in listed + undated
    assert "Date unknown" in undated
    assert "imported <time" in page


@both_stores
async def test_the_upgrade_fills_in_what_the_projector_would_have(arena):
    def back_to_the_older_schema(connection):
        # The later columns go too, since rows are read in the order of their columns.
        connection.execute(text("DROP INDEX matches_by_tournament"))
        for column in ("date", "event", "folded_names", "tournament_id", "both_moved"):
            connection.execute(text(f"ALTER TABLE matches DROP COLUMN {column}"))

    await fill(arena)
    filled = "SELECT match_id, date, event, folded_names FROM matches ORDER BY match_id"
    projected = await arena.sql(filled)
    assert ("g1", "1980", EVENT, "jonathan cerf levy") in projected
    await arena.store.write(back_to_the_older_schema)
    for revision in ("0003", "0006", "0008"):
        await arena.store.write(migrate, revision)
    await arena.store.write(move_versions_last)
    assert await arena.sql(filled) == projected
    fliplog("audit", "verify")
