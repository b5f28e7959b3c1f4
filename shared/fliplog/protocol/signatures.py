"""Tokens, and the signatures and tickets made with them. No token or secret is ever stored."""

import hashlib
import hmac
import random
import re
from functools import lru_cache
from typing import Literal

from fliplog.domain.agent import Agent
from fliplog.domain.commands import AGENT_ID

Purpose = Literal[
    "command",
    "receipt",
    "turn",
    "presence",
    "ticket",
    "question",
    "answer",
    "session",
    "form",
    "link",
    "note",
    "code",
    "retry",
    "shown",
]

MIN_SECRET_LENGTH = 32
_MIN_DISTINCT_CHARACTERS = 8
_MIN_DISTINCT_TRIPLES = 24
_BLOCK = hashlib.sha256().block_size
_TOKEN = re.compile(rf"flp\.({AGENT_ID.pattern})\.[0-9a-f]{{40}}")
_INVITATION_CODE = re.compile(r"fli\.[0-9a-f]{32}")


def sign(token: str, purpose: Purpose, value: bytes) -> str:
    """Sign a message: the value of its `signature` header."""
    keyed_inner, keyed_outer = _keyed(token, purpose)
    inner, outer = keyed_inner.copy(), keyed_outer.copy()
    inner.update(value)
    outer.update(inner.digest())
    return "v1=" + outer.hexdigest()


def verify(token: str, purpose: Purpose, value: bytes, signature: str) -> bool:
    return signature.isascii() and hmac.compare_digest(sign(token, purpose, value), signature)


@lru_cache(maxsize=32_768)
def token_of(secret: str, agent: Agent) -> str:
    """An agent's current token. It spells out the id, so that it is all that a client needs."""
    claim = f"fliplog.token\n{agent.agent_id}\n{agent.salt}"
    mac = hmac.new(secret.encode(), claim.encode(), hashlib.sha256)
    return f"flp.{agent.agent_id}.{mac.hexdigest()[:40]}"


def agent_of(token: str) -> str | None:
    """Whose token this claims to be; None if it does not look like one."""
    found = _TOKEN.fullmatch(token)
    return found[1] if found else None


def invitation_code(secret: str, request: str) -> str:
    """The code of the invitation that a request issues. It takes the secret to work it out."""
    return f"fli.{sign(secret, 'code', request.encode(errors='replace'))[3:35]}"


def is_invitation_code(text: str) -> bool:
    return bool(_INVITATION_CODE.fullmatch(text))


def invitation_id(code: str) -> str:
    """What the log calls an invitation: a hash, from which its code cannot be had."""
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


def without_tokens(text: str) -> str:
    """Blank out any token or invitation code in a sender's text, before it is stored or logged."""
    if "fli." in text:
        text = _INVITATION_CODE.sub("fli.(withheld)", text)
    return _TOKEN.sub("flp.(withheld)", text) if "flp." in text else text


def is_weak(secret: str) -> bool:
    """Whether a secret is too short or too repetitive to be random. 32 random hex digits pass."""
    triples = {secret[start : start + 3] for start in range(len(secret) - 2)}
    return (
        len(secret.strip()) < MIN_SECRET_LENGTH
        or len(set(secret)) < _MIN_DISTINCT_CHARACTERS
        or len(triples) < _MIN_DISTINCT_TRIPLES
    )


def fingerprint(secret: str) -> str:
    """A hash by which the database recognises the server's secret."""
    return hmac.new(secret.encode(), b"fliplog.fingerprint", hashlib.sha256).hexdigest()


@lru_cache(maxsize=32_768)
def _keyed(token: str, purpose: Purpose) -> tuple["hashlib._Hash", "hashlib._Hash"]:
    """The inner and outer hash of HMAC-SHA256 (RFC 2104), with the key and our prefix in.

    Copying these two takes about half as long as copying an `hmac.HMAC`.
    """
    key = token.encode()
    key = (hashlib.sha256(key).digest() if len(key) > _BLOCK else key).ljust(_BLOCK, b"\0")
    inner, outer = (bytes(byte ^ pad for byte in key) for pad in (0x36, 0x5C))
    return hashlib.sha256(inner + f"fliplog.{purpose}\n".encode()), hashlib.sha256(outer)


MAX_TICKET_LENGTH = 128
TURNS_TICKET = "turns"
"""Stands for the signature in the ticket by which a projector says when it sent some turns."""


def issue_ticket(secret: str, received_at: int, signature: str) -> str:
    """Make a ticket: a gateway's signed note of when it received a command.

    The receipt carries the ticket back, which tells apart two requests with one commandId.
    """
    stub = f"{received_at}.{random.getrandbits(48):012x}"  # It must be unique, but no secret.
    return f"{stub}.{sign(secret, 'ticket', (stub + signature).encode())}"


def ticket_time(secret: str, ticket: str, signature: str) -> int | None:
    """When the command with this signature was received; None unless we issued the ticket."""
    stub, _, seal = ticket.rpartition(".")
    if verify(secret, "ticket", (stub + signature).encode(), seal):
        return int(stub.partition(".")[0])
    return None
