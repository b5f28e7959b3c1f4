"""Dates in the styles that servers, programs and spreadsheets write."""

import re
from datetime import UTC, date, datetime, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./](\d\d?)(?:[-./](\d\d?))?)?(?![\d ])", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?!\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-./](\d\d?)[-./](\d{4})", re.ASCII)
_EPOCH = re.compile(r"\d{9,10}", re.ASCII)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?", re.ASCII)
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_YEAR = re.compile(r"\b\d{4}\b", re.ASCII)
_DAY = re.compile(r"(?<![\d:])\d\d?(?![\d:])", re.ASCII)


def iso_date(written: str) -> str:
    """Convert what is certain of a date to ISO: `2024-02-13`, `2024` for `01/02/2024`, or ""."""
    text = written[:60].strip().lower()
    if _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(text), UTC).date().isoformat()
    if found := _SERIAL.fullmatch(text):
        return (_SPREADSHEET_DAY_ZERO + timedelta(int(found[1]))).isoformat()
    if found := _YEAR_FIRST.match(text.replace(" ", "t")) or _COMPACT.match(text):
        return _known(*(int(part or 0) for part in found.groups()))
    if found := _YEAR_LAST.match(text):
        first, second, year = map(int, found.groups())
        if "." in found[0] and second <= 12:  # Those who write dots put the day first.
            return _known(year, second, first)
        low, high = sorted((first, second))
        return _known(year, low, high) if high > 12 or low == high else _known(year, 0, 0)
    if found := _YEAR.search(text):
        month = next((n for n, name in enumerate(_MONTHS, 1) if name in text), 0)
        day = _DAY.search(text)
        return _known(int(found[0]), month, int(day[0]) if day else 0)
    return ""


def _known(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        if not year:
            return ""
        return f"{year:04}-{month:02}" if 1 <= month <= 12 else f"{year:04}"
