"""Names of games and variants: those that only choose the opening are still Othello."""

import re

from fliplog.records.reading.errors import GameError, quoted
from fliplog.records.reading.lines import to_half_width

_PLAIN_OTHELLO = frozenset(
    ("", "?", "-", "othello", "reversi", "standard", "normal", "from position")
)
_OTHER_RULES = re.compile(
    r"\banti|revers(?!i\b)|invers|invert|mis[eè]re|octa?gon|octo|hex|\blos(?:e|ing)|suicide|give.?away"
    r"|fewest|\bhole|obstacle|blocked|tor(?:us|oid)|circ(?:le|ular)|rolit|grand\b|chess|\bgo\b"
)
_OPENING_VOCABULARY = """
    othello reversi standard normal classic regular from position positions with the of s game
    xot random randomised randomized thematic theme themed opening openings start starting
    forced fixed preset drawn balanced book list large small set up setup variation line
    diagonal perpendicular parallel tiger rose buffalo cow cat heath bat rabbit snake chimney
    horse mouse swallow raccoon dog bull ox wing no kung comp oth stephenson brightwell leader
    inoue shaman ganglion aubrey tanaka tanida tamenori ishii kling bill flat rotating sailboat
    italian maruoka hokuriku tobidashi peasant ralle mimura iago bent central lollipop
"""
_OPENING_WORDS = frozenset(_OPENING_VOCABULARY.split())
_OPENING_PHRASE = re.compile(
    r"\b(?:8 ?[x\u00d7] ?8|\d+[- ]?(?:moves?|ply|plies)|(?:[a-z][1-9]\d?)+"
    r"|opening ?[:=] ?\w+|\w+(?:'s)? opening)\b"
)


def check_game(name: str) -> None:
    """Refuse a game or variant unless it is Othello, perhaps from a chosen opening such as XOT."""
    if is_plain_othello(name):
        return
    check_rules(name)
    rest = _OPENING_PHRASE.sub(" ", _lowered(name))
    if not _OPENING_WORDS.issuperset(re.findall(r"[^\W_]+", rest)):
        raise _not_played(name)


def check_rules(text: str) -> None:
    """Refuse text that names rules known to differ from Othello's."""
    if _OTHER_RULES.search(_lowered(text)):
        raise _not_played(text)


def is_plain_othello(name: str) -> bool:
    """Whether the name says nothing more than that the game is Othello."""
    return _lowered(name) in _PLAIN_OTHELLO


def _lowered(text: str) -> str:
    return to_half_width(text).strip().lower()


def _not_played(name: str) -> GameError:
    return GameError(f"{quoted(name)} is a game or variant that Fliplog does not play.")
