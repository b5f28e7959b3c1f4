"""Passes: signed claims of a name that expire, for cookies and links, which never hold a token."""

import hmac

from fliplog.protocol import signatures
from fliplog.protocol.signatures import Purpose


def issue(key: str, purpose: Purpose, name: str, until: int) -> str:
    claim = f"{name.encode().hex()}.{until}"
    return f"{claim}.{signatures.sign(key, purpose, claim.encode())[3:35]}"


def claimed(text: str) -> str:
    """The name that a pass claims, unchecked; empty if the text is no pass."""
    try:
        return bytes.fromhex(text.partition(".")[0]).decode()
    except ValueError:
        return ""


def lasts_until(text: str) -> int:
    until = text.partition(".")[2].partition(".")[0]
    return int(until) if until.isascii() and until.isdigit() and len(until) < 16 else 0


def holds(key: str, purpose: Purpose, text: str, now: int) -> bool:
    """Whether a pass is genuine and has not expired."""
    until = lasts_until(text)
    genuine = issue(key, purpose, claimed(text), until)
    return hmac.compare_digest(genuine.encode(), text.encode(errors="replace")) and until > now
