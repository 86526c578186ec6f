"""The rules that say when two names are one, and when a name is none. They need no model."""

import re
from typing import Annotated

from pydantic import AfterValidator

from apps.core.inputs import Name, lenient
from apps.core.text import fold_case
from apps.graph.models import EntityType

_TRAILING_PUNCTUATION = " .,;:!?\N{IDEOGRAPHIC FULL STOP}"
# Short forms that are also words or places, such as SA and AB, count only with their dots.
_LEGAL_SUFFIX = re.compile(
    r"(?<=\S)(?:,? (?:&|and) |, ?| )"
    r"(?:inc|incorporated|corp|corporation|co|ltd|limited|llc|l\.l\.c|llp|plc|gmbh|ag|pty|sarl|srl|s\.a|b\.v|n\.v)$"
)
_MEANINGFUL = re.compile(r"\d+(?:[.,]\d+)*|[+#$€£¥%*@/]")
_PLACEHOLDERS = {"n/a", "nan", "none", "null", "tbd", "undefined", "unknown", "[object object]"}
_MARKUP = re.compile(r"\{\{|\$\{|^\{.*\}$|^\[\s*[\"{]")
_MOST_WORDS = 15


def name_key(name: str) -> str:
    key = fold_case(name.replace("_", " ")).rstrip(_TRAILING_PUNCTUATION)
    while (shorter := _LEGAL_SUFFIX.sub("", key).rstrip(_TRAILING_PUNCTUATION)) not in (key, ""):
        key = shorter
    return key


def exact_key(sort: str, name: str) -> str:
    """The key of a name that must not be folded. It begins with capitals, so it never equals a folded name."""
    return f"{sort.upper()}:{name}"


def is_exact_key(key: str) -> bool:
    return key[:1].isupper()


def differ_in_substance(first: str, second: str) -> bool:
    """Room 101 is not Room 102, and C is not C++, whatever a model says."""
    return _MEANINGFUL.findall(first) != _MEANINGFUL.findall(second)


def flaw_in(name: str) -> str:
    if not any(character.isalnum() for character in name):
        return "Has no letter or digit"
    if not " ".join(name.split()).replace("\N{ZERO WIDTH NON-JOINER}", "").isprintable():
        return "Holds a control character"
    if name_key(name) in _PLACEHOLDERS:
        return "Is a placeholder for a missing value"
    if _MARKUP.search(name):
        return "Is JSON or an unfilled template"
    return "Is a sentence" if len(name.split()) > _MOST_WORDS else ""


def _a_real_name(name: str) -> str:
    if flaw := flaw_in(name):
        raise ValueError(f"{flaw}. Give the name of one thing, such as 'Acme Corp'.")
    return " ".join(name.split())


EntityName = Annotated[Name, AfterValidator(_a_real_name)]
AnyEntityType = Annotated[EntityType, lenient(lambda name: name.lower().replace("organization", "organisation"))]
Relation = Annotated[Name, AfterValidator(lambda name: fold_case(name).replace(" ", "_"))]
