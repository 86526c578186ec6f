"""What a context has chosen to tell, before any of it is fitted into a budget."""

from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from apps.memories.models import Memory

#: The chance of what is told whatever the task is.
ALWAYS = 1.0


class Section(StrEnum):
    """In the order of the block. Each value is the name of an element, and the team's memories stand in none."""

    PINNED = "pinned"
    PROFILE = "profile"
    END_USER = "end_user"
    TEAM = ""
    SUMMARIES = "summaries"
    FACTS = "facts"
    LESSONS = "lessons"


@dataclass(frozen=True)
class Chosen:
    memory: Memory
    section: Section
    #: How likely it is to be needed, from 0 to 1.
    chance: float
    #: Why it is told, in plain words.
    reason: str
    #: Earlier statements that this one may update.
    may_update: frozenset[UUID] = frozenset()
    #: The memory that this proposal supersedes as soon as a curator promotes it.
    would_replace: UUID | None = None
    #: The later memory that a language model has judged to replace this one.
    judged_replaced_by: UUID | None = None
    #: Whether it answers the task. False if it is told with every task, comes with another entry, or matches loosely.
    bears_on_task: bool = False

    @property
    def related(self) -> set[UUID]:
        """The memories that it should stand beside."""
        return {*self.may_update, *filter(None, [self.would_replace, self.judged_replaced_by])}


#: These get room before all else, and their entries are told whole or not at all.
TOLD_FIRST = (Section.PINNED, Section.PROFILE)

#: The entries, in the order in which they get room in the budget.
Choice = list[Chosen]


def likeliest_first(choice: Choice) -> Choice:
    """In a tie, the later statement goes first, so that an outdated one is never told alone for lack of room."""
    return sorted(choice, key=lambda each: (each.chance, each.memory.occurred_at), reverse=True)
