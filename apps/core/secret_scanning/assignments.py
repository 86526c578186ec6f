"""Secrets that have no form of their own, and are known by the name that they are assigned to."""

from collections.abc import Iterator

import regex

from apps.core.secret_scanning.values import (
    Secret,
    is_code,
    is_made_of_words,
    is_placeholder,
    is_random,
    is_reference,
)

_PASSWORD = r"pass(?:word|wd|phrase)|pwd|(?:_|require)pass|identified by"
_KINDS_OF_KEY = "api|access|account|private|secret|auth|signing|encryption|master|client|app|shared"
_KEY = rf"secret|token|credential|(?:{_KINDS_OF_KEY})[ _-]?keys?|sig(?<=[?&]sig)|sessionid(?<=[ ;]sessionid)"
#: These endings only say which secret it is. Another ending, as in `token_id`, names something else about the secret.
_ENDING = r"base|value|prod(?:uction)?|stag(?:e|ing)|dev(?:elopment)?|test|live|qa|local|old|new|primary|secondary|\d"
#: Where JSON stands in a string, its quotes are escaped, at any depth.
_QUOTE = r"(?:\\{0,7}[\"'`\u201c\u2018]|&quot;)"
_CLOSING_QUOTES = {"\u201c": "\u201d", "\u2018": "\u2019"}
_SPACE = r"[ \t\xa0]{0,20}+"
_GAP = r"(?:[\s,|]|\\{1,4}n){1,40}+"
_SIGN = r"=>|:=|=(?!=)|:(?!:)|%3D"
#: What stands between a name and its value, where that is surely an assignment.
_ASSIGNS = "|".join(
    [
        rf": ?[a-z]{{1,20}} ?= ?(?={_QUOTE})",  # api_key: str = "..."
        rf": [>|]-?{_GAP}",  # A block of YAML.
        rf"{_QUOTE}?{_GAP}{_QUOTE}?value{_QUOTE}?{_SPACE}[:=]{_SPACE}",  # name: DB_PASSWORD, value: ...
        rf"{_QUOTE}?\]?\**{_SPACE}(?P<sign>{_SIGN})\**{_SPACE}",
        r">",  # <password>...
        r"(?<=--[\w-]{1,30}) ",  # --token ...
    ]
)
#: As in `getenv("DB_PASSWORD", "...")` and `PASSWORD '...'`. Prose and lists of names look the same.
_MAY_ASSIGN = rf"{_QUOTE}, ?(?={_QUOTE})| (?:is )?"
_ASSIGNMENT = regex.compile(
    r"(?:bearer|basic(?<=authorization\W{1,8}basic)|token(?<=authorization\W{1,8}token))(?: |%20)"
    rf"|(?:(?P<password>{_PASSWORD})|{_KEY})(?:[_-]?(?:{_ENDING})){{0,2}}"
    rf"(?:{_ASSIGNS}|(?P<unsure>{_MAY_ASSIGN}))(?P<quote>{_QUOTE})?",
    regex.IGNORECASE,
)
#: Tokens that mark a place in a list or a text, and open nothing.
_HARMLESS_NAME = regex.compile(r"(?r)(?:page|next|continuation|cursor|sync|idempotency|[beu]os|pad)[_-]?", regex.I)
_ESCAPED_SPACE = r"\\+(?:[nrt]|u001b)"
#: Without quotes, a value also ends at the next assignment of a connection string, at the plain cells that follow it
#: in a row of CSV, and at the markup around it.
_END_OF_A_BARE_VALUE = regex.compile(
    rf"{_ESCAPED_SPACE}|\\+[\"']|[;&,][\w ]{{1,30}}=|(?:[,;](?:\d{{1,7}}|[A-Z]?[a-z]{{1,7}}))++(?![!-~])"
    r"|</|\)\]|[\"'`](?!\w)"
)
_LONGEST_VALUE = 200
_LONGEST_JUDGED = 60
_VALUE = regex.compile(rf"[!-~]{{1,{_LONGEST_VALUE}}}")
_VALUE_WITH_SPACES = regex.compile(rf"[ -~\u201d\u2019]{{1,{_LONGEST_VALUE}}}")
_REST_OF_A_LONG_VALUE = regex.compile(r"[\w+/=.~-]*+", regex.ASCII)
_CALL = regex.compile(r"(?<= )[a-z_][\w.]{0,60}+\((?:$|[^\n]{0,200}\))", regex.MULTILINE)
_LONGEST_NAME = 32
_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 12


def find_by_name(text: str) -> Iterator[Secret]:
    position = 0
    while name := _ASSIGNMENT.search(text, position, concurrent=True):
        position = name.end()
        value = _quoted_value_after(name) if name["quote"] else _bare_value_after(name)
        if value and _is_secret(name, value[:_LONGEST_JUDGED]):
            position += len(value)
            if len(value) == _LONGEST_VALUE and (rest := _REST_OF_A_LONG_VALUE.match(text, position)):
                position = rest.end()
            yield Secret("Password" if name["password"] else "Secret", name.end(), position)


def find_in_field(name: str, value: str) -> Iterator[Secret]:
    """A whole value that is a secret by the name of its field, as in the JSON object {"password": "..."}."""
    assignment = _ASSIGNMENT.search(f'{name}: "') if name and value.split() == [value] else None
    if assignment and assignment["quote"] and _is_secret(assignment, value[:_LONGEST_JUDGED]):
        yield Secret("Password" if assignment["password"] else "Secret", 0, len(value))


def _quoted_value_after(name: regex.Match[str]) -> str:
    """The quoted value after a name. One with spaces is taken for prose, unless none of its parts is a word."""
    following = _VALUE_WITH_SPACES.match(name.string, name.end())
    line = regex.split(_ESCAPED_SPACE, following[0])[0] if following else ""
    closing = regex.escape(_CLOSING_QUOTES.get(name["quote"], name["quote"]))
    value, *after_the_quote = regex.split(rf"(?<!\\){closing}", line, maxsplit=1)
    parts = value.split()
    if " " in value and not (after_the_quote and name["password"] and all(map(is_random, parts))):
        return ""
    return str(value)


def _bare_value_after(name: regex.Match[str]) -> str:
    unspaced = _VALUE.match(name.string, name.end())
    if not unspaced or _CALL.match(name.string, name.end()):
        return ""
    end = _END_OF_A_BARE_VALUE.search(name.string, name.end(), unspaced.end() + _LONGEST_NAME)
    return name.string[name.end() : min(unspaced.end(), end.start() if end else unspaced.end())].rstrip(".,;:)]}")


def _is_secret(name: regex.Match[str], value: str) -> bool:
    if len(value) < (_SHORTEST_PASSWORD if name["password"] else _SHORTEST_KEY):
        return False
    if is_placeholder(value) or is_code(value) or _HARMLESS_NAME.match(name.string, 0, name.start()):
        return False
    if name["unsure"]:
        return len(value) >= _SHORTEST_KEY and is_random(value)
    if not name["password"]:
        return not (is_made_of_words(value) or is_reference(value) or value.isdigit())
    # A password may be made of words. A digit, a sign or the syntax around it tells it from prose and code.
    is_a_setting = name["password"].isupper() and name["sign"] == "=" and "." not in value
    is_plain = is_made_of_words(value) and bool(regex.fullmatch(r"[A-Za-z_.-]+[!?*]*", value))
    return (is_a_setting or not is_plain) and not ("/" in value and is_reference(value))
