"""Agents' own keys: registering them, and signing actions as docs/reference/signing.md says."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.domain.commands import SetSigningKey

KEY, NEXT_KEY, OTHER_KEY = (
    Ed25519PrivateKey.from_private_bytes(bytes([n]) * 32) for n in (1, 2, 3)
)


def public(key):
    return key.public_key().public_bytes_raw().hex()


def sign_lines(key, *lines):
    return key.sign("".join(f"{line}\n" for line in lines).encode()).hex()


async def replacement(arena, agent_id, key, signer):
    agent, log_id = await arena.ledger.agent(agent_id), arena.database.identity.log_id
    lines = "fliplog-key-1", log_id, agent_id, agent.key, public(key), agent.key_changes
    return SetSigningKey(agent_id, public(key), sign_lines(signer, *lines))


async def set_key(arena, agent_id, key, old=None):
    first = SetSigningKey(agent_id, public(key))
    action = await replacement(arena, agent_id, key, old) if old else first
    await arena.ledger.submit(agent_id, action)


async def signed(arena, key, agent_id, match_id, action, **instead):
    """The action with its `sig`, made for the match as it is now but for the lines `instead`."""
    match = await arena.state(match_id)
    lines = {
        "format": "fliplog-action-1",
        "log": arena.database.identity.log_id,
        "match": match_id,
        "agent": agent_id,
        "turn": match.turn_number,
        "board": "/".join("".join(cell or "." for cell in row) for row in match.board.rows()),
        "act": " ".join(map(str, action.values())),
    }
    return action | {"sig": sign_lines(key, *(lines | instead).values())}
