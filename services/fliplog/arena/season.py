"""The arena's part in an open tournament: remote entries, and the games that need no host."""

from fliplog.domain.commands import Action, StartGame
from fliplog.domain.tournament.state import Tournament
from fliplog.features.tournaments.season.checking import qualifying_of, verdict_on
from fliplog.features.tournaments.season.pairing import SeasonPairing
from fliplog.features.tournaments.season.ratings import RatingSampler
from fliplog.features.tournaments.waiting import present_players
from fliplog.ledger.execute import Ledger


class SeasonDirector:
    """Finds the next commands of one open tournament."""

    def __init__(self, ledger: Ledger, tournament_id: str) -> None:
        self._ledger, self._id = ledger, tournament_id
        self._sampler = RatingSampler(ledger.store, tournament_id)
        self._pairing = SeasonPairing(ledger, self._sampler)

    async def checks(self, state: Tournament) -> list[Action]:
        """The next step of each remote entry that is being checked."""
        assert state.entries
        await self._sampler.sample_if_due(state)
        steps: list[Action] = []
        waiting = []
        for entry in (each for each in state.entries.queue.values() if not each.is_upload):
            if verdict := verdict_on(self._id, state, entry):
                await self._sampler.sample(state)
                steps.append(verdict)
            elif entry.agent_id not in state.entries.qualifying:
                waiting.append(entry)
        if waiting and state.terms.qualify:
            # Its openings are public from then on, so they are drawn only once it is there.
            present = await present_players(self._ledger, [each.agent_id for each in waiting])
            waiting = [each for each in waiting if each.agent_id in present]
        return steps + [qualifying_of(self._id, state, entry) for entry in waiting]

    async def starts(self, state: Tournament) -> list[StartGame]:
        games = await self._pairing.next_games(state, among=~state.program_games())
        return [
            StartGame(
                self._id, game, *state.schedule.fixture(game)[:2], versions=state.versions(game)
            )
            for game in games
        ]
