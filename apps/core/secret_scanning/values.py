"""Telling a secret's value from the placeholders, words and code that stand in its place in docs and programs."""

from typing import NamedTuple

import regex


class Secret(NamedTuple):
    form: str
    start: int
    end: int


_IN_BRACKETS = r"<.*>|<[a-z]+|\[.*\]|\[redacted|\$?\{.*|\$\(.*|%\(.*"
_TEMPLATE = regex.compile(rf"{_IN_BRACKETS}|%\w+%|\$[A-Z_][A-Z_]+\d?|\$[a-z]+(?:_[a-z]+)*")
_MASK = regex.compile(r"(.)\1{5}|\.\.\.|\N{HORIZONTAL ELLIPSIS}|\*\*\*|0?12345678|abcdefgh", regex.IGNORECASE)
_SAYS_SO = regex.compile(
    r"your|example(?!\.)|placeholder|redacted|change[_-]?me|replace[_-]?me|dummy|[_-]here\b"
    r"|^(?:my|the|a|some|test|new|old|db|user)?[_-]?(?:pass(?:word|wd)?|pwd|secret|token|key)\d{0,3}$",
    regex.IGNORECASE,
)
_PASSWORD_HASH = regex.compile(r"\$(?:\d[a-z]?|argon2\w*|scrypt|pbkdf2[\w-]*)\$|(?:pbkdf2|scrypt|argon2)\w*[$:]")
_NAME_OF_A_VARIABLE = regex.compile(r"[A-Z]+(?:_[A-Z]+\d?)+")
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
