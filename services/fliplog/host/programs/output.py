"""What is kept of a program's output: a transcript's last lines, and standard error for a note."""

from collections import deque

from fliplog.host.programs.errors import excerpt
from fliplog.protocol.notes import MAX_TEXT_LENGTH

MAX_LINES = 16
_MAX_LINE_BYTES = 400


class Transcript:
    """The last lines of a dialogue: `>` ours, `<` the program's output, `!` its standard error."""

    def __init__(self) -> None:
        self._lines: deque[tuple[str, bytes]] = deque(maxlen=MAX_LINES)
        self._unfinished = {">": b"", "<": b"", "!": b""}

    def add(self, sign: str, chunk: bytes) -> None:
        lines = (self._unfinished[sign] + chunk).rsplit(b"\n", MAX_LINES + 1)
        self._unfinished[sign] = lines.pop()[:_MAX_LINE_BYTES]
        for line in lines:
            if line and not line.isspace():
                self._lines.append((sign, line[:_MAX_LINE_BYTES]))

    def lines(self) -> list[str]:
        """The lines, safe to print."""
        rest = [(sign, text) for sign, text in self._unfinished.items() if text.strip()]
        return [
            f"{sign} {excerpt(line.decode(errors='replace').rstrip())}"
            for sign, line in (*self._lines, *rest)
        ]


class StderrCapture:
    """A program's standard error in one turn. `room` is the bytes that its note can still take."""

    def __init__(self) -> None:
        self._text = bytearray()
        self.begin_turn()

    def begin_turn(self) -> None:
        """Start another note. One extra byte is kept, so that the note can say that it was cut."""
        self.room = MAX_TEXT_LENGTH + 1

    def add(self, chunk: bytes) -> None:
        self._text += chunk[: self.room]
        self.room = max(0, self.room - len(chunk))

    def take(self) -> str:
        text = self._text.decode(errors="replace")
        self._text.clear()
        return text
