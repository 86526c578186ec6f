"""The types of memory, and what differs between them.

A memory's `kind` is its writer's own label. Its type is Teamlore's, and follows from its key, its owner and a few
reserved kinds. Other code asks for `memory.type`, or filters by the conditions here, and does not test those kinds.
"""

from dataclasses import dataclass, replace

from django.db.models import Q

from apps.core.end_users import NOBODY

MESSAGE, CHUNK, RELATION, PREFERENCE, PROFILE = "message", "chunk", "relation", "preference", "profile"
FAILURE_EXTRACTOR, SUMMARISER = "system:failure_extractor", "system:summariser"
#: What the common frameworks call the two sides of a chat.
USER_ROLES, ASSISTANT_ROLES = ("user", "human"), ("assistant", "ai")


@dataclass(frozen=True)
class MemoryType:
    name: str
    #: The `kind` that marks a memory as this type. Blank where no kind does.
    kind: str = ""
    #: The same agent, kind, tags and text is one memory, whose date a repeat may move on.
    deduplicates: bool = False
    #: A proposal of this type stands in the review queue.
    waits_for_review: bool = True
    #: A memory of this type is edited, reviewed and restored by itself, not with a document.
    is_standalone: bool = True
    #: Any agent may merge a value into a proposal of this type. So its text follows its value, and changes often.
    accepts_merges: bool = False
    #: Keys and the graph are one for the whole team, so they belong to no project.
    may_have_a_project: bool = True
    #: How many of a memory's latest revisions are kept. None keeps them all.
    revisions_kept: int | None = None
    #: Its date and source belong to its present value. Of its older revisions, only those that repeat a value are
    #: pruned.
    has_dated_values: bool = False


class MemoryTypes:
    NOTE = MemoryType("note", deduplicates=True)
    MESSAGE = MemoryType("message", MESSAGE, waits_for_review=False)
    KEY = MemoryType("key", accepts_merges=True, may_have_a_project=False, revisions_kept=50)
    PROFILE_FIELD = replace(KEY, name="profile field", kind=PROFILE, has_dated_values=True)
    CHUNK = MemoryType("chunk", CHUNK, waits_for_review=False, is_standalone=False)
    FACT = MemoryType("fact", RELATION, may_have_a_project=False)
    LESSON = MemoryType("lesson")
    SUMMARY = MemoryType("summary", waits_for_review=False, revisions_kept=5)


_BY_KIND = {each.kind: each for each in (MemoryTypes.MESSAGE, MemoryTypes.CHUNK, MemoryTypes.FACT)}
_BY_OWNER = {FAILURE_EXTRACTOR: MemoryTypes.LESSON, SUMMARISER: MemoryTypes.SUMMARY}
_KINDS_OUT_OF_THE_QUEUE = [kind for kind, each in _BY_KIND.items() if not each.waits_for_review]


# The rows of each type. These say in SQL what `type_of` says for one memory.
KEYS = ~Q(key="")
PROFILE_FIELDS = Q(kind=PROFILE) & KEYS & ~Q(end_user=NOBODY)
LESSONS = Q(proposed_by=FAILURE_EXTRACTOR)
SUMMARIES = Q(proposed_by=SUMMARISER)
MESSAGES = Q(kind=MESSAGE, key="")
CHUNKS = Q(kind=CHUNK)
FACTS = Q(kind=RELATION)
WAITS_FOR_REVIEW = KEYS | (~Q(kind__in=_KINDS_OUT_OF_THE_QUEUE) & ~SUMMARIES)
HAS_NO_PROJECT = KEYS | FACTS

#: What `memory.type` reads. A query that defers fields must load these, or each row would need a query of its own.
TYPE_FIELDS = ("kind", "key", "proposed_by", "end_user")


def type_of(kind: str, key: str, owner: str, end_user: str) -> MemoryType:
    """A memory's type. Having a key decides before the kind does, since a key's writers may change its kind."""
    if key:
        return MemoryTypes.PROFILE_FIELD if end_user and kind == PROFILE else MemoryTypes.KEY
    return _BY_OWNER.get(owner) or _BY_KIND.get(kind, MemoryTypes.NOTE)
