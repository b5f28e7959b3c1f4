"""An agent's own Ed25519 key: the texts that it signs, and checking keys and signatures in hex."""

import re
from collections.abc import Iterable

from fliplog.domain.commands import Move, Resign

_KEY = re.compile("[0-9a-f]{64}")
_SIGNATURE = re.compile("[0-9a-fA-F]{128}")

# The field and the curve constant of edwards25519 (RFC 8032, section 5.1).
_P = 2**255 - 19
_D = -121665 * pow(121666, -1, _P) % _P


def action_text(
    log_id: str,
    match_id: str,
    agent_id: str,
    turn_number: int,
    board_rows: Iterable[Iterable[str | None]],
    action: Move | Resign,
) -> bytes:
    """What an agent signs to move or resign. The rows are a view's, or strings of `BW.`."""
    board = "/".join([row if isinstance(row, str) else _row_text(row) for row in board_rows])
    act = f"move {action.row} {action.col}" if isinstance(action, Move) else "resign"
    return _lines("fliplog-action-1", log_id, match_id, agent_id, turn_number, board, act)


def key_text(log_id: str, agent_id: str, old_key: str, new_key: str, nonce: int) -> bytes:
    """What the old key signs to be replaced. `nonce` counts the agent's key changes so far."""
    return _lines("fliplog-key-1", log_id, agent_id, old_key, new_key, nonce)


def is_signed(key: str, text: bytes, sig: str | None) -> bool:
    """Whether `sig` is this public key's signature of the text."""
    if sig is None or not (_SIGNATURE.fullmatch(sig) and _KEY.fullmatch(key.lower())):
        return False
    # libsodium takes half as long as OpenSSL. Imported here, since most commands need neither.
    import nacl.bindings
    import nacl.exceptions

    try:
        nacl.bindings.crypto_sign_open(bytes.fromhex(sig) + text, bytes.fromhex(key))
    except nacl.exceptions.BadSignatureError:
        return False
    return True


def is_strong_key(key: str) -> bool:
    """Whether this is a point of the curve, canonical, in lower-case hex, and not of small order.

    Anyone can sign for a key of small order, and nobody for one that is no point. Not every
    library that may check a proof refuses them.
    """
    if not _KEY.fullmatch(key):
        return False
    y = int.from_bytes(bytes.fromhex(key), "little") % 2**255
    if y >= _P or pow(_x_squared(y), (_P - 1) // 2, _P) != 1:
        return False
    for _ in range(3):  # Three doublings take a point of small order to the identity.
        xx, yy = _x_squared(y), y * y
        y = (yy + xx) * pow(1 - _D * xx * yy, -1, _P) % _P
    return y != 1


def _row_text(row: Iterable[str | None]) -> str:
    return "".join([cell or "." for cell in row])


def _x_squared(y: int) -> int:
    return (y * y - 1) * pow(_D * y * y + 1, -1, _P) % _P


def _lines(*lines: str | int) -> bytes:
    return "".join([f"{line}\n" for line in lines]).encode()
