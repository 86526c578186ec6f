"""The files that a memory is a rule for, as patterns that read like the lines of a .gitignore."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from more_itertools import flatten
from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, Field

from apps.core import limits
from apps.core.inputs import text

_BRACKET = re.compile(r"(?<!\\)[\[\]]")
_SEVERAL_IN_ONE = re.compile(r"\{[^{}]*,[^{}]*\}|, ")


def matching_paths(patterns: Iterable[str], paths: Iterable[str]) -> list[str]:
    spec = _compiled(tuple(patterns))
    return [path for path in paths if spec.match_file(path)]


@lru_cache(maxsize=5000)
def _compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    # RE2 takes linear time, where Python's own engine would hang on a pattern with many stars.
    return GitIgnoreSpec.from_lines(flatten(map(_readings_of, patterns)), backend="re2")


def _readings_of(pattern: str) -> list[str]:
    """To git, brackets hold a choice of characters. Web frameworks also have them in names, as in `app/[id]/`."""
    return list(dict.fromkeys([pattern, _BRACKET.sub(r"\\\g<0>", pattern)]))


def _checked(written: str) -> str:
    pattern = written.strip()
    if pattern.startswith("./"):  # As a shell completes it. Git would match nothing.
        pattern = pattern[1:]
    if pattern.startswith("#") or "\n" in pattern or ".." in pattern.split("/"):
        raise ValueError("Must be one pattern within the project, such as src/billing/ or *.sql.")
    if "\\" in pattern.replace("\\[", "").replace("\\]", ""):
        raise ValueError("Write folders with /, as in a .gitignore. A \\ only escapes a bracket.")
    if _SEVERAL_IN_ONE.search(pattern):
        raise ValueError("A .gitignore has no {a,b} and no commas between patterns. Give each pattern by itself.")
    return pattern


def _matches_something(patterns: list[str]) -> list[str]:
    try:
        includes = [each.include for each in _compiled(tuple(patterns)).patterns]
    except Exception:  # pathspec and RE2 each have errors of their own.
        includes = [None]
    if None in includes:
        raise ValueError("Holds a pattern that a .gitignore could not have. Check its brackets.")
    if patterns and not any(includes):
        raise ValueError("A pattern with ! only makes an exception. Add one that names the files.")
    return patterns


def _relative(path: str) -> str:
    return path.strip().replace("\\", "/").removeprefix("./")


_Path = Annotated[str, text(limits.PATH_CHARACTERS)]
Patterns = Annotated[
    list[Annotated[_Path, AfterValidator(_checked)]],
    Field(max_length=limits.PATTERNS),
    AfterValidator(_matches_something),
]
Paths = Annotated[list[Annotated[_Path, AfterValidator(_relative)]], Field(max_length=limits.PATHS_OF_A_TASK)]
