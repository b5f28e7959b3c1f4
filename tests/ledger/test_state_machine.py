"""A seeded state machine: every kind of command, from few agents, under few commandIds.

Agents' commands come in batches that are large enough for lanes. Operators' come through another
ledger at the same time. Some commands fit the state that the log has, and the rest collide.
"""

import asyncio
from collections import defaultdict
from random import Random
from typing import get_args

import pytest

from fliplog.audit.verify import verify
from fliplog.command.matchmaker import Matchmaker
from fliplog.command.service import MIN_COMMANDS_PER_LANE, Intake
from fliplog.domain import commands as c
from fliplog.domain.agent import HOST
from fliplog.domain.clock import Clock
from fliplog.domain.events import LogRestored, Losses, LostResult, Season, TournamentCreated
from fliplog.domain.restore import LostMatch
from fliplog.domain.signing import action_text, key_text
from fliplog.domain.tournament.schedule import lowest
from fliplog.ledger.execute import trusted
from fliplog.projections.follow import catch_up
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from tests.support.arena import RESIGN, SECRET, move
from tests.support.own_keys import KEY, NEXT_KEY, public

ROUNDS = 30
PLAYERS = ("alice", "bob", "op")
OPPONENTS = (*PLAYERS, "greedy", "spare-0", "nobody")
HASTY = Clock(per_move_ms=1)
RESTORED = LogRestored("new", "old", (0,) * 8, (), Losses({}, (), (), (), 0))
SHOWN = LostResult("bob", "W", "completed", {"B": 3, "W": 13}, "2030-01-01T00:00:00.000Z")
KEYS = {public(key): key for key in (KEY, NEXT_KEY)}


