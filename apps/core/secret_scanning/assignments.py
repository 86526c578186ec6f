"""Secrets that have no form of their own, and are known by where they stand: after their name, or in an address."""

from collections.abc import Iterator

import regex

from apps.core.secret_scanning.values import Secret, is_made_of_words, is_placeholder

_PASSWORD = r"pass(?:word|wd|phrase)|pwd|_pass"
_KINDS_OF_KEY = "api|access|account|private|secret|auth|signing|encryption|master|client|app"
_KEY = rf"secret|token|credential|(?:{_KINDS_OF_KEY})[ _-]?key"
#: Where JSON stands in a string, its quotes are escaped, at any depth.
_QUOTE = r"(?:\\{0,7}[\"'`]|&quot;)"
_ASSIGNMENT = regex.compile(
    rf"(?:(?P<password>{_PASSWORD})|{_KEY})(?:[_-]?(?:base|value|\d))?"
    rf"(?:{_QUOTE}?\]?\**[ \t]{{0,20}}+(?P<sign>=>|:=|=(?!=)|:(?!:)|%3D)\**[ \t]{{0,20}}+|>|(?<=--[\w-]{{1,30}}) )"
    rf"(?P<quote>{_QUOTE})?"
    rf"|(?P<scheme>bearer|basic(?<=authorization\W{{1,8}}basic)|token(?<=authorization\W{{1,8}}token))(?: |%20)",
    regex.IGNORECASE,
)
#: Tokens that mark a place in a list or a text, and open nothing.
_HARMLESS_NAME = regex.compile(r"(?r)(?:page|next|continuation|cursor|sync|idempotency|[beu]os|pad)[_-]?", regex.I)
_ESCAPED_SPACE = r"\\+(?:[nrt]|u001b)"
#: Without quotes, a value also ends at the next assignment of a connection string, and at the markup around it.
_END_OF_A_BARE_VALUE = regex.compile(rf"{_ESCAPED_SPACE}|\\+[\"']|[;&,][\w ]{{1,30}}=|</|\)\]|[\"'`](?!\w)")
_LONGEST_VALUE = 200
_LONGEST_JUDGED = 60
_VALUE = regex.compile(rf"[!-~]{{1,{_LONGEST_VALUE}}}")
_REST_OF_A_LONG_VALUE = regex.compile(r"[\w+/=.~-]*+", regex.ASCII)
_CODE = regex.compile(r"[a-z_][\w.]*[(\[]|\w+://|[~.]*/[a-z0-9_./-]*$|[\w.+-]+@[a-z-]+\.[a-z.]+$", regex.IGNORECASE)
_LONGEST_NAME = 32
_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 12

#: A password may hold an @ itself, so it runs to the last one before the path.
_ADDRESS = regex.compile(
    r":(?:\\?/){2}[^\s:/\\\"'<>]{0,100}+:(?!\d+[/?#])(?P<password>(?:(?!://)[^\s@\"'`]){0,200}+(?:@[^\s@/?#\"'`,]{0,200}+)*)@[\w\[]"
)


def find_in_addresses(text: str) -> Iterator[Secret]:
    for match in _ADDRESS.finditer(text, concurrent=True):
        if match["password"] and not is_placeholder(match["password"]):
            yield Secret("Password", *match.span("password"))


def find_by_name(text: str) -> Iterator[Secret]:
    position = 0
    while name := _ASSIGNMENT.search(text, position, concurrent=True):
        position = name.end()
        value = _value_after(name)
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


def _value_after(name: regex.Match[str]) -> str:
    """A quoted value with a space in it is taken for prose."""
    if not (unspaced := _VALUE.match(name.string, name.end())):
        return ""
    if name["quote"]:
        value, quote, _ = regex.split(_ESCAPED_SPACE, unspaced[0])[0].partition(name["quote"])
        return value if quote or not name.string.startswith(" ", name.end() + len(value)) else ""
    end = _END_OF_A_BARE_VALUE.search(name.string, name.end(), unspaced.end() + _LONGEST_NAME)
    return name.string[name.end() : min(unspaced.end(), end.start() if end else unspaced.end())].rstrip(".,;:)]}")


def _is_secret(name: regex.Match[str], value: str) -> bool:
    if is_placeholder(value) or _is_code(value) or _HARMLESS_NAME.match(name.string, 0, name.start()):
        return False
    if not name["password"]:
        return len(value) >= _SHORTEST_KEY and not is_made_of_words(value) and not value.isdigit()
    # People choose words for passwords. Such a one is told from prose and code by a digit or a sign, or by its setting.
    is_a_setting = name["password"].isupper() and name["sign"] == "=" and "." not in value
    is_plain = is_made_of_words(value) and bool(regex.fullmatch(r"[A-Za-z_.-]+[!?*]*", value))
    return len(value) >= _SHORTEST_PASSWORD and (is_a_setting or not is_plain)


def _is_code(value: str) -> bool:
    """A call, a look-up, an address or a path. A random password may begin like one, but not with words."""
    start = _CODE.match(value)
    return bool(start and is_made_of_words(start[0])) or value.startswith(("http://", "https://"))
