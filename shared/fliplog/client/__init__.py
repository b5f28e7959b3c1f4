"""The client library: write `choose(view) -> move`, and `run` it. Only these names are public."""

from fliplog.client.agent import run, run_async
from fliplog.client.errors import ClientError
from fliplog.client.local import play_local
from fliplog.client.view import RESIGN, Result, View
from fliplog.rules import Board, IllegalMoveError, Mark, Square, other

__all__ = [
    "RESIGN",
    "Board",
    "ClientError",
    "IllegalMoveError",
    "Mark",
    "Result",
    "Square",
    "View",
    "other",
    "play_local",
    "run",
    "run_async",
]
