"""Telling a secret's value from the placeholders, words and code that stand in its place in docs and programs."""

from typing import NamedTuple

import regex


class Secret(NamedTuple):
    form: str
    start: int
    end: int


_IN_BRACKETS = r"<.*>|<[a-z]+|\[.*\]|\[redacted|\$?\{.*|\$\(.*|%\(.*"
_TEMPLATE = regex.compile(rf"{_IN_BRACKETS}|%\w+%|\$[A-Z_][A-Z_]+\d?|\$[a-z]+(?:_[a-z]+)*")
_MASK = regex.compile(r"([^\\])\1{5}|\.\.\.|\N{HORIZONTAL ELLIPSIS}|\*\*\*|0?12345678|abcdefgh", regex.IGNORECASE)
_SAYS_SO = regex.compile(
    r"your|example(?!\.)|placeholder|redacted|change[_-]?me|replace[_-]?me|dummy|[_-]here\b"
    r"|^(?:my|the|a|some|test|new|old|db|user)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|key)\d{0,3}$",
    regex.IGNORECASE,
)
_PASSWORD_HASH = regex.compile(r"\$(?:\d[a-z]?|argon2\w*|scrypt|pbkdf2[\w-]*)\$|(?:pbkdf2|scrypt|argon2)\w*[$:]")
_NAME_OF_A_VARIABLE = regex.compile(
    r"[A-Z]+(?:_[A-Z]+\d?)+|[a-z][\w.]*(?:Password|Secret|Token|Key|[._](?:password|secret|token|key))(?:_?[Vv]?\d)?"
)
_CODE = regex.compile(r"[a-z_][\w.]*[(\[]|\w+://|[~.]*/[a-z0-9_./-]*$|[\w.+-]+@[a-z-]+\.[a-z.]+$", regex.IGNORECASE)
_SURELY_NO_SECRET = regex.compile(r"https?://|arn:|/(?:tmp|home|usr|var|etc|opt|run|mnt|srv|Users)/|\d{4}-\d\d-\d\d")
#: How an identifier falls into words: `HTTPServer_name2` gives HTTP, Server, name and 2.
_WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\d+")
_VOWEL = regex.compile(r"[aeiouy]|[^\x00-\x7f]", regex.IGNORECASE)
_UNSAYABLE = regex.compile(r"[b-df-hj-np-tv-xz]{6}|[a-z][A-Z]{2,}[a-z]+[A-Z]{2}|q[^u]")
_SEPARATOR = regex.compile(r"[._/-]")
_LEAST_SHARE_OF_VOWELS = 0.22
#: Random letters change their case about every second one, and words do not.
_LEAST_LETTERS_PER_WORD = 3.5
_LONGEST_WORD = 16
_LONGEST_ABBREVIATION = 4
_MOST_DIGITS_IN_A_NAME = 4


def is_placeholder(value: str) -> bool:
    is_named = _TEMPLATE.fullmatch(value) or _NAME_OF_A_VARIABLE.fullmatch(value)
    return bool(is_named or _MASK.search(value) or _SAYS_SO.search(value) or _PASSWORD_HASH.match(value))


def is_code(value: str) -> bool:
    """A call, a look-up, an address, a path or a date. A random password may begin like one, but not with words."""
    start = _CODE.match(value)
    return bool((start and is_made_of_words(start[0])) or _SURELY_NO_SECRET.match(value))


def is_reference(value: str) -> bool:
    """Words, numbers and short codes with separators between them, such as `CVE-2024-3094` or `k8s/prod-eu1`."""
    pieces = _SEPARATOR.split(value)
    words = [each for each in pieces if regex.fullmatch(r"[a-z]{3,16}|[A-Z]{3}", each) and _VOWEL.search(each)]
    are_plain = all(each in words or each.isdigit() or len(each) < _LONGEST_ABBREVIATION for each in pieces)
    return len(pieces) > 2 and bool(words) and are_plain


def is_random(value: str) -> bool:
    """Letters of both cases that make no words. A hash has one case, and a name in code has words."""
    changes_of_case = len(regex.findall(r"[a-z][A-Z\d]|\d[A-Za-z]|[A-Z]\d", value))
    letters_in_words = sum(map(len, regex.findall(r"[A-Z]?[a-z]{0,3}[aeiou][a-z]{2,}", value)))
    has_both_cases = value not in (value.lower(), value.upper())
    is_mostly_words = letters_in_words * 3 > len(value) * 2 or is_made_of_words(value)
    return has_both_cases and changes_of_case > 1 and not is_mostly_words


def is_made_of_words(value: str) -> bool:
    """True for a word, an identifier or a path, such as `settings.API_TOKEN` or `my-app-secret-v2`."""
    pieces = _WORD.findall(value)
    words, numbers = [each for each in pieces if not each.isdigit()], [each for each in pieces if each.isdigit()]
    if not words or len(numbers) > 1 or any(len(number) > _MOST_DIGITS_IN_A_NAME for number in numbers):
        return False
    letters = "".join(words)
    if max(map(len, words)) > _LONGEST_WORD:
        return False
    # Separators show that someone wrote words, however short.
    if len(_SEPARATOR.findall(value)) * 2 >= len(words):
        return all(len(word) <= _LONGEST_ABBREVIATION or _VOWEL.search(word) for word in words)
    are_long = len(letters) / len(words) >= _LEAST_LETTERS_PER_WORD and min(map(len, words)) > 1
    are_sayable = all(_VOWEL.search(word) for word in words) and not _UNSAYABLE.search(letters)
    return are_long and are_sayable and len(_VOWEL.findall(letters)) >= _LEAST_SHARE_OF_VOWELS * len(letters)
