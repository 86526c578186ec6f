"""A spreadsheet's or a chart's value, with all its digits and with what its format adds to its meaning."""

import re
from datetime import datetime, time, timedelta

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

_UNIT = re.compile(r'\[\$([^]-]+)[^]]*]|(?<!\[)([$€£¥₹])|"\s*([^"\d\s(),.+-][^"]*?)\s*"')
_LITERALS = re.compile(r'"[^"]*"|\\.')


def shown(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return shown(from_excel(value), "") if is_date_format(number_format) else _number(value, number_format)
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).strip()


def _number(value: float, number_format: str) -> str:
    pattern = _LITERALS.sub("", number_format)
    if "%" in pattern:
        return f"{value * 100:.15g}%"
    digits = str(value) if isinstance(value, int) else f"{value:.15g}"
    if set(number_format) == {"0"}:  # A postcode or an article number.
        return digits.zfill(len(number_format))
    # A trailing comma shows thousands, so a "k" after it is no unit of the whole number.
    is_scaled = re.search(r"[0#],+(?![0#,])", pattern)
    unit = _UNIT.search(pattern if is_scaled else number_format.partition(";")[0])
    return f"{digits} {unit[unit.lastindex or 0]}" if unit else digits
