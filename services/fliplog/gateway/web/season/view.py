"""What an open tournament's page shows beyond that of any other tournament."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fliplog.domain import instants
from fliplog.domain.tournament.entries import Entry
from fliplog.domain.tournament.state import Tournament
from fliplog.features.entry_reports.versions import VersionRecord, read_records
from fliplog.features.tournaments.season import hosts
from fliplog.features.tournaments.season.ratings import samples_of
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.features.tournaments.standings.season import PublicEntry, SeasonReport
from fliplog.features.tournaments.waiting import present_players
from fliplog.gateway.request import RequestContext
from fliplog.gateway.web.address import site_url
from fliplog.gateway.web.season.chart import Chart, chart_of
from fliplog.runtime.clock import now

LEADERS_CHARTED = 5

Phase = Literal["open", "late", "closed"]


class ListedVersion(NamedTuple):
    """An entry, with its record if it has been current."""

    entry: Entry
    record: VersionRecord | None


class SeasonView(NamedTuple):
    """A season as one visitor sees it. `own` are the latest of its `own_count` versions.

    `absent` are the entrants that run on their own machines, and are not connected.
    """

    phase: Phase
    current: dict[str, PublicEntry]
    absent: set[str]
    chart: Chart | None
    own: list[ListedVersion]
    own_count: int
    no_sandbox: str | None
    site_url: str


async def read_season_view(request: RequestContext, shown: TournamentReport) -> SeasonView | None:
    if shown.season is None:
        return None
    tournament_id, visitor = shown.tournament_id, request.signed_in
    state = await request.reports.shown_tournament(tournament_id)
    own = state.entries.of(visitor.agent_id) if state.entries and visitor else ()
    rated = [row.agent_id for row in shown.standings if row.rating is not None]
    charted = rated[:LEADERS_CHARTED]
    if visitor and visitor.agent_id in rated[LEADERS_CHARTED:]:
        charted.append(visitor.agent_id)
    latest = own[::-1][: request.page_sizes.own_versions]
    return SeasonView(
        phase=_phase(shown.season),
        current={each.agent_id: each for each in shown.season.current},
        absent=await _absent(request, state),
        chart=chart_of(charted, await request.store.read(samples_of, tournament_id, charted)),
        own=await with_records(request, tournament_id, state, latest),
        own_count=len(own),
        no_sandbox=await request.store.read(hosts.why_no_sandbox, now()),
        site_url=site_url(request),
    )


async def with_records(
    request: RequestContext, tournament_id: str, state: Tournament, wanted: Sequence[Entry]
) -> list[ListedVersion]:
    records = {
        name: await request.store.read(read_records, tournament_id, state.entries.of(name))
        for name in {each.agent_id for each in wanted}
        if state.entries
    }
    return [ListedVersion(each, records[each.agent_id].get(each.version)) for each in wanted]


async def _absent(request: RequestContext, state: Tournament) -> set[str]:
    if not state.entries or state.ended:
        return set()
    entries = *state.entries.current.values(), *state.entries.queue.values()
    remote = {each.agent_id for each in entries if not each.is_upload}
    return remote - await present_players(request.gateway.ledger, remote) if remote else remote


def _phase(season: SeasonReport) -> Phase:
    def has_passed(time: str | None) -> bool:
        return time is not None and instants.from_text(time) < now()

    if season.closed or has_passed(season.late_until or season.closes_at):
        return "closed"
    return "late" if has_passed(season.closes_at) else "open"
