"""`fliplog.client` as a hand-in sees it: `run` starts nothing, and the rest is imported on demand.

Most of the library is for reaching a server, and importing that would slow the start of every game.
"""

import importlib.util
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import fliplog

_CHEAP_NAMES = {
    "fliplog.client.view": ("RESIGN", "Result", "View"),
    "fliplog.rules": ("Board", "IllegalMoveError", "Mark", "Square", "other"),
}


class RunCalled(BaseException):
    """Stops a file at its call of `run`, which would look for a server."""

    def __init__(self, choose: Callable[..., Any]) -> None:
        self.choose = choose


def _run(choose: Callable[..., Any], **options: object) -> NoReturn:
    raise RunCalled(choose)


def install() -> None:
    """Register the package without running it. That is left until a name is missed."""
    spec = importlib.util.find_spec("fliplog.client")
    assert spec
    client = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = vars(fliplog)["client"] = client
    names = vars(client)

    def import_the_rest(name: str) -> object:
        assert spec.loader
        del names["__getattr__"]
        spec.loader.exec_module(client)
        names.update(run=_run, run_async=_run)
        return getattr(client, name)

    for module, cheap in _CHEAP_NAMES.items():
        names.update({name: getattr(importlib.import_module(module), name) for name in cheap})
    names.update(__getattr__=import_the_rest, run=_run, run_async=_run)
