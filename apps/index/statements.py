"""Telling that two texts are one statement, word for word.

Any word, sign or change of order may change what a text says, and no list of such changes is ever complete. So this
lists the few that are known to change nothing, and takes every other for a difference.
"""

from typing import NamedTuple

import regex

from apps.index.numbers_and_negation import SPELLED_NUMBERS

_NUMBER = r"(?<!\w)[-+\N{MINUS SIGN}]?[.,]?\d+(?:[.,:]\d+)*"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_WORD = rf"[\w--{_UNSPACED}]+(?:['\N{{RIGHT SINGLE QUOTATION MARK}}-][\w--{_UNSPACED}]+)*"
_INDENT = r"(?<=\n)[ \t]+"
_TOKEN = regex.compile(rf"{_NUMBER}|{_WORD}|{_INDENT}|\S", regex.V1)
#: Unlike "Staging:" or "Today:", a lead-in says only that something was noted.
_NOTING = (
    "note|noted|noting|nb|fyi|reminder|remember|remembered|learned|learnt|til|important|fact|observation|observed|"
    "insight|lesson|tip|takeaway|confirmed|heads[ -]up|keep in mind|for the record|for future reference|"
    "by the way|btw|good to know|found out"
)
_BESIDE_NOTING = "i|we|a|please|just|quick|also|worth|today|to self|again"
_LEAD_IN = regex.compile(
    rf"\s*(?:[-*] (?=\**\p{{L}})|\**(?:(?:{_BESIDE_NOTING}) )*(?:{_NOTING})(?: (?:{_BESIDE_NOTING}|{_NOTING}))*"
    rf"(?: that:? |\**\s*[:,]\** | [-\N{{EN DASH}}\N{{EM DASH}}] ))",
    regex.IGNORECASE,
)
#: One full stop, or exclamation marks after a plain word. In `:q!` and `main...` they are part of what is said.
_CLOSING = regex.compile(r"(?r)(?:(?<=[\w)\]%\"'`])[.\N{IDEOGRAPHIC FULL STOP}]|(?<=\s[\p{L}\d]+)!+)?\s*\Z")
#: In a shorter word, case may be its meaning, as in Mb and MB, or US and us.
_SHORTEST_WORD_OF_ANY_CASE = 4
_CONTRACTED = {
    "don't": "do not",
    "doesn't": "does not",
    "isn't": "is not",
    "aren't": "are not",
    "won't": "will not",
    "can't": "cannot",
}
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class Token(NamedTuple):
    """A word, a number or a sign: where it stands in its text, and the form in which it is compared."""

    start: int
    end: int
    form: str


def are_one_statement(first: str, second: str) -> bool:
    forms, other_forms = ([token.form for token in tokens_of(text)] for text in (first, second))
    return bool(forms) and forms == other_forms


def tokens_of(text: str) -> list[Token]:
    """What a text says, without its lead-in, its closing full stop and the word "the"."""
    start = 0
    while lead_in := _LEAD_IN.match(text, start):
        start = lead_in.end()
    closing = _CLOSING.search(text)
    matches = _TOKEN.finditer(text, start, closing.start() if closing else len(text))
    said = [match for match in matches if match[0].lower() != "the"]
    return [Token(*match.span(), form) for match in said for form in _forms_of(match, is_first=match is said[0])]


def _forms_of(match: regex.Match[str], *, is_first: bool) -> list[str]:
    word = match[0].translate(_STRAIGHT_QUOTES)
    if len(word) == 1 and not word.isalnum():  # The spaces around a sign count: `rm *.log` is not `rm * .log`.
        around = match.string[max(match.start() - 1, match.pos) : min(match.end() + 1, match.endpos)]
        return [regex.sub(r"\w", "", around).translate(_STRAIGHT_QUOTES)]
    is_plain = word.isalpha() and (word.istitle() or word.isupper()) and len(word) >= _SHORTEST_WORD_OF_ANY_CASE
    if is_plain or (is_first and word[1:] == word[1:].lower()):
        word = word.lower()
    return _CONTRACTED.get(word, SPELLED_NUMBERS.get(word, word)).split(" ") if word.strip() else [word]
