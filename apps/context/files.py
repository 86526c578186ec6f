"""What is told because of the files that a task touches or names: their rules, and the notes that name them."""

import re
from collections.abc import Iterator
from posixpath import basename

from django.db.models import Q

from apps.context.choice import ALWAYS, Choice, Chosen, Section
from apps.context.gathering import Gatherer
from apps.memories.memory_types import CHUNKS, MESSAGES
from apps.memories.models import HAS_PATHS, Memory
from apps.memories.paths import matching_paths
from apps.search.keyword_lookup import by_keywords
from apps.search.query import Query

_MOST_NAMED_FILES = 50
_RULES_READ = 2000
_NOTES_READ = 100
_MOST_NOTES = 5
_FOLDERS_ABOVE_THE_ROOT = 12
_ADDRESS = re.compile(r"\b[a-z]{2,10}://\S+")
_WORD = re.compile(r"[\w@~.+\[\]/\\-]+")
#: Not "e.g", "v1.2" or "and". A word with a slash may be a folder, and matters only if a pattern says so.
_FILE_NAME = re.compile(r"[\w@.+\[\]-]{2,}\.[A-Za-z]\w{0,9}|\w\.[ch]|\w\.[a-z]{2,4}|\.[a-z][\w.-]+|[A-Z]\w+file")
_LONGEST_PATH = 300
_NOTES = ~CHUNKS & ~MESSAGES


def paths_in(text: str) -> list[str]:
    """The words of a text that look like a file or a folder."""
    words = (word.replace("\\", "/").rstrip(".").removeprefix("@") for word in _WORD.findall(_ADDRESS.sub(" ", text)))
    paths = (word.strip("[]") if word.startswith("[") else word for word in words if len(word) <= _LONGEST_PATH)
    return list(
        dict.fromkeys(
            path.removeprefix("./")
            for path in paths
            if "/" in path.strip("/") or _is_a_file(path) or path.endswith("/")
        )
    )


def choose_for_files(gatherer: Gatherer, among: Q, *, has_rules: bool) -> Choice:
    """Reviewed ones come first. `has_rules` is false where no memory of the team has `paths`."""
    touched, named = gatherer.request.paths, paths_in(gatherer.request.task)[:_MOST_NAMED_FILES]
    if not (touched or named):
        return []
    rules = list(_rules_for(gatherer, among, touched, named)) if has_rules else []
    files = [*touched, *filter(_is_a_file, named)]
    notes = list(_notes_naming(gatherer, among, files)) if files else []
    return [*_reviewed_first(rules), *_reviewed_first(notes)[:_MOST_NOTES]]


def _rules_for(gatherer: Gatherer, among: Q, touched: list[str], named: list[str]) -> Iterator[Chosen]:
    paths = [*touched, *(reading for path in named for reading in _readings_of(path))]
    rules = gatherer.memories(HAS_PATHS & among).order_by("-occurred_at")
    files = {}
    for pk, patterns in rules.values_list("pk", "paths")[:_RULES_READ]:
        # A task often gives a file's name without its folders.
        by_name = [each.lstrip("/") for each in patterns if basename(each) in named and not each.startswith("!")]
        if matches := matching_paths(patterns, [*paths, *by_name]):
            files[pk] = matches[0]
    for rule in rules.filter(pk__in=files) if files else []:
        yield _chosen(rule, f"It is a rule for {files[rule.pk]}, which the task is about.")


def _readings_of(path: str) -> list[str]:
    """What a path in a text may be within the project. An absolute one has the project's root at some depth."""
    parts = path.strip("/").split("/")
    is_absolute = path.startswith(("/", "~", "../"))
    within = [
        "/".join(parts[depth:]) for depth in range(min(len(parts), _FOLDERS_ABOVE_THE_ROOT) if is_absolute else 1)
    ]
    return within if _is_a_file(path) else [*within, *(f"{folder}/" for folder in within)]


def _notes_naming(gatherer: Gatherer, among: Q, files: list[str]) -> Iterator[Chosen]:
    """Notes that name one of the files.

    The index finds them, and their text confirms it. Notes with `paths` are left out.
    """
    names = " ".join(map(basename, files))
    terms = Query.of_keywords(gatherer.collection, names).terms
    if not any(terms.frequencies):
        return
    wanted = among & _NOTES & ~HAS_PATHS
    pools = gatherer.pools(wanted).parts
    ids = [each.id for pool in pools if not pool.is_empty for each in by_keywords(pool, terms, _NOTES_READ)]
    for note in gatherer.memories(Q(pk__in=ids)).order_by("-occurred_at") if ids else []:
        mentioned = paths_in(note.content)
        if file := next((file for file in files if any(_may_be_one(file, each) for each in mentioned)), None):
            yield _chosen(note, f"It names {file}, which the task is about.")


def _may_be_one(first: str, second: str) -> bool:
    """Either may leave out leading folders, but `api/models.py` is not `web/models.py`."""
    first, second = f"/{first.lstrip('/')}", f"/{second.lstrip('/')}"
    return first.endswith(second) or second.endswith(first)


def _is_a_file(path: str) -> bool:
    return bool(_FILE_NAME.fullmatch(basename(path)))


def _chosen(memory: Memory, reason: str) -> Chosen:
    section = Section.END_USER if memory.end_user else Section.TEAM
    return Chosen(memory, section, ALWAYS, reason, bears_on_task=True)


def _reviewed_first(choice: Choice) -> Choice:
    return sorted(choice, key=lambda each: not each.memory.is_reviewed)
