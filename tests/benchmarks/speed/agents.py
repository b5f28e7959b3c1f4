"""Agents that play recorded games over a queue, and check every signature and result."""

import asyncio
import secrets
import time
from itertools import cycle
from math import inf
from typing import NamedTuple

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.domain.commands import Command, CreateMatch, Move, RegisterAgent, SetSigningKey
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Result
from fliplog.domain.signing import action_text
from fliplog.ledger.execute import trusted
from fliplog.protocol.messages import decode_receipt, encode
from fliplog.protocol.signatures import sign, verify
from fliplog.queue.contract import Message
from fliplog.rules import Board
from fliplog.runtime.clock import now
from tests.benchmarks.speed.games import Game, games

SEATED_TOGETHER = 10_000
STALL_SECONDS = 60


class _Number(JsonStruct, frozen=True):
    turn_number: int


class Offer(JsonStruct, frozen=True):
    """As much of a turn as an agent with a script needs."""

    match_id: str
    agent_id: str
    view: _Number
    result: Result | None


read_offer = msgspec.json.Decoder(Offer).decode


class Script(NamedTuple):
    seats: dict
    game: Game


class Agents:
    def __init__(self, database, queue):
        self.database, self.queue = database, queue
        self.tokens, self.pairs = {}, []
        self.keys, self.signed_moves = {}, {}

    async def register(self, pairs):
        run = secrets.token_hex(3)
        self.pairs = [{m: f"{m.lower()}{n}-{run}" for m in "BW"} for n in range(pairs)]
        names = [name for pair in self.pairs for name in pair.values()]
        await self._order(map(RegisterAgent, names))
        self.tokens = {name: await self.database.token(name) for name in names}
        return self

    async def set_keys(self):
        """Give every agent its own key. Later matches' moves are signed as they are seated."""
        for name in self.tokens:
            self.keys[name] = Ed25519PrivateKey.generate()
            public = self.keys[name].public_key().public_bytes_raw().hex()
            await self.database.ledger.submit(name, SetSigningKey(name, public))

    async def seat(self, count):
        """New matches, by id."""
        scripts = list(map(Script, cycle(self.pairs), games(count)))
        receipts = await self._order(CreateMatch(*script.seats.values()) for script in scripts)
        seated = {r.match_id: script for r, script in zip(receipts, scripts, strict=True)}
        for match_id, script in seated.items() if self.keys else ():
            self.signed_moves[match_id] = list(self._sign_moves(match_id, script))
            await asyncio.sleep(0)
        return seated

    def _sign_moves(self, match_id, script):
        board, log_id = Board.start(), self.database.identity.log_id
        for number, square in enumerate(script.game.moves):
            agent = script.seats[mark := script.game.marks[number]]
            text = action_text(log_id, match_id, agent, number, board.rows(), Move(*square))
            yield Move(*square, self.keys[agent].sign(text).hex())
            board = board.play(mark, square)

    def command(self, match_id, script, number):
        agent, move = script.seats[script.game.marks[number]], Move(*script.game.moves[number])
        if self.keys:
            move = self.signed_moves[match_id][number]
        value = encode(Command(f"{match_id}:{number}", agent, match_id, number, move))
        return Message(match_id, value, {"signature": sign(self.tokens[agent], "command", value)})

    async def answer_receipts(self, receipts, count):
        """Moves a second when each match's next move, signed beforehand, follows its receipt."""
        live = await self.seat(count)
        signed = {
            m: [self.command(m, s, n) for n in range(len(s.game.moves))] for m, s in live.items()
        }
        began, due = time.perf_counter(), [commands[0] for commands in signed.values()]
        while live:
            await self.queue.publish("commands", due)
            due = []
            for message in await _take(receipts):
                receipt = decode_receipt(message.value)
                assert receipt.status == "accepted", receipt
                if receipt.result:
                    assert receipt.result.piece_counts == live.pop(receipt.match_id).game.discs
                else:
                    due.append(signed[receipt.match_id][receipt.turn_number])
        return sum(map(len, signed.values())) / (time.perf_counter() - began)

    async def answer_turns(self, turns, count, plies=inf):
        """Moves a second through the whole loop, from when every match has its first turn.

        A match is left open after `plies` moves.
        """
        live, offers = {}, {}
        while len(offers) < count:
            if len(offers) == len(live):
                live |= await self.seat(min(SEATED_TOGETHER, count - len(live)))
            offers |= {o.match_id: o for o in self._read(await _take(turns)) if o.match_id in live}
        moves, answered = sum(min(plies, len(each.game.moves)) for each in live.values()), {}
        began, waiting = time.perf_counter(), list(offers.values())
        while True:
            due = []
            for offer in waiting:
                match_id, number = offer.match_id, offer.view.turn_number
                if match_id in live and offer.result:
                    assert offer.result.piece_counts == live.pop(match_id).game.discs, offer
                elif match_id in live and number >= plies:
                    del live[match_id]
                elif match_id in live and number > answered.get(match_id, -1):
                    answered[match_id] = number
                    due.append(self.command(match_id, live[match_id], number))
            if not live:
                return moves / (time.perf_counter() - began)
            await self.queue.publish("commands", due)
            waiting = self._read(await _take(turns))

    async def time_each_move(self, turns, receipts, count):
        """One match at a time: the seconds from each command to its receipt, and to the turn."""
        to_receipt, to_turn = [], []
        for _ in range(count):
            [(match_id, script)] = (await self.seat(1)).items()
            await self._offered(turns, match_id, 0)
            for number in range(len(script.game.moves)):
                command = self.command(match_id, script, number)
                began = time.perf_counter()
                await self.queue.publish("commands", [command])
                if receipts:
                    [answer] = await _take(receipts)
                    to_receipt.append(time.perf_counter() - began)
                    assert decode_receipt(answer.value).status == "accepted"
                last = await self._offered(turns, match_id, number + 1)
                to_turn.append(time.perf_counter() - began)
            assert last.result.piece_counts == script.game.discs
        return to_receipt, to_turn

    async def _offered(self, turns, match_id, number):
        while True:
            for offer in self._read(await _take(turns)):
                if (offer.match_id, offer.view.turn_number) == (match_id, number):
                    return offer

    def _read(self, messages):
        for message in messages:
            token = self.tokens[message.headers["agent"]]
            assert verify(token, "turn", message.value, message.headers["signature"])
        return [read_offer(message.value) for message in messages]

    async def _order(self, actions):
        entries, receipts = [trusted("@bench", action, now()) for action in actions], []
        for at in range(0, len(entries), 500):
            outcomes = await self.database.ledger.execute(entries[at : at + 500])
            receipts += [answered.receipt for answered in outcomes]
            await asyncio.sleep(0)
        return receipts


async def _take(subscription):
    messages = await subscription.take(1000, wait=STALL_SECONDS)
    assert messages, "the services have stalled"
    subscription.done()
    return messages
