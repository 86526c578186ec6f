"""What a context has weighed and left out, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from django.conf import settings

from apps.context.block import Block
from apps.context.choice import Choice
from apps.context.choosing import Chooser

NO_ROOM = "It was chosen, but there was no room for it in the budget."
TOLD_ALREADY = "It was told already, earlier in the conversation."
_TOO_UNLIKELY = "It is too unlikely to be needed: its chance is under the threshold of {:.0%}."
_OUTDONE = "Only the few likeliest facts, lessons and preferences are told, and others were likelier."
_OUTDONE_OR_UNDER_THE_FLOOR = (
    "It is less like the task than TEAMLORE_CONTEXT_FLOOR allows, or others of its sort were likelier."
)


@dataclass(frozen=True, slots=True)
class Omission:
    memory_id: UUID
    chance: float
    reason: str

    @property
    def was_chosen(self) -> bool:
        return self.reason in (NO_ROOM, TOLD_ALREADY)


def omissions(choice: Choice, block: Block, chooser: Chooser) -> Iterator[Omission]:
    """Likeliest first, with what was chosen before what was not. Most callers want only the first few."""
    told = {entry.memory for entry in block.entries}
    crowded_out = {each.memory for each in block.crowded_out}
    for each in sorted(choice, key=lambda each: -each.chance):
        if each.memory not in told:
            yield Omission(each.memory.pk, each.chance, NO_ROOM if each.memory in crowded_out else TOLD_ALREADY)

    chosen = {str(each.memory.pk) for each in choice}
    outdone = _OUTDONE if settings.TEAMLORE_CONTEXT_FLOOR is None else _OUTDONE_OR_UNDER_THE_FLOOR
    for id, chance in sorted(chooser.weighed.items(), key=lambda item: -item[1]):
        if id not in chosen:
            yield Omission(
                UUID(id), chance, _TOO_UNLIKELY.format(chooser.threshold) if chance < chooser.threshold else outdone
            )
