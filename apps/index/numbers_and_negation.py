"""What a vector barely notices, and what turns a statement into another: a number or a negation."""

import re

from apps.index.terms import stored_words

_NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
"""
SPELLED_NUMBERS = dict(zip(_NUMBER_WORDS.split(), map(str, [*range(20), *range(20, 100, 10)]), strict=True))
_NUMBER = re.compile(rf"\d+(?:[.,]\d+)*|\b(?:{'|'.join(SPELLED_NUMBERS)})\b")
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|without)\b|n['\N{RIGHT SINGLE QUOTATION MARK}]t\b", re.IGNORECASE)


def numbers_in(text: str) -> set[str]:
    return {SPELLED_NUMBERS.get(number, number.replace(",", "")) for number in _NUMBER.findall(text.lower())}


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def terms_in(text: str) -> set[str]:
    return {term for word in stored_words(text) for term in word.terms}
