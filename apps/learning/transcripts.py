"""Messages as a language model is shown them: within a size, and without the context that they quote."""

from collections.abc import Iterable

from django.utils import timezone

from apps.context.markup import without_blocks
from apps.memories.models import Memory

_WINDOW_CHARACTERS = 8000
_MOST_MESSAGES = 40
#: How many characters of a message the model is shown. An assistant's turn is only context for what people say.
_PERSON_CHARACTERS, _MACHINE_CHARACTERS = 6000, 600
_MACHINES = {"assistant", "ai", "system", "developer", "tool", "function"}


def is_by_a_person(message: Memory) -> bool:
    return (message.role or message.author).strip().lower() not in _MACHINES


def words_of(message: Memory) -> str:
    most = _PERSON_CHARACTERS if is_by_a_person(message) else _MACHINE_CHARACTERS
    return without_blocks(message.content).strip()[:most]


def first_window(messages: Iterable[Memory]) -> list[Memory]:
    window, size = list[Memory](), 0
    for message in messages:
        size += len(words_of(message))
        if window and (size > _WINDOW_CHARACTERS or len(window) == _MOST_MESSAGES):
            break
        window.append(message)
    return window


def as_shown(message: Memory) -> dict[str, str]:
    names = {"role": message.role, "author": message.author}
    speaker = {field: name for field, name in names.items() if name}
    return speaker | {"date": timezone.localdate(message.occurred_at).isoformat(), "text": words_of(message)}
