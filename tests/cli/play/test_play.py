"""`fliplog play`, typed into a real terminal."""

import asyncio
import os
import re
import signal
import subprocess
from contextlib import asynccontextmanager

import pytest

from fliplog.client.session import Session
from fliplog.domain.commands import RevokeAgent
from fliplog.features.accounts.agents import own_agent
from fliplog.rules import parse_square
from tests.support.arena import move, until
from tests.support.command_line import PROGRAM, fliplog
from tests.support.servers import require


class Terminal:
    """A window of a tmux server that is the test's own."""

    def __init__(self, folder):
        self._tmux = [require("tmux"), "-u", "-f", os.devnull, "-S", "tmux.socket"]
        self._folder = folder

    def tmux(self, *args):
        done = subprocess.run([*self._tmux, *args], cwd=self._folder, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-")

    async def shows(self, text):
        try:
            await until(lambda: text in self.screen(), 30)
        except TimeoutError:
            raise AssertionError(f"no {text!r} in:\n{self.screen()}") from None

    def type(self, *lines):
        for line in lines:
            self.tmux("send-keys", "-l", line + "\n")


@asynccontextmanager
async def playing(folder, *args):
    terminal = Terminal(folder)
    script = 'trap : INT; "$@"; echo "exit $?"; exec cat'
    window = ("new-session", "-d", "-x", "120", "-y", "50")
    terminal.tmux(*window, "sh", "-c", script, "sh", *PROGRAM, "play", *args)
    try:
        yield terminal
        assert "Traceback" not in terminal.screen()
    finally:
        terminal.tmux("kill-server")


def play_as(monkeypatch, url, token):
    monkeypatch.setenv("FLIPLOG_URL", url)
    monkeypatch.setenv("FLIPLOG_TOKEN", token)


async def follow(session, match_id, squares):
    for square in squares.split():
        [turn] = await session.turns(30, match_id)
        await session.act(match_id, move(*parse_square(square)), turn.view.turn_number)


async def matched(session):
    seek = await session.seek("alice", 4)
    return (await session.wait_for_seek(seek.seek_id, 30)).match_id


async def test_a_person_plays_a_whole_game_with_skips_and_slips(arena, monkeypatch, fliplog_home):
    async with arena.running() as url, Session(url, arena.tokens["bob"]) as bob:
        play_as(monkeypatch, url, arena.tokens["alice"])
        async with playing(fliplog_home, "bob", "--size", "4", "--mark", "b") as terminal:
            await terminal.shows("Waiting up to ten minutes for bob")
            terminal.type("hello")
            await terminal.shows("not your turn yet")
            match_id = await matched(bob)
            await terminal.shows("Black>")
            assert terminal.screen().count(" * ") == 4
            for typed, answer in {
                "é!": "'é!' is not a square",
                "z9": "z9 is off the board",
                "-1 0": "-1 0 is off the board",
                "b2": "b2 is taken",
                "a1": "a1 flips nothing. Legal moves: b1, a2, d3, c4.",
                "help": "counted from 0",
            }.items():
                terminal.type(f" {typed}")
                await terminal.shows(answer)

            terminal.type("c4", "", "A2", "2 3", "d1", "a1", "a4")
            await follow(bob, match_id, "b4 d4 d2 b1 c1 a3")
            await terminal.shows("exit 0")
            screen = terminal.screen()

    assert re.search("bob played d4.*\nYou had no legal move.*\nbob played d2", screen)
    assert screen.count("White has no legal move, and is skipped: you move again.") == 1
    assert screen.count("bob played") == 6
    assert "You win. alice (Black) wins 9-7." in screen
    assert (await arena.result(match_id)).piece_counts == {"B": 9, "W": 7}


@pytest.mark.command_line
async def test_ctrl_c_resigns_even_when_play_runs_the_services(arena, fliplog_home):
    async with playing(fliplog_home, "greedy", "--mark", "W") as terminal:
        await terminal.shows("White>")
        terminal.tmux("send-keys", "C-c")
        await terminal.shows("exit 0")
        [match_id] = re.findall(r"in match (\w+)", terminal.screen())
    result = await arena.result(match_id)
    assert (result.winner, result.reason) == ("greedy", "resignation")


async def test_the_opponents_resignation_interrupts_the_prompt(arena, monkeypatch, fliplog_home):
    async with arena.running() as url, Session(url, arena.tokens["bob"]) as bob:
        play_as(monkeypatch, url, arena.tokens["alice"])
        async with playing(fliplog_home, "bob", "--size", "4", "--mark", "B") as terminal:
            match_id = await matched(bob)
            await terminal.shows("Black>")
            await bob.act(match_id, {"type": "resign"}, None)
            await terminal.shows("You win. alice (Black) wins by resignation.\nexit 0")


async def test_a_closed_terminal_withdraws_the_seek(arena, monkeypatch, fliplog_home):
    async with arena.running() as url, Session(url, arena.tokens["bob"]) as bob:
        play_as(monkeypatch, url, arena.tokens["alice"])
        person = await asyncio.create_subprocess_exec(
            *PROGRAM, "play", "bob", stdin=subprocess.DEVNULL, cwd=fliplog_home
        )
        await until(bob.open_seeks)
        person.send_signal(signal.SIGHUP)
        assert await person.wait() == 0
        assert await bob.open_seeks() == []


async def test_the_end_of_piped_input_resigns_on_the_running_services(arena):
    async with arena.running():
        run = await asyncio.to_thread(fliplog, "play", "greedy", stdin="\x1b[2J\nd3")
    assert "You played d3." in run.out
    assert "greedy played" in run.out
    assert run.out.endswith("You lose. greedy (White) wins by resignation.")
    assert "\x1b" not in run.out


async def test_a_person_keeps_one_agent_and_never_takes_a_namesakes(arena):
    async def agent_of(user):
        return (await own_agent(arena.database.ledger, user, print)).agent_id

    assert await agent_of("Alice") == await agent_of("Alice") == "Alice-2"
    await arena.order(RevokeAgent("Alice-2"))
    assert await agent_of("Alice") == "Alice-3"
    for user, agent_id in {"master": "master-2", "house.cat": "house_cat", "李": "player"}.items():
        assert await agent_of(user) == agent_id


def test_an_odd_size_is_wrong_usage():
    assert "even" in fliplog("play", "--size", "7", exits=2).err
