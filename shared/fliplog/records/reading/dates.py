"""Dates as people and programs write them, converted to ISO as far as they are certain."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta
from typing import Literal

DateOrder = Literal["dmy", "mdy"]

# English, French, German, Spanish, Italian, Dutch and Portuguese, without accents.
_MONTH_NAMES = (
    "january janvier januar janner enero gennaio januari janeiro",
    "february fevrier februar febrero febbraio februari fevereiro",
    "march mars marz maerz marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # Both juin and juillet begin so.
}
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./](\d\d?)(?:[-./](\d\d?))?)?(?![\d ])", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?!\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(?:[a-z]+[.,]? +)*(\d\d?) ?[-./] ?(\d\d?) ?[-./] ?(\d{4})", re.ASCII)
_EAST_ASIAN = re.compile(r"(\d{4}) *[年년] *(\d\d?) *[月월](?: *(\d\d?)(?![\d:回]))?", re.ASCII)
_EPOCH = re.compile(r"\d{9,10}", re.ASCII)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?", re.ASCII)
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_LONE_YEAR = re.compile(r"\b\d{4}\b", re.ASCII)
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)", re.ASCII)
_WORD = re.compile(r"[^\W\d_]+")
_ACCENT = re.compile("[\u0300-\u036f]")

_DAY = r"(?<![\d:])(\d\d?)(?![\d:])(?:st|nd|rd|th|er|o|°)?"
_GAP = r"[\s.,/_-]*"
_THROUGH = r"\.?\s*(?:[-\u2013\u2014/&+,]|to|and|au|et|bis|und|al?|y|e|en|t/m)\s*"
_DAYS_BEFORE = re.compile(rf"{_DAY}(?:{_THROUGH}{_DAY})*{_GAP}(?:(?:of|de|di) +)?$", re.ASCII)
_DAY_AFTER = re.compile(rf"{_GAP}(?:the +)?{_DAY}", re.ASCII)
_YEAR_AFTER = re.compile(rf"(?:[-\u2013/][a-z]+)?{_GAP}(?:(?:of|del?) +)?\d{{4}}", re.ASCII)
_ENDS_IN_YEAR = re.compile(rf"\d{{4}}{_GAP}$", re.ASCII)
_COUNTED = re.compile(r"(?:\b(?:round|ronde|runde|ronda|rd|r|game|board|table|no)\.?|#) *\d+")
_TUESDAY = re.compile(r"^mar\b[., ]+(?=\d\d?(?:er)? +(?:de +)?([a-z]+))")
_PLACE = re.compile(r"\bdel mar\b")


def iso_date(written: str, order: DateOrder | None = None) -> str:
    """Convert what is certain of a date to ISO, or give "". `01/02/2024` needs an `order`."""
    text = _plain(written[:200])
    if _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(text), UTC).date().isoformat()
    if found := _SERIAL.fullmatch(text):
        return (_SPREADSHEET_DAY_ZERO + timedelta(int(found[1]))).isoformat()
    year_first = _YEAR_FIRST.match(text.replace(" ", "t"))
    if year_first and year_first[2]:
        return _partial_date(*(int(part or 0) for part in year_first.groups()))
    if found := _COMPACT.match(text) or _EAST_ASIAN.search(text):
        return _partial_date(*(int(part or 0) for part in found.groups()))
    if found := _YEAR_LAST.match(text):
        first, second, year = map(int, found.groups())
        order = _order_shown(found) or order
        if order == "mdy":
            return _partial_date(year, first, second)
        is_certain = order or first == second
        return _partial_date(year, second, first) if is_certain else _partial_date(year, 0, 0)
    if named := _with_named_month(text):
        return named
    found = year_first or _LONE_YEAR.search(text)
    return _partial_date(int(found[0]), 0, 0) if found else ""


def is_slashed(written: str) -> bool:
    """Whether the date is like `04/03/2025` or `04-03-2025`, which countries read differently."""
    found = _YEAR_LAST.match(_plain(written[:200]))
    return found is not None and not _has_dots(found)


def order_shown(written: str) -> DateOrder | None:
    """The order of day and month, if this date can be read in only one."""
    found = _YEAR_LAST.match(_plain(written[:200]))
    return _order_shown(found) if found else None


def is_ambiguous(written: str) -> bool:
    """Whether the date is one day or another, depending on the order of day and month."""
    return bool(written) and iso_date(written, "dmy") != iso_date(written, "mdy")


def _order_shown(found: re.Match[str]) -> DateOrder | None:
    if int(found[2]) > 12:
        return "mdy"
    # Those who write dots put the day first.
    return "dmy" if int(found[1]) > 12 or _has_dots(found) else None


def _has_dots(found: re.Match[str]) -> bool:
    return "." in found.string[found.start(1) : found.end()]


def _plain(text: str) -> str:
    """The text in lower case, without accents or full-width forms."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).strip().lower()


def _with_named_month(text: str) -> str:
    """The first day of a date or range whose month is a word next to a number, or ""."""
    if (weekday := _TUESDAY.match(text)) and weekday[1] in _MONTHS:  # mardi, martes, martedì
        text = text[weekday.end() :]
    text = _PLACE.sub(";", _COUNTED.sub(";", text))
    for word in _WORD.finditer(text):
        month = _MONTHS.get(word[0])
        if not month:
            continue
        before, after = text[: word.start()], text[word.end() :]
        day = _DAYS_BEFORE.search(before) or _DAY_AFTER.match(after)
        beside_year = _YEAR_AFTER.match(after) or (
            _ENDS_IN_YEAR.search(before) and not after.strip(". ")
        )
        if (day or beside_year) and (year := _year_of(month, before, after)):
            return _partial_date(year, month, int(day[1]) if day else 0)
    return ""


def _year_of(month: int, before: str, after: str) -> int:
    """The year of a month, from the text around it. `30 Dec - 2 Jan 2020` begins in 2019."""
    if found := _YEAR.search(after):
        between = _WORD.findall(after[: found.start()])
        crosses_new_year = month == 12 and any(_MONTHS.get(word) == 1 for word in between)
        return int(found[0]) - 1 if crosses_new_year else int(found[0])
    found = _YEAR.search(before)
    return int(found[0]) if found else 0


def _partial_date(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        if not year:
            return ""
        return f"{year:04}-{month:02}" if 1 <= month <= 12 else f"{year:04}"
