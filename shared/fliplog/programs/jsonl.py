"""JSON lines: a view in, an action out."""

import re
from typing import Annotated

import msgspec

from fliplog.domain.match.view import View
from fliplog.programs.process import Process, ProgramError, printable
from fliplog.rules import Square

_LINE = re.compile(rb"^[ \t\r]*(\S[^\n]*)\n", re.MULTILINE)
_Index = Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]


class _Move(msgspec.Struct, tag="move"):
    row: _Index
    col: _Index


class _Resign(msgspec.Struct, tag="resign"):
    pass


_decode = msgspec.json.Decoder(_Move | _Resign).decode


class JsonLines:
    """A dialogue in JSON lines. It keeps no state, since each view is complete."""

    def __init__(self, process: Process) -> None:
        self._process = process

    async def choose(self, view: View) -> Square | None:
        """The program's square, legal or not; None if it resigns."""
        self._process.tell(msgspec.json.encode(view).decode())
        line = (await self._process.expect(_LINE))[1].strip()
        try:
            action = _decode(line.removeprefix(b"\xef\xbb\xbf"))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ProgramError(
                "unreadable",
                f"answered `{printable(line.decode(errors='replace'))}` ({printable(str(error))});"
                ' an answer is {"type":"move","row":2,"col":3} or {"type":"resign"},'
                " and all else belongs on standard error",
            ) from None
        return Square(action.row, action.col) if isinstance(action, _Move) else None
