"""Telling that two texts are one statement, word for word.

Any word, sign or change of order may change what a text says, and no list of such changes is ever complete. So this
lists the few that are known to change nothing, and takes every other for a difference.
"""

from typing import NamedTuple

import regex

from apps.core.text import fold_case
from apps.index.particulars import SPELLED_NUMBERS

_NUMBER = r"(?<!\w)[-+\N{MINUS SIGN}]?[.,]?\d+(?:[.,:]\d+)*"
_WORD = r"\w+(?:['\N{RIGHT SINGLE QUOTATION MARK}-]\w+)*"
_TOKEN = regex.compile(rf"{_NUMBER}|{_WORD}|\S")
#: Unlike "Staging:" or "Today:", a lead-in says only that something was noted.
_NOTING = (
    "note|noted|noting|nb|fyi|reminder|remember|remembered|learned|learnt|til|important|fact|observation|observed|"
    "insight|lesson|tip|memo|takeaway|confirmed|heads[ -]up|keep in mind|for the record|for future reference|"
    "by the way|btw|good to know|found out"
)
_BESIDE_NOTING = "i|we|a|please|just|quick|also|worth|today|to self|again"
_LEAD_IN = regex.compile(
    rf"\s*(?:(?:{_BESIDE_NOTING}) )*(?:{_NOTING})(?: (?:{_BESIDE_NOTING}|{_NOTING}))*"
    rf"(?: that(?: |: )|\s*[:,] | [-\N{{EN DASH}}\N{{EM DASH}}] )",
    regex.IGNORECASE,
)
_CLOSING = regex.compile(r"(?r)(?<=[\w)\]%\"'`])[.!\N{IDEOGRAPHIC FULL STOP}]*\s*\Z")
_ARTICLES = {"a", "an", "the"}
_CONTRACTED = {"don't": "do not", "doesn't": "does not", "isn't": "is not", "aren't": "are not", "can't": "cannot"}


class Token(NamedTuple):
    """A word, a number or a sign: where it stands in its text, and the form in which it is compared."""

    start: int
    end: int
    form: str


def are_one_statement(first: str, second: str) -> bool:
    forms, other_forms = ([token.form for token in tokens_of(text)] for text in (first, second))
    return bool(forms) and forms == other_forms


def tokens_of(text: str) -> list[Token]:
    """What a text says, without its lead-in, its articles and its closing full stop."""
    start = 0
    while lead_in := _LEAD_IN.match(text, start):
        start = lead_in.end()
    closing = _CLOSING.search(text)
    matches = _TOKEN.finditer(text, start, closing.start() if closing else len(text))
    words = [match for match in matches if not _is_an_article(match, is_first=match.start() == start)]
    return [Token(*match.span(), form) for match in words for form in _forms_of(match[0])]


def _is_an_article(match: regex.Match[str], *, is_first: bool) -> bool:
    """Not the A of "plan A", nor the a of "-a" or "a = 1"."""
    word = match[0].lower() if is_first else match[0]
    before, after = match.string[: match.start()][-1:], match.string[match.end() : match.end() + 2]
    return word in _ARTICLES and not before.strip() and after[:1] == " " and after[1:].isalnum()


def _forms_of(word: str) -> list[str]:
    folded = fold_case(word).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return _CONTRACTED.get(folded, SPELLED_NUMBERS.get(folded, folded)).split()
