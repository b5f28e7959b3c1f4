"""Dates as people and programs write them, converted to ISO as far as they are certain."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from fliplog.records.reading.lines import to_half_width

DateOrder = Literal["dmy", "mdy"]

_LANGUAGES = ("en", "fr", "de", "es", "it", "nl", "pt")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./](\d\d?)(?:[-./](\d\d?))?)?(?![\d ])", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?!\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(?:[a-z]+[.,]? +)*(\d\d?) ?[-./] ?(\d\d?) ?[-./] ?(\d{4})", re.ASCII)
_EAST_ASIAN = re.compile(r"(\d{4}) *[年년] *(\d\d?) *[月월](?: *(\d\d?)(?![\d:回]))?", re.ASCII)
_EPOCH = re.compile(r"\d{9,10}", re.ASCII)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?", re.ASCII)
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_LONE_YEAR = re.compile(r"\b\d{4}\b", re.ASCII)
_NUMBER = re.compile("[1-9][0-9]*")
_WORD = re.compile(r"[^\W\d_]{3}")
_TIME = re.compile(r"\d\d?(?::\d\d){1,2}(?: ?[ap]m\b)?(?: ?[-+]\d\d:?\d\d\b)?")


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
    found = year_first or _LONE_YEAR.search(text)
    year_only = _partial_date(int(found[0]), 0, 0) if found else ""
    return _with_named_month(_TIME.sub("", text)) or year_only


def says_more(written: str, iso: str) -> bool:
    """Whether a date as written has numbers or a month that its ISO form lacks."""
    text = _plain(written[:200])
    has_more_numbers = len(_NUMBER.findall(text)) > len(_NUMBER.findall(iso))
    return (iso.count("-") < 2 and has_more_numbers) or (len(iso) == 4 and bool(_WORD.search(text)))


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
    return to_half_width(text).strip().lower()


@lru_cache(maxsize=1024)
def _with_named_month(text: str) -> str:
    """The ISO form of a date such as `3 mai 2019` or `May 2019`; empty for any other text."""
    numbers = sorted(map(int, _NUMBER.findall(text)))
    if not _WORD.search(text) or not 1 <= len(numbers) <= 2:
        return ""
    # Imported only now, as it is slow to load and few files need it.
    from dateparser.date import DateDataParser  # type: ignore[import-untyped]

    settings = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year", "month"]}
    for language in _LANGUAGES:
        found = DateDataParser([language], settings=settings).get_date_data(text)
        if when := found.date_obj:
            day = 0 if found.period == "month" else when.day
            # dateparser skips some words, and would then take the day for the month.
            if numbers == ([day, when.year] if day else [when.year]):
                return _partial_date(when.year, when.month, day)
    return ""


def _partial_date(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        if not year:
            return ""
        return f"{year:04}-{month:02}" if 1 <= month <= 12 else f"{year:04}"
