"""Messages as a language model is shown them: within a size, and without the context that they quote."""

from collections.abc import Iterable

from apps.context.block import without_blocks
from apps.memories.models import Memory

_WINDOW_CHARACTERS = 8000
_MOST_MESSAGES = 40
#: What a machine says is only the setting of what people say.
_OF_A_PERSON, _OF_A_MACHINE = 6000, 600
_MACHINES = {"assistant", "ai", "system", "developer", "tool", "function"}


def is_by_a_person(message: Memory) -> bool:
    return (message.role or message.author).strip().lower() not in _MACHINES


def words_of(message: Memory) -> str:
    return without_blocks(message.content).strip()[: _OF_A_PERSON if is_by_a_person(message) else _OF_A_MACHINE]


def first_window(messages: Iterable[Memory]) -> list[Memory]:
    window, size = list[Memory](), 0
    for message in messages:
        size += len(words_of(message))
        if window and (size > _WINDOW_CHARACTERS or len(window) == _MOST_MESSAGES):
            break
        window.append(message)
    return window


def as_shown(message: Memory) -> dict[str, str]:
    speaker = {name: value for name in ("role", "author") if (value := getattr(message, name))}
    return speaker | {"date": message.occurred_at.date().isoformat(), "text": words_of(message)}
