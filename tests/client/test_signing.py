"""Agents that have their own key: `agent keygen`, and each client that signs."""

import asyncio
import re
import sys

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from fliplog.client import RESIGN, ClientError, run_async
from fliplog.client.key_file import create_key, public_half, read_key
from fliplog.client.session import Session
from fliplog.domain.commands import SetSigningKey
from fliplog.mcp.tools import Tools
from tests.client.proxy import proxy_to
from tests.support.arena import move
from tests.support.cluster import private_cluster
from tests.support.command_line import fliplog

FIRST_MOVE = """
import json, os, sys
assert "FLIPLOG_SIGNING_KEY" not in os.environ
for line in sys.stdin:
    row, col = json.loads(line)["validMoves"][0]
    print(json.dumps({"type": "move", "row": row, "col": col}), flush=True)
"""


def first_move(view):
    return view.valid_moves[0]


def environment(access, key_file=""):
    names = {"FLIPLOG_URL": access["url"], "FLIPLOG_TOKEN": access["token"]}
    return names | {"FLIPLOG_SIGNING_KEY": str(key_file)}


@pytest.fixture
async def keyed(server, tmp_path):
    """An agent with a registered key: its id, how it connects, and the key's file."""
    name, access = server.agent()
    file = tmp_path / "key.pem"
    async with Session(**access) as session:
        await session.request("PUT", "/v1/me/key", {"key": public_half(create_key(file))})
    return name, access, file


def signed_types(server, match_id):
    events = server.ask(f"matches/{match_id}/events")["events"]
    return [event["type"] for event in events if "sig" in event["data"]]


async def test_the_client_signs_moves_and_a_resignation(server, keyed, monkeypatch):
    _, access, file = keyed
    monkeypatch.setenv("FLIPLOG_SIGNING_KEY", str(file))
    [result] = await run_async(
        lambda view: RESIGN if view.turn_number > 3 else first_move(view),
        **access,
        opponent="greedy",
        mark="B",
        games=1,
    )
    assert signed_types(server, result.match_id) == ["DiscPlaced", "DiscPlaced", "PlayerResigned"]


async def test_a_key_that_cannot_work_is_refused_before_any_seek(server, keyed, tmp_path):
    (name, access, file), (_, keyless) = keyed, server.agent()
    create_key(tmp_path / "other")
    pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    curve, locked = ec.generate_private_key(ec.SECP256R1()), ed25519.Ed25519PrivateKey.generate()
    contents = {
        "empty": b"",
        "binary": bytes(range(256)),
        "curve": curve.private_bytes(*pkcs8, serialization.NoEncryption()),
        "locked": locked.private_bytes(*pkcs8, serialization.BestAvailableEncryption(b"x")),
    }
    for file_name, content in contents.items():
        (tmp_path / file_name).write_bytes(content)
    for who, key, cause in [
        (access, None, "set FLIPLOG_SIGNING_KEY"),
        (access, "other", "but other holds"),
        (access, "gone", "No such file"),
        (access, tmp_path, "Is a directory"),
        (access, file.read_text(), "not hold the key itself.$"),
        (keyless, file, "has no signing key"),
        *((access, file_name, "not an unencrypted Ed25519") for file_name in contents),
    ]:
        with pytest.raises(ClientError, match=cause):
            await run_async(first_move, **who, signing_key=key, seek=True)
    assert server.seeks(name) == []


async def test_a_resignation_that_goes_stale_is_signed_again(server, keyed):
    (name, access, file), (black, theirs) = keyed, server.agent()
    match_id, posted = server.match(black, name, size=8), []
    async with (
        proxy_to(server.port) as proxy,
        Session(proxy.url, access["token"], signing_key=file) as session,
        Session(**theirs) as opponent,
    ):

        async def overtake(request):
            posted.append(re.search(r"turnNumber=(\d+)", request.decode())[1])
            await opponent.act(match_id, move(2, 3), 0)

        proxy.before_action = overtake
        assert (await session.act(match_id, {"type": "resign"}, None)).status == "accepted"
        assert posted == ["0", "1"]
        assert (await session.act("nosuchmatch", move(0, 0), 0)).code == "unknown_match"


