"""An open tournament's standings, versions, ratings and proof."""

import hashlib
from datetime import timedelta, timezone

import pytest

from fliplog.audit.verify import verify
from fliplog.display.entry_report import reported
from fliplog.domain.commands import AnnulMatch, RecordGame
from fliplog.domain.events import Season
from fliplog.errors import UsageError
from fliplog.features.entry_reports.details import read_details
from fliplog.features.leaderboard.queries import Selection
from fliplog.features.tournaments import rulings
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.season.opening import read_season
from fliplog.features.tournaments.season.ratings import RatingSampler
from fliplog.projections.follow import catch_up
from tests.audit.proving import prover_of
from tests.support.arena import both_stores
from tests.support.seasons import check, open_season, play_due
from tests.support.tournaments import read_leaderboard, report

OTHERS = ["bob", "cy", "dee", "eve"]


async def alice_improves(arena):
    """A season in which her first version loses every game, and her second wins every game."""
    season = await open_season(arena)
    for name in OTHERS[1:]:
        await arena.add(name)
    for name in ("alice", *OTHERS):
        await check(arena, season, name, name.encode())
    await play_due(arena, season, [*OTHERS, "alice"])
    await check(arena, season, "alice", b"better")
    assert len(await play_due(arena, season, ["alice", *OTHERS])) == 8
    await catch_up(arena.store)
    return season


@both_stores
async def test_versions_are_never_pooled_and_each_has_its_own_record(arena):
    season = await alice_improves(arena)
    state = await find_tournament(arena.ledger, season)
    await RatingSampler(arena.store, season).sample(state)
    details = read_details(arena.store, season, state, state.entries.of("alice"))
    old, new = [reported(state, each) async for each in details]
    standing = (await report(arena, season)).standings[0]
    rated = {
        row.agent_id: row for row in (await read_leaderboard(arena.store, Selection(4))).agents
    }

    assert [(each.record.wins, each.record.losses) for each in (old, new)] == [(0, 8), (8, 0)]
    assert old.record.rating < 0 < new.record.rating == standing.rating
    assert "It is better than version 1" in new.report
    assert (standing.agent_id, standing.games, standing.points) == ("alice", 8, 8)
    assert [(rated[name].wins, rated[name].games) for name in ("alice", "bob")] == [(8, 8), (6, 8)]


async def test_entrants_are_ranked_by_rating_until_the_round_robin_is_complete(arena):
    season, best_first = await open_season(arena, games=4), ["eve", "alice", "bob", "cy"]
    for name in ("cy", "eve"):
        await arena.add(name)
    for name in ("alice", "bob", "cy"):
        await check(arena, season, name)
    await play_due(arena, season, best_first)
    await check(arena, season, "eve")
    await play_due(arena, season, best_first, 4)
    shown = await report(arena, season)
    assert (shown.season.ranked_by, shown.played, shown.planned) == ("rating", 16, 24)
    assert [(row.agent_id, row.points) for row in shown.standings[:2]] == [("eve", 4), ("alice", 8)]
    await play_due(arena, season, best_first)
    shown = await report(arena, season)
    assert (shown.season.ranked_by, shown.status) == ("points", "running")
    assert [row.points for row in shown.standings] == [12, 8, 4, 0]


async def test_a_seasons_proof_shows_which_digest_played_each_game_and_when_it_came(arena):
    season = await alice_improves(arena)
    await rulings.finalize(arena.ledger, "@cli:test", season, "End of term")
    await catch_up(arena.store)
    assert (await verify(arena.store, arena.database.identity)).faults == []
    prover, stream = await prover_of(arena), f"tournament:{season}"
    proof = await prover.proof(stream)
    proven = prover.check(proof)
    assert proven.tournament.standings == (await report(arena, season)).standings
    hers = [e for match in proven.matches for e in match.entries.values() if e.agent_id == "alice"]
    digests = [hashlib.sha256(source).hexdigest() for source in (b"alice", b"better")]
    assert [each.digest for each in hers] == [digests[0]] * 8 + [digests[1]] * 8
    assert hers[0].submitted_at < hers[-1].submitted_at

    def lie(events, **change):
        first = next(each for each in events if each["type"] == "EntrySubmitted")
        first["data"] |= change
        return events

    for change in ({"digest": "0" * 64}, {"late": True}):
        forged = prover.forge(proof, {stream: lambda events, change=change: lie(events, **change)})
        assert prover.refusal(forged).startswith("referee")


async def test_an_annulled_game_is_played_again_unless_its_version_was_replaced(arena):
    season = await open_season(arena)
    for name in ("alice", "bob"):
        await check(arena, season, name)
    old, _ = await play_due(arena, season, ["alice", "bob"])
    await check(arena, season, "bob")
    new, _ = await play_due(arena, season, ["alice", "bob"])
    game = (await find_tournament(arena.ledger, season)).schedule.main.games[0]
    for match_id, code in ((old, "game_not_due"), (new, None)):
        await arena.order(AnnulMatch("Why not"), match_id)
        assert (await arena.attempt("@arena", RecordGame(season, game, match_id))).code == code
    assert len(await play_due(arena, season, ["alice", "bob"])) == 1


@pytest.mark.parametrize(
    ("typed", "exact"),
    [
        ("2099-03-31", "2099-04-01T03:59:59.999Z"),
        (" 2099-03-31 18:00", "2099-03-31T22:00:00.000Z"),
        ("2099-03-31t18:00z", "2099-03-31T18:00:00.000Z"),
        ("2099-03-31T18:00+02:00", "2099-03-31T16:00:00.000Z"),
    ],
)
def test_a_closing_time_is_in_the_organisers_zone_unless_it_names_one(typed, exact):
    assert read_season(Season(typed), timezone(timedelta(hours=-4))).closes_at == exact


@pytest.mark.parametrize(("typed", "cause"), [("31/03/2099", "no time"), ("2001-01-01", "passed")])
def test_an_unusable_closing_time_is_refused(typed, cause):
    with pytest.raises(UsageError, match=cause):
        read_season(Season(typed))
