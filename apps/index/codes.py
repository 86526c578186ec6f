"""Versions, amounts, tickets and commit hashes, which people write in several ways.

Each has a plain form that is the same however it was written: `3.4.1` for v3.4.1, `14200` for 14,200 and `shop2210`
for SHOP-2210. Stored texts and queries both get that form as one more term.
"""

from collections.abc import Iterable, Iterator

import regex

from apps.index.terms import Word, stem

_START = r"(?<![\p{Latin}\d])"
_END = r"(?![\p{Latin}\d])"
_PRE_RELEASE = rf"-?(?:rc|alpha|beta|dev)\.?\d*{_END}"
_VERSION = regex.compile(
    rf"(?<!\d|\d\.)(?P<minor>\d++\.\d++)(?:\.\d++)*(?:{_PRE_RELEASE})?|(?<={_START}v)\d++{_END}", regex.IGNORECASE
)
_THOUSANDS_SEPARATOR = r"[,.'\N{RIGHT SINGLE QUOTATION MARK}\p{Zs}]"
#: Groups of two digits are for the Indian way, as in 1,42,000.
_GROUPED_NUMBER = rf"[1-9]\d{{0,2}}(?:,\d\d){{0,3}}({_THOUSANDS_SEPARATOR})\d{{3}}(?:\1\d{{3}}){{0,4}}"
_AMOUNT = regex.compile(rf"(?<!\d|\d[.,])(?:{_GROUPED_NUMBER}|\d{{4,}}+)(?!\d)")
_TICKET = regex.compile(rf"{_START}\p{{Latin}}++[-_]?\d++{_END}")
_HYPHENATED = regex.compile(rf"{_START}[\p{{Latin}}\d]++(?:[-_][\p{{Latin}}\d]++)+")
_HASH = regex.compile(rf"{_START}[\da-f]{{6,64}}+{_END}", regex.IGNORECASE)
_YEAR = regex.compile(r"(?:19|20)\d\d")
#: The range 1-10 is not 110, and a name such as S3 is an ordinary word.
_TOO_SHORT = regex.compile(r"\d{,3}|.{,2}")
_DIGIT = regex.compile(r"\d")
_SEPARATOR = regex.compile(r"[\W_]")
#: A stored hash is found by its first 6 to 12 characters.
_STORED_PREFIXES = range(6, 13)
#: A longer one in a query looks for git's usual short form, and for the longest prefix that is stored.
_PREFIXES_LOOKED_FOR = (7, 12)


def stored_codes(text: str) -> list[Word]:
    """A stored version is also found by its first two numbers, as 2.10.3 is by 2.10."""
    if not _DIGIT.search(text):
        return []
    minor_versions = [_code(match, [match["minor"]]) for match in _VERSION.finditer(text) if match["minor"]]
    return list(dict.fromkeys([*_codes(text, _STORED_PREFIXES), *minor_versions]))


def query_codes(text: str) -> list[Word]:
    return list(dict.fromkeys(_codes(text, _PREFIXES_LOOKED_FOR))) if _DIGIT.search(text) else []


def _codes(text: str, prefix_lengths: Iterable[int]) -> Iterator[Word]:
    for match in _VERSION.finditer(text):
        yield _code(match, [match[0]])
    for pattern in (_AMOUNT, _TICKET, _HYPHENATED):
        for match in _with_a_digit(pattern, text):
            plain = _SEPARATOR.sub("", match[0])
            if not (_YEAR.fullmatch(match[0]) or _TOO_SHORT.fullmatch(plain)):
                yield _code(match, [plain])
    for match in _with_a_digit(_HASH, text):
        if not match[0].isdigit():
            yield _code(match, [*(match[0][:length] for length in prefix_lengths), match[0]])


def _code(match: regex.Match[str], forms: Iterable[str]) -> Word:
    return Word(*match.span(), tuple(dict.fromkeys(map(stem, forms))))


def _with_a_digit(pattern: regex.Pattern[str], text: str) -> Iterator[regex.Match[str]]:
    return (match for match in pattern.finditer(text) if _DIGIT.search(match[0]))
