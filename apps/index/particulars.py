"""What a vector barely notices, and what turns a statement into another: a number, a name or a negation."""

import re

from apps.index.terms import stored_words

_NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
"""
_SPELLED = dict(zip(_NUMBER_WORDS.split(), map(str, [*range(20), *range(20, 100, 10)]), strict=True))
_NUMBER = re.compile(rf"\d+(?:[.,]\d+)*|\b(?:{'|'.join(_SPELLED)})\b")
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|without)\b|n['\N{RIGHT SINGLE QUOTATION MARK}]t\b", re.IGNORECASE)


def numbers_in(text: str) -> set[str]:
    return {_SPELLED.get(number, number.replace(",", "")) for number in _NUMBER.findall(text.lower())}


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def terms_in(text: str) -> set[str]:
    return {term for word in stored_words(text) for term in word.terms}


def differ_in_particulars(first: str, second: str) -> bool:
    if numbers_in(first) != numbers_in(second) or is_negated(first) != is_negated(second):
        return True
    terms, other_terms = terms_in(first), terms_in(second)
    # A sentence's first word has a capital too, so it counts as a name only where nothing else differs.
    start = 0 if len(terms ^ other_terms) <= 2 else 1
    return bool(_names_in(first, start) - other_terms) and bool(_names_in(second, start) - terms)


def _names_in(text: str, start: int) -> set[str]:
    capitalised = (word for word in stored_words(text) if word.start >= start and text[word.start].isupper())
    return {term for word in capitalised for term in word.terms}
