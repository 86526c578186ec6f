"""Which entries of a context may answer its task."""

from apps.context.block import Entry
from apps.context.recalling import Context
from apps.core import limits
from apps.index.numbers_and_negation import terms_in
from apps.memories.memory_types import MemoryTypes


def standing_answers(task: str, context: Context) -> list[Entry]:
    """The pins and profile fields that share words with the task.

    They are not ranked, so shared words are the only sign.
    """
    standing = [
        each for each in context.entries if each.memory.is_pinned or each.memory.type == MemoryTypes.PROFILE_FIELD
    ]
    asked = terms_in(task[: limits.RECALLED_TASK_CHARACTERS]) if standing else set()
    # A profile field has only a few words, so one shared word is enough.
    least_for_a_pin = max(1, len(asked) / 2)
    return [
        each
        for each in standing
        if len(asked & terms_in(each.memory.content)) >= (least_for_a_pin if each.memory.is_pinned else 1)
    ]
