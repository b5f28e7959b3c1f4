"""Signing an agent's moves and resignations with its own key, for either transport."""

import os

import msgspec
from lru import LRU

from fliplog.client.errors import ClientError
from fliplog.client.key_file import public_half, read_key
from fliplog.client.transport import Action
from fliplog.domain.commands import Move, Resign
from fliplog.domain.match.view import View
from fliplog.domain.signing import action_text
from fliplog.protocol.messages import Receipt

MAX_REMEMBERED_VIEWS = 10_000

KeyPath = str | os.PathLike[str] | None


class Signer:
    """An agent's private key, if it has one, and the latest position seen in each match."""

    def __init__(self, agent_id: str, key_path: KeyPath) -> None:
        self.key = read_key(key_path) if key_path else None
        self._agent_id, self._key_path, self._log_id = agent_id, key_path, ""
        self._views: LRU[str, View] = LRU(MAX_REMEMBERED_VIEWS)

    def confirm(self, log_id: str, registered: str | None) -> None:
        """Remember the log's id, for signing. Raises ClientError unless our key is `registered`."""
        ours = public_half(self.key) if self.key else None
        if ours == registered:
            self._log_id = log_id
            return
        if ours is None:
            fault = "has a signing key. With its token, set FLIPLOG_SIGNING_KEY to the key's file"
        elif registered is None:
            fault = (
                "has no signing key on this server. Unset FLIPLOG_SIGNING_KEY, "
                f"or register the key with `fliplog agent keygen {self._key_path}`"
            )
        else:
            fault = (
                f"has the signing key {registered}, but {self._key_path} holds {ours}. "
                "Set FLIPLOG_SIGNING_KEY to the right file, or ask an operator to reset a lost key"
            )
        raise ClientError(f"{self._agent_id} {fault}.", "bad_signature")

    def see(self, match_id: str, view: View) -> None:
        if self.key:
            self._views[match_id] = view

    def has_seen(self, match_id: str, turn_number: int | None) -> bool:
        return match_id in self._views and self._views[match_id].turn_number == turn_number

    def sign(self, match_id: str, action: Action, turn_number: int | None) -> Action:
        """Sign an action for the position last seen. One for another turn goes unsigned."""
        if self.key is None or not self.has_seen(match_id, turn_number):
            return action
        view = self._views[match_id]
        try:
            act: Move | Resign = (
                msgspec.convert(action, Move | Resign) if isinstance(action, dict) else action
            )
        except msgspec.ValidationError:
            return action  # The server says what is wrong with it.
        text = action_text(
            self._log_id, match_id, self._agent_id, view.turn_number, view.board, act
        )
        sig = self.key.sign(text).hex()
        if isinstance(action, dict):
            return action | {"sig": sig}
        return msgspec.structs.replace(act, sig=sig)


def raise_if_badly_signed(receipt: Receipt) -> Receipt:
    """Pass a receipt on, or raise ClientError for `bad_signature`, which no retry would mend."""
    if receipt.code == "bad_signature":
        raise ClientError(receipt.message or receipt.code, receipt.code)
    return receipt
