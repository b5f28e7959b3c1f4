"""Tokens, and the signatures made with them. Neither a token nor the secret is ever stored."""

import hashlib
import hmac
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
    "invitation",
]

_TOKEN = re.compile(rf"flp\.({AGENT_ID.pattern})\.[0-9a-f]{{40}}")


def sign(token: str, purpose: Purpose, value: bytes) -> str:
    """The `signature` header of a message."""
    inner, outer = _keyed(token, purpose)
    inner, outer = inner.copy(), outer.copy()
    inner.update(value)
    outer.update(inner.digest())
    return "v1=" + outer.hexdigest()


def verify(token: str, purpose: Purpose, value: bytes, signature: str) -> bool:
    return signature.isascii() and hmac.compare_digest(sign(token, purpose, value), signature)


def token_of(secret: str, agent: Agent) -> str:
    """The agent's current token. It spells out the id, so that it is all that a client needs."""
    return _token(secret, agent.agent_id, agent.salt)


def agent_of(token: str) -> str | None:
    """Whose token this claims to be; None if it does not look like one."""
    found = _TOKEN.fullmatch(token)
    return found[1] if found else None


def without_tokens(text: str) -> str:
    """For storing or logging text in which a careless sender may have put a token."""
    return _TOKEN.sub("flp.(withheld)", text) if "flp." in text else text


def fingerprint(secret: str) -> str:
    return hmac.new(secret.encode(), b"fliplog.fingerprint", hashlib.sha256).hexdigest()


@lru_cache(maxsize=32_768)
def _token(secret: str, agent_id: str, salt: str) -> str:
    mac = hmac.new(secret.encode(), f"fliplog.token\n{agent_id}\n{salt}".encode(), hashlib.sha256)
    return f"flp.{agent_id}.{mac.hexdigest()[:40]}"


@lru_cache(maxsize=32_768)
def _keyed(token: str, purpose: Purpose) -> tuple["hashlib._Hash", "hashlib._Hash"]:
    """HMAC's two hashes with the key fed in (RFC 2104, section 4): twice as quick as `hmac`."""
    key = token.encode()
    block = (key if len(key) <= 64 else hashlib.sha256(key).digest()).ljust(64, b"\0")
    inner, outer = (bytes(byte ^ pad for byte in block) for pad in (0x36, 0x5C))
    return hashlib.sha256(inner + f"fliplog.{purpose}\n".encode()), hashlib.sha256(outer)
