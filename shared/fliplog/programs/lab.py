"""The first-year lab's text game, in which we type the part of the human."""

import re

from fliplog.programs.history import History, Move
from fliplog.programs.process import Process, ProgramError
from fliplog.rules import Mark, Square

_MOVE_OR_PROMPT = re.compile(
    rb"Computer places [BW] at ([^\n]{0,2})[^\n]{0,80}\n|Enter move for colou?r [BW]", re.IGNORECASE
)


class Lab:
    """One game, with a process that is on a terminal: on a pipe, C would hold its output back.

    We type ahead of the prompts, since not every C library shows one that has no newline.
    """

    def __init__(self, process: Process) -> None:
        self._process = process
        self._begun = False
        self._seen = 0
        self._typed_ahead = 0

    async def choose(self, history: History) -> Square:
        """The program's square, legal or not. Mid-game, it must first repeat its own moves."""
        if history.opening or history.is_set_up:
            what = "an opening" if history.opening else "a set-up position"
            raise ProgramError(
                "unsupported",
                f"speaks the lab protocol, which cannot take {what}: it always plays from the"
                " first move. Create the match without one, or link makeMove with"
                " examples/c/main.c and use the jsonl protocol",
            )
        if not self._begun:
            self._process.tell(str(history.board.size))
            self._process.tell(history.to_move)
            self._begun = True
        for move in history.moves[self._seen :]:
            await self._catch_up(move, history.to_move)
        square = await self._its_move()
        self._seen = len(history.moves) + 1
        return square

    async def _catch_up(self, move: Move, its_mark: Mark) -> None:
        if move.mark != its_mark:
            self._process.tell(_letters(move.square))
            self._typed_ahead += 1
        elif (square := await self._its_move()) != move.square:
            raise ProgramError(
                "unsupported",
                f"cannot resume the match: the lab protocol cannot tell it its own moves, and it"
                f" chose {_letters(square)} where the match has {_letters(move.square)}",
            )

    async def _its_move(self) -> Square:
        while (letters := (await self._process.expect(_MOVE_OR_PROMPT))[1]) is None:
            self._typed_ahead -= 1
            if self._typed_ahead < 0:
                raise ProgramError("illegal", "asked for the opponent's move on its own turn")
        if len(letters) != 2:
            raise ProgramError("unreadable", "named no square; ba is row 1, col 0")
        return Square(letters[0] - ord("a"), letters[1] - ord("a"))


def _letters(square: Square) -> str:
    return "".join(chr(ord("a") + index) for index in square)
