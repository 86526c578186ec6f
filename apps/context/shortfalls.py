"""The warning for a budget that is too small."""

from collections.abc import Callable

from apps.context.block import Block
from apps.context.choice import Choice, Chosen, Section
from apps.memories.memory_types import PREFERENCE

#: What a caller counts on being told with every task, by its name in the warning.
_EXPECTED: dict[str, Callable[[Chosen], bool]] = {
    "pinned memories": lambda each: each.section == Section.PINNED,
    "profile fields": lambda each: each.section == Section.PROFILE,
    "preferences": lambda each: each.section == Section.END_USER and each.memory.kind == PREFERENCE,
}


def describe_shortfall(choice: Choice, block: Block) -> str:
    shortfalls = []
    for name, is_expected in _EXPECTED.items():
        if left_out := sum(map(is_expected, block.crowded_out)):
            shortfalls.append(f"{left_out} of the {sum(map(is_expected, choice))} {name} did not fit.")
    if block.crowded_out and not (block.entries or shortfalls):
        shortfalls.append("Nothing that bears on the task fits.")
    return " ".join([*shortfalls, "Raise the budget."]) if shortfalls else ""
