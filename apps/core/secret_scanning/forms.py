"""Keys that show what they are by how they begin.

The catalogue knows many more, but only at their exact length and randomness. For the commonest providers that is too
strict: their keys change length over the years, and are often pasted cut short.
"""

from collections.abc import Iterator

import regex

from apps.core.secret_scanning.values import Secret, is_made_of_words, is_placeholder

#: For each, how it begins and the fewest characters that follow.
_PREFIXES = {
    "Anthropic Key": (r"sk-ant-[a-z]+\d\d-", 30),
    "AWS Access Key": (r"A[KS]IA(?=[A-Z0-9]{16}(?![A-Za-z0-9]))", 16),
    "GitHub Token": (r"gh[pousr]_", 30),
    "GitHub Access Token": (r"github_pat_", 50),
    "GitLab Token": (r"gl(?:pat|dt|rt|ptt)-", 20),
    "Google API Key": (r"AIza", 35),
    "Groq Key": (r"gsk_", 40),
    "Hugging Face Token": (r"hf_", 34),
    "npm Token": (r"npm_", 36),
    "OpenAI Key": (r"sk-(?:proj|svcacct|admin)-", 40),
    "PyPI Token": (r"pypi-(?=AgE)", 50),
    "Slack Token": (r"xox[abeoprs]-(?=\d)", 15),
    "Stripe Access Key": (r"[sr]k_(?:live|test)_", 20),
    "Teamlore Token": (r"tl_[0-9a-f]{12}_", 48),
    "Webhook Secret": (r"whsec_", 24),
    "xAI Key": (r"xai-", 40),
}
_NAMES = list(_PREFIXES)
_ANY_PREFIX = regex.compile(
    "|".join(rf"{prefix}([\w-]{{{least}}}[\w-]*+)" for prefix, least in _PREFIXES.values()), regex.ASCII
)
_REST_OF_BASE64 = regex.compile(r"[\w+/=-]*+", regex.ASCII)
#: It is tried only where a word begins, so that a long run of "eyJ" is read once. An escape ends a word too.
_WEB_TOKEN = regex.compile(
    r"eyJ(?<=(?:^|[^\w-]|\\[nrt]|%[0-9A-Fa-f]{2}|\[[0-9;]{0,12}m)eyJ)[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]++)*+", regex.ASCII
)
_LINE_BREAK = r"(?:[\s>]|\\{1,2}[nr]){1,40}+"
_HEADER_LINE = r"[A-Z][\w-]{2,20}: [^\n\\]{0,100}+"
_BASE64 = r"(?:[A-Za-z0-9+/=]|\\/)"
_FIRST_LINE = r"-{0,5}BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-{0,5}"
_LAST_LINE = r"-{0,5}END [A-Z0-9 ]{0,20}KEY(?: BLOCK)?-{0,5}"
#: Without a body, its first and last lines are only being talked about.
_PRIVATE_KEY = regex.compile(
    rf"{_FIRST_LINE}(?:{_LINE_BREAK}{_HEADER_LINE}){{0,5}}"
    rf"(?:(?:{_LINE_BREAK})?{_BASE64}{{20,}}+)++"
    rf"(?:(?:{_LINE_BREAK}{_BASE64}{{1,19}}+){{0,2}}(?:{_LINE_BREAK})?{_LAST_LINE})?"
)
#: A key in a log or in a program's strings has other text on each of its lines, so only the lines themselves are taken.
_KEY_AMONG_OTHER_TEXT = regex.compile(rf"{_FIRST_LINE}(?:(?!BEGIN ).){{0,20000}}?{_LAST_LINE}", regex.DOTALL)
_LINE_OF_A_KEY = regex.compile(r"(?<![A-Za-z0-9+/\\])(?:[A-Za-z0-9+/]{40,}+=*|[A-Za-z0-9+/]{8,}+=+(?!\w))")


def find_by_prefix(text: str) -> Iterator[Secret]:
    for match in _ANY_PREFIX.finditer(text, concurrent=True):
        group = match.lastindex or 0
        name, body = _NAMES[group - 1], match[group]
        if not (is_placeholder(body) or (is_made_of_words(body) and regex.search(r"[_-]", body))):
            rest = _REST_OF_BASE64.match(text, match.end()) if name == "Webhook Secret" else None
            yield Secret(name, match.start(), (rest or match).end())
    for match in _WEB_TOKEN.finditer(text, concurrent=True):
        yield Secret("JSON Web Token", *match.span())


def find_private_keys(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" in text:
        for match in _PRIVATE_KEY.finditer(text, concurrent=True):
            yield Secret("Private Key", *match.span())
        for key in _KEY_AMONG_OTHER_TEXT.finditer(text, concurrent=True):
            yield from (Secret("Private Key", *line.span()) for line in _LINE_OF_A_KEY.finditer(text, *key.span()))
