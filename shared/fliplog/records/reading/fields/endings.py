"""How a record says that its game ended: the reason, the winner, and any annulment."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from fliplog.domain.events import Reason
from fliplog.records.reading.errors import GameError, quoted
from fliplog.records.reading.lines import to_half_width
from fliplog.rules import Mark, other

WinnerOrDraw = Mark | Literal["draw"]

MARKS: dict[str, Mark] = {"b": "B", "black": "B", "w": "W", "white": "W"}

_SCORE = re.compile(r"([0-9]{1,3})\s*[-:]\s*([0-9]{1,3})")
_MARGIN = re.compile(r"[+-][0-9]{1,3}(?:\.[0-9]*)?")
_NO_RESULT = re.compile(r"[*?-]*|0-0|void|unknown|unfinished|none|null|nan|n/?a")
_DRAW = re.compile(r"1/2\s*-\s*1/2|0\.5\s*-\s*0\.5|=|0|d|drawn?|tied?|jigo|remis|引き?分け?")
_WINS = re.compile(r"(.+?) (?:wins?|won)\b.*", re.DOTALL)
_LOSES = re.compile(r"(.+?) ?(?:resign|forfeit|lost\b|loses\b|timed out).*", re.DOTALL)
_NOT_NEGATED = r"(?<!\bno )(?<!\bnot )(?<!\bwithout )"
_REASONS: dict[Reason, re.Pattern[str]] = {
    "resignation": re.compile(rf"{_NOT_NEGATED}\b(?:black|white)?resign"),
    "timeout": re.compile(
        r"(?<!\bin )(?<!\bfull )\b(?:on|over|outof)?time(?:d? ?outs?|up|forfeit|loss|limit|over)?\b"
    ),
    "agreement": re.compile(rf"{_NOT_NEGATED}\b(?:mutual|draw)?agree(?:d|s|ment)?\b"),
    "completed": re.compile(rf"{_NOT_NEGATED}\bcompleted\b"),
    "forfeit": re.compile(rf"{_NOT_NEGATED}\bforfeit"),
    "aborted": re.compile(rf"{_NOT_NEGATED}\baborted\b"),
    "unfinished": re.compile(r"\bunfinished\b"),
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")


class Ending(NamedTuple):
    """A game's end as its record states it. `unread` is a result that was not understood."""

    reason: Reason | None = None
    outcome: WinnerOrDraw | None = None
    unread: str = ""
    annulled: bool = False


def read_ending(results: Iterable[str], why: str, black: str, white: str) -> Ending:
    """Read the texts that may state a result, and the one that may say why the game ended.

    Raises GameError if they name different winners.
    """
    sides = _sides(_plain(black), _plain(white))
    stated = [
        text for text in results if _plain(text) in sides or not _NO_RESULT.fullmatch(_plain(text))
    ]
    read = {text: _outcome(_plain(text), sides) for text in (*stated, why) if text}
    outcomes = {outcome: text for text, outcome in read.items() if outcome}
    if len(outcomes) > 1:
        first, second, *_ = map(quoted, outcomes.values())
        raise GameError(f"the results {first} and {second} disagree.")
    reason = next(filter(None, map(read_reason, (why, *stated))), None)
    if outcomes:
        return Ending(reason, next(iter(outcomes)))
    return Ending(reason, unread=next((text for text in stated if not read_reason(text)), ""))


def _plain(text: str) -> str:
    return to_half_width(text[:300]).strip().lower()


def _sides(black: str, white: str) -> dict[str, Mark]:
    """The words that name one side: colours and players, but not a `B` who plays White."""
    words: list[tuple[str, Mark]] = [*MARKS.items(), (black, "B"), (white, "W")]
    return {
        word: mark for word, mark in words if word.strip("?-") and (word, other(mark)) not in words
    }


def _outcome(text: str, sides: dict[str, Mark]) -> WinnerOrDraw | None:
    if score := _SCORE.fullmatch(text):
        return leader(int(score[1]) - int(score[2]))
    if _MARGIN.fullmatch(text):
        return leader(float(text))
    if text in sides:
        return sides[text]
    if _DRAW.fullmatch(text):
        return "draw"
    if "+" in text:
        return MARKS.get(text.partition("+")[0].strip())
    if (found := _LOSES.fullmatch(text)) and found[1] in sides:
        return other(sides[found[1]])
    return sides.get(found[1]) if (found := _WINS.fullmatch(text)) else None


def read_reason(text: str) -> Reason | None:
    """Read why a game ended, from our own words or a phrase such as `time forfeit`."""
    words = _WORD_BREAK.sub(" ", to_half_width(text)).lower()
    return next((reason for reason, said in _REASONS.items() if said.search(words)), None)


def read_score(text: str) -> tuple[int, int] | None:
    """Black's and White's discs in `34-30`. `1-0` names a winner, and is no score."""
    found = _SCORE.fullmatch(_plain(text))
    return (int(found[1]), int(found[2])) if found and int(found[1]) + int(found[2]) > 2 else None


def black_score(text: str) -> str:
    """The detail `score` of a result; empty if it gives none."""
    return str(score[0]) if (score := read_score(text)) else ""


def leader(margin: float) -> WinnerOrDraw:
    """The outcome of a game in which Black is so far ahead."""
    return "B" if margin > 0 else "W" if margin < 0 else "draw"


def reason_and_winner(ending: Ending) -> tuple[Reason, Mark | None]:
    """The ending as the log has it, where a draw that the board does not show is an agreement."""
    if ending.reason == "aborted":
        return "aborted", None
    if ending.outcome == "draw":
        return "agreement", None
    return ending.reason or "unfinished", ending.outcome
