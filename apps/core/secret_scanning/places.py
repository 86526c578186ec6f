"""Secrets that have neither a form nor a name, and are known by their place in an address or a command."""

from collections.abc import Iterator

import regex

from apps.core.secret_scanning.values import Secret, is_placeholder, is_random

#: A password may hold an @ itself, so it runs to the last one before the path.
_ADDRESS = regex.compile(
    r":(?:\\?/){2}[^\s:/\\\"'<>]{0,100}+:(?!\d+[/?#])"
    r"(?P<secret>(?:(?!://)[^\s@\"'`]){0,200}+(?:@[^\s@/?#\"'`,]{0,200}+)*)@[\w\[]"
)
_ARGUMENT = r"(?:\\{0,7}[\"'])?(?P<secret>[^\s\"'`\\]{6,200}+)"
_OTHER_ARGUMENTS = r"(?: [^\s|;&]{1,100}+){0,8}?"
#: Other text can stand in these places too, such as a user's name or a port.
_LIKELY_PLACES = regex.compile(
    "|".join(
        [
            r"://(?P<secret>[\w-]{20,200}+)@",
            r":(?P<secret>[^\s:@]{8,100}+)@tcp\(",
            r"oracle:thin:\w{1,60}+/(?P<secret>[^\s@]{8,100}+)@",
            rf" (?:-u ?|--user[ =])(?:\\{{0,7}}[\"'])?[\w.@-]{{1,100}}+:{_ARGUMENT}",
            rf"mysql\w{{0,10}}+{_OTHER_ARGUMENTS} -p{_ARGUMENT}",
            rf"(?:sshpass| login){_OTHER_ARGUMENTS} -p ?{_ARGUMENT}",
            rf"redis-cli{_OTHER_ARGUMENTS} -a {_ARGUMENT}",
            # AWS hands out a key's id and its secret side by side.
            r"AKIA[A-Z0-9]{16}[\s,;:|]{1,5}(?P<secret>[A-Za-z0-9+/]{40})",
        ]
    )
)


def find_by_place(text: str) -> Iterator[Secret]:
    for match in _ADDRESS.finditer(text, concurrent=True):
        if match["secret"] and not is_placeholder(match["secret"]):
            yield Secret("Password", *match.span("secret"))
    for match in _LIKELY_PLACES.finditer(text, concurrent=True):
        if is_random(match["secret"]) and not is_placeholder(match["secret"]):
            yield Secret("Password", *match.span("secret"))