class Machine:
    def __init__(self, arena, seed):
        self.arena, self.chance, self.round = arena, Random(seed), 0
        self.pick = self.chance.choice
        self.intake = Intake(arena.ledger, MemoryQueue(8), "1", SECRET, Matchmaker(arena.ledger))
        self.operators = arena.another_ledger()
        self.matches, self.seeks, self.tournaments = {}, {}, {}
        self.seasons = {}
        self.agents, self.log_id = {}, arena.database.identity.log_id
        self.accepted, self.used = set(), defaultdict(list)

    async def step(self):
        await self._look()
        queued = [self._queued() for _ in range(3 * MIN_COMMANDS_PER_LANE)]
        orders = [self._order(self.pick(self._actions())) for _ in range(MIN_COMMANDS_PER_LANE)]
        orders = [*self._hosts_orders(), *self._season_orders(), *orders]
        _, outcomes = await asyncio.gather(
            self.intake.handle(queued), self.operators.execute(orders)
        )
        for order, outcome in zip(orders, outcomes, strict=True):
            assert outcome.receipt.code != "internal", order
            if not outcome.receipt.code:
                self.accepted.add(type(order.command.action))
                if outcome.receipt.match_id and not order.command.match_id:
                    self.used[order.command.agent_id].append(order.command.command_id)
        if self.chance.random() < 0.7:
            await catch_up(self.arena.store)
        self.round += 1

    async def _look(self):
        ids = [id_ for (id_,) in await self.arena.sql("SELECT DISTINCT stream_id FROM events")]
        streams = await self.arena.another_ledger().streams.fresh(ids)
        for stream_id, stream in sorted(streams.items()):
            kind, _, name = stream_id.rpartition(":")
            found = {"": self.matches, "seek": self.seeks, "tournament": self.tournaments}
            found["agent"] = self.agents
            if getattr(stream.state, "entries", None):
                found["tournament"] = self.seasons
            if not isinstance(stream.state, LostMatch):
                found.get(kind, {})[name] = stream.state

    def _command_id(self, sender):
        """One under which the sender made a match, or one from a pool that slides each round."""
        if self.used[sender] and self.chance.random() < 0.25:
            return self.pick(self.used[sender])
        return f"k{40 * self.round + self.chance.randrange(80)}"

    def _one_of(self, states, is_live):
        live = [id_ for id_, state in states.items() if is_live(state)]
        return self.pick(live if live and self.chance.random() < 0.7 else [*states, "nothing"])

    def _match(self):
        return self._one_of(self.matches, lambda match: match.to_move)

    def _queued(self):
        sender, match_id, turn = self.pick(PLAYERS), self._match(), self.pick([None] * 9 + [0])
        action = move(self.chance.randrange(-1, 5), self.chance.randrange(4))
        match, roll = self.matches.get(match_id), self.chance.random()
        if roll < 0.08:
            match_id, action = None, {"type": "seek", "size": 4}
            action["opponent"] = self.pick([None, "greedy", *OPPONENTS])
        elif roll < 0.12:
            action = self.pick([RESIGN, {"type": "abortMatch"}, move("2", 3)])
        elif roll < 0.7 and match and match.to_move and match.players[match.to_move] in PLAYERS:
            sender = match.players[match.to_move]
            action = move(*self.pick(match.board.legal_moves(match.to_move)))
        if match_id and match and self.chance.random() < 0.9:
            action = self._signed(sender, match_id, match, action)
        sent = self.arena.entry(sender, match_id, action, turn, self._command_id(sender))
        return Message(match_id or sender, sent.signed, {"signature": sent.signature}, now())

    def _signed(self, sender, match_id, match, action):
        """Signed with the key that the sender had as the round began, or with one it has not."""
        act = c.Move(action["row"], action["col"]) if "row" in action else c.Resign()
        text = action_text(
            self.log_id, match_id, sender, match.turn_number, match.board.rows(), act
        )
        return action | {"sig": KEYS.get(self.agents[sender].key, KEY).sign(text).hex()}

    def _key_actions(self):
        owner, new = self.agents[self.pick(PLAYERS)], self.pick(list(KEYS))
        text = key_text(self.log_id, owner.agent_id, owner.key, new, owner.key_changes)
        change = c.SetSigningKey(owner.agent_id, new, KEYS.get(owner.key, KEY).sign(text).hex())
        name = owner.agent_id
        return [change, c.ResetSigningKey(name, "Lost"), c.ShowToken(name), c.OpenInbox(name)]

    def _actions(self):
        pick, spare = self.pick, f"spare-{self.chance.randrange(20)}"
        seats = pick(OPPONENTS), pick(OPPONENTS)
        terms = TournamentCreated("", "roundRobin", seats, 2, 4, HASTY, (), False, 2, seats, None)
        one, two = (self._one_of(self.seeks, lambda seek: seek.status == "open") for _ in "12")
        return [
            c.CreateMatch(*seats, 4, pick(["", "b1", "z9"]), pick([None, HASTY]), pick([None, 2])),
            c.CreateMatch(pick(PLAYERS), "greedy", 4),
            c.ImportMatch(f"game{self.chance.randrange(9)}", "Ann", "Ben", pick(["b1", "a1"]), 4),
            *(
                c.TimeOut(),
                c.TimeOut(),
                c.AbortMatch(),
                c.AbortMatch("Why"),
                c.AnnulMatch("Why not"),
            ),
            *(c.RegisterAgent(spare), c.RotateKey(spare), c.RevokeAgent(spare)),
            c.IssueInvitation(pick("abc"), 2, 1),
            pick(
                [c.UseInvitation(pick("abc"), spare)] * 3
                + [c.WithdrawInvitation(pick("abc")), c.SignOut("2030-01-01T00:00:00.000Z")]
            ),
            *(c.Seek(size=6), c.CancelSeek(one), c.ExpireSeek(one), c.PairSeeks(one, two)),
            c.CreateTournament(terms),
            pick([c.RecordRestore(RESTORED), c.RetireMatch(SHOWN), c.RetireMatch(None)]),
            *self._tournament_actions(),
            *self._key_actions(),
            pick(self._season_actions()),
            *self._hosted_actions(None),
        ]

    def _tournament_actions(self):
        id_, game = self._one_of(self.tournaments, lambda state: not state.ended), self.pick([1, 2])
        state = self.tournaments.get(id_)
        seats = state.schedule.fixture(game)[:2] if state else ("alice", "bob")
        played = state.live.get(game, self._match()) if state else "nothing"
        hosted = self.pick([(), ("B",), ("W",), ("B", "W")])
        start = c.StartGame(id_, game, *seats, hosted, unplayable=self.chance.random() < 0.1)
        usual = [start, c.RecordGame(id_, game, played)] * 2
        rare = [c.CancelTournament(id_)] if self.chance.random() < 0.3 else []
        if self.chance.random() < 0.3:
            rare += [c.RerunEntrant(id_, seats[0]), c.SetPrograms(id_, {seats[0]: "0" * 64})]
        if self.chance.random() < 0.3:
            over = self._one_of(self.tournaments, lambda state: state.ended)
            rare += [
                c.DisqualifyEntrant(id_, seats[1], "Why not"),
                c.FinalizeTournament(over, "So"),
            ]
        return [*usual, c.FinishTournament(id_), *rare]

    def _season_actions(self):
        id_, name = self._one_of(self.seasons, lambda state: not state.ended), self.pick(PLAYERS)
        waiting = self.seasons[id_].entries.queue.get(name) if id_ in self.seasons else None
        version = waiting.version if waiting else 1
        return [
            c.SubmitEntry(id_, "entry", None, self.pick([None, "0" * 64])),
            c.StartQualifying(id_, name, version, self.pick([(), ("b1",)])),
            c.JudgeEntry(id_, name, version, self.chance.random() < 0.2),
            c.CloseSeason(id_ if self.round > ROUNDS - 5 else "nothing"),
        ]

    def _season_orders(self):
        """An open tournament's commands: entries, their checks, and their games."""
        if not self.seasons:
            ladder = TournamentCreated(
                "", "roundRobin", (), 2, 4, HASTY, (), False, 2, (), None, season=Season()
            )
            yield trusted("@cli:test", c.CreateTournament(ladder), now())
        submit, *steps = self._season_actions()
        yield trusted(self.pick(PLAYERS), submit, now())
        yield from (trusted(HOST, step, now()) for step in steps)
        for id_, state in self.seasons.items():
            for game, match_id in state.live.items():
                yield trusted(HOST, c.RecordGame(id_, game, match_id), now())
            if game := state.due() and lowest(state.due()):
                start = c.StartGame(
                    id_, game, *state.schedule.fixture(game)[:2], self.pick([(), ("B", "W")])
                )
                yield trusted(HOST, start, now())

    def _hosted_actions(self, match):
        squares = match.board.legal_moves(match.to_move) if match and match.to_move else [(0, 0)]
        moves = [c.HostedMove(*self.pick([*squares, (1, 1)]), ms) for ms in (0, 1, 2)]
        late = c.HostedTimeOut(now() - 60_000, self.pick([0, 5]))
        return [*moves, c.HostedResign(self.pick("BW")), late]

    def _hosts_orders(self):
        """The host's commands: in each match that awaits it, in any other, and in tournaments."""
        ours = [id_ for id_, m in self.matches.items() if m.to_move and not m.awaits_agent]
        for match_id in (*ours, self._match()):
            action = self.pick(self._hosted_actions(self.matches.get(match_id)))
            yield trusted(HOST, action, now(), match_id, None, self._command_id(HOST))
        cup = TournamentCreated("", "roundRobin", PLAYERS, 2, 4, HASTY, (), False, 2, PLAYERS, None)
        if all(state.ended or not state.due() for state in self.tournaments.values()):
            yield trusted("@cli:test", c.CreateTournament(cup), now(), None, None, f"c{self.round}")
        for id_, state in self.tournaments.items():
            if not state.ended and state.due():
                game = lowest(state.due())
                start = c.StartGame(id_, game, *state.schedule.fixture(game)[:2], ("B", "W"))
                yield trusted(HOST, start, now(), None, None, self._command_id(HOST))
            for game, match_id in state.live.items():
                if match_id not in ours:
                    yield trusted(HOST, c.RecordGame(id_, game, match_id), now())

    def _order(self, action):
        actor = self.pick([*PLAYERS, "op", "@cli:test", "@cli:test"])
        if isinstance(action, c.SetSigningKey) and self.chance.random() < 0.8:
            actor = action.agent_id
        match_id = self._match() if isinstance(action, c.MatchAction) else None
        # A minute ahead, so that a hasty clock has run out even after the credit for outages.
        return trusted(actor, action, now() + 60_000, match_id, None, self._command_id(actor))


@pytest.mark.parametrize(
    ("database_url", "seed"), [("sqlite", 1), ("postgres", 2)], indirect=["database_url"]
)
async def test_no_mix_of_commands_makes_the_ledger_fail_or_the_audit_object(arena, seed):
    await arena.add("op", "operator")
    machine = Machine(arena, seed)
    for _ in range(ROUNDS):
        await machine.step()

    codes = {code for (code,) in await arena.sql("SELECT DISTINCT code FROM receipts")}
    assert "internal" not in codes
    assert {None, "malformed", "forbidden", "no_flips", "match_over", "seek_closed"} <= codes
    assert "bad_signature" in codes
    assert await arena.sql("SELECT 1 FROM events WHERE type = 'DiscPlaced' AND body LIKE '%%sig%%'")
    sent = {type(action) for _ in range(50) for action in machine._actions()}
    assert sent == set(get_args(c.Action)) - {c.Move, c.Resign, c.Malformed, c.Failed}
    await catch_up(arena.store)
    report = await verify(arena.store, arena.database.identity)
    assert report.faults == []
    assert set(get_args(c.HostedAction)) <= machine.accepted
    assert len(machine.accepted) >= len(sent) - 5, "too few commands fit the state to test much"
