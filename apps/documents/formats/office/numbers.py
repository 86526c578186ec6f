"""A spreadsheet's or a chart's value, with all its digits and with the text that its format adds.

No maintained library renders Excel's formats. Their rounding and their separators are left aside anyway, so that no
digit is lost and a date reads the same in every country.
"""

import operator
import re
from datetime import datetime, time, timedelta
from functools import lru_cache

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel

_LITERALS = re.compile(r'"[^"]*"|\\.')
_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;])*)')
_CONDITION = re.compile(r"\[([<>=]+)(-?[\d.]+)]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
#: A quoted text, an escaped character, a currency, what only sets a colour or a width, or any other character.
_PIECE = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]+)[^]]*]|(?P<unseen>\[[^]]*]|[_*].)|(?P<plain>.)'
)
#: A mask has text between two digits, or before a leading zero, as in `"INV-"0000`.
_MASK = re.compile(r"[0#][^0#.,?/Ee]+[0#]|[^0#.,?$€£¥₹\s(+-][^0#]*00+[^.,#]*$")


def shown(value: object, number_format: str, epoch: datetime = WINDOWS_EPOCH) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _date(value, number_format, epoch) if _is_date(number_format) else _number(value, number_format)
        case datetime():
            return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return _text(str(value).strip(), number_format)


_is_date = lru_cache(maxsize=256)(is_date_format)


def _date(days: float, number_format: str, epoch: datetime) -> str:
    try:
        return shown(from_excel(days, epoch, timedelta=is_timedelta_format(number_format)), "")
    except (OverflowError, ValueError):  # Excel cannot show this number as a date either.
        return _number(days, "")


def _text(text: str, number_format: str) -> str:
    sections = _sections_of(number_format)
    if not text or (len(sections) < 4 and "@" not in sections[-1]):
        return text
    return "".join(text if is_code and piece == "@" else piece for piece, is_code in _pieces_of(sections[-1])).strip()


def _number(value: float, number_format: str) -> str:
    if number_format in ("", "General", "@"):
        return _digits_of(value)
    sections = _sections_of(number_format.replace("General", "#"))
    section = _section_for(value, sections)
    pieces = _pieces_of(section)
    if not any(is_code and piece in "0#?" for piece, is_code in pieces):
        words = "".join(piece for piece, _ in pieces).strip()  # Such as "Yes" for 1. A dash for 0 is still 0.
        return words if not words or any(map(str.isalpha, words)) else _digits_of(value)
    if value >= 0:
        return _filled(value, section)
    if _letters_of(section) != _letters_of(sections[0]):  # Words such as "Dr" stand for the sign.
        return _filled(-value, section)
    # A negative number gets a minus sign, since its colour or brackets would mean nothing in plain text.
    return "-" + _filled(-value, sections[0])


def _filled(value: float, section: str) -> str:
    """The section's own text, such as a unit, with the digits in their place."""
    pieces, pattern = _pieces_of(section), _LITERALS.sub("", section)
    if "%" not in pattern and _digits_of(value).isdigit() and _is_mask(pieces):
        return _masked(_digits_of(value), pieces)
    if "%" in pattern:
        value *= 100
    if scale := re.search(r"[0#](,+)(?![0#,])", pattern):  # Each trailing comma shows thousands.
        value /= 1000 ** len(scale[1])
    digits = _digits_of(value)
    places = [position for position, (piece, is_code) in enumerate(pieces) if is_code and piece in "0#?"]
    if not places:
        return digits
    if "e" not in digits and (zeros := re.search(r"(0+)(?:\.(0+))?", re.sub(r"\[[^]]*]", "", pattern))):
        whole, _, fraction = digits.partition(".")
        digits = f"{whole.zfill(len(zeros[1]))}.{fraction.ljust(len(zeros[2] or ''), '0')}".rstrip(".")
    before = "".join(piece for piece, is_code in pieces[: places[0]] if not (is_code and piece == "."))
    after = "".join(piece for piece, is_code in pieces[places[-1] + 1 :] if not (is_code and piece in ",./123456789"))
    return f"{before}{digits}{after}".strip()


def _digits_of(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.15g}"


def _letters_of(section: str) -> str:
    return "".join(filter(str.isalpha, "".join(piece for piece, _ in _pieces_of(section))))


@lru_cache(maxsize=256)
def _sections_of(number_format: str) -> list[str]:
    """For positive numbers, negative ones, zero and text, unless a section has a condition of its own."""
    return _SECTION.findall(number_format) if not number_format.startswith(";") else number_format.split(";")


def _section_for(value: float, sections: list[str]) -> str:
    conditions = [_CONDITION.search(section) for section in sections[:3]]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=False):
            if not condition or _COMPARISONS.get(condition[1], operator.ne)(value, float(condition[2])):
                return section
        return "General"
    place = 0 if value > 0 else 1 if value < 0 else 2
    return sections[place] if place < len(sections) and "@" not in sections[place] else sections[0]


@lru_cache(maxsize=256)
def _pieces_of(section: str) -> list[tuple[str, bool]]:
    """Each with whether it may be a code, such as 0 for a digit, and not text to be shown as it is."""
    matches = (match for match in _PIECE.finditer(section) if match.lastgroup != "unseen")
    return [(match[match.lastindex or 0], match.lastgroup == "plain") for match in matches]


def _is_mask(pieces: list[tuple[str, bool]]) -> bool:
    outline = "".join(piece if is_code else "-" if piece.isspace() else "x" for piece, is_code in pieces)
    groups_thousands = re.search(r"#[-x ]##0", outline)
    return bool(_MASK.search(outline)) and not groups_thousands


def _masked(digits: str, pieces: list[tuple[str, bool]]) -> str:
    """The digits fill the places from the right, and the first place takes those that are left over."""
    places = [position for position, (piece, is_code) in enumerate(pieces) if is_code and piece in "0#"]
    filled = [piece for piece, _ in pieces]
    for position in reversed(places):
        taken = digits if position == places[0] else digits[-1:]
        filled[position] = taken or filled[position].replace("#", "")
        digits = digits[: len(digits) - len(taken)]
    return "".join(filled).strip()