async def test_a_bad_signature_ends_the_run_without_a_retry(server, keyed, tmp_path):
    (name, access, file), asked = keyed, []
    server.match(name, server.agent()[0])

    def replace_key_and_move(view):
        asked.append(fliplog("agent", "keygen", tmp_path / "new", env=environment(access, file)))
        return first_move(view)

    with pytest.raises(ClientError) as raised:
        await run_async(replace_key_and_move, **access, signing_key=file)
    assert (raised.value.code, len(asked)) == ("bad_signature", 1)


async def test_the_tools_of_a_model_sign_and_a_repeated_move_is_only_stale(server, keyed):
    name, access, file = keyed
    match_id = server.match(name, server.agent()[0], size=8)
    async with Session(**access, signing_key=file) as session:
        await Tools(session).make_move(match_id, 0, "d3", wait_seconds=0)
        assert (await session.act(match_id, move(2, 3), 0)).code == "stale_turn"
        await Tools(session).resign(match_id)
    assert signed_types(server, match_id) == ["DiscPlaced", "PlayerResigned"]


@pytest.mark.slow
def test_connect_play_and_mcp_take_the_key_from_the_environment(server, keyed):
    name, access, file = keyed
    connect = ("connect", "--protocol", "jsonl", "--opponent", "greedy", "--size", 4)
    for command in (
        (*connect, "--", sys.executable, "-c", FIRST_MOVE),
        ("play", "greedy"),
        ["mcp"],
    ):
        refusal = fliplog(*command, env=environment(access), exits=1).err
        assert f"{name} has a signing key" in refusal
        fliplog(
            *command, env=environment(access, file), stdin="" if "mcp" in command else "resign\n"
        )
    played, connected = server.ask(f"matches?agent={name}")["matches"]
    assert signed_types(server, played["matchId"]) == ["PlayerResigned"]
    assert set(signed_types(server, connected["matchId"])) == {"DiscPlaced"}


@pytest.mark.slow
def test_keygen_registers_repeats_and_replaces_and_overwrites_nothing(server, tmp_path):
    (_, access), first, second = server.agent(), tmp_path / "first", tmp_path / "second"

    def keygen(file, old="", exits=0):
        env = environment(access, old) | {"FLIPLOG_HOME": str(tmp_path / "home")}
        return fliplog("agent", "keygen", file, env=env, exits=exits)

    assert "Cannot write" in keygen(tmp_path / "no" / "folder", exits=1).err
    public = keygen(first, old=first).out
    assert (public, first.stat().st_mode & 0o777) == (public_half(read_key(first)), 0o600)
    again = keygen(first)
    assert again.out == public and "already registered" in again.err
    assert "set FLIPLOG_SIGNING_KEY" in keygen(second, exits=1).err
    assert not second.exists()
    second.write_text("my notes")
    assert "not an unencrypted" in keygen(second, old=first, exits=1).err
    assert second.read_text() == "my notes"
    second.unlink()
    made_elsewhere = public_half(create_key(second))
    assert keygen(second, old=first).out == made_elsewhere
    assert keygen(first, old=second).out == public
    assert not (tmp_path / "home").exists()


@pytest.mark.slow
async def test_agents_sign_over_kafka_and_one_without_its_key_stops_before_it_thinks(
    postgres, kafka, tmp_path, monkeypatch
):
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        cluster.start("command", "projector")
        monkeypatch.setenv("FLIPLOG_KAFKA", kafka.bootstrap)
        monkeypatch.setenv("FLIPLOG_TOPIC_PREFIX", cluster.prefix)
        async with cluster.connect() as arena:
            name, other = await arena.new_agents(2)
            await arena.attempt(name, SetSigningKey(name, public_half(create_key(tmp_path / "k"))))
            terms = {"seek": True, "size": 4, "games": 1}
            [result], _ = await asyncio.gather(
                run_async(first_move, token=arena.tokens[name], signing_key="k", **terms),
                run_async(first_move, token=arena.tokens[other], **terms),
            )
            events = await arena.events(result.match_id)
            signers = {event["actor"] for event in events if "sig" in event["data"]}
            assert (result.reason, signers) == ("completed", {name})

            await arena.match(name, other)
            with pytest.raises(ClientError, match="has a signing key"):
                await run_async(pytest.fail, token=arena.tokens[name])
