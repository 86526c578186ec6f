"""Keeping an end user's profile up to date from what they say.

The model only suggests. It must quote a person's message, and that message must have a word of the change.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from apps.core.actor import Actor
from apps.core.database import atomic_write
from apps.core.text import fold_accents, fold_case, storable
from apps.index.numbers_and_negation import terms_in
from apps.learning import prompts
from apps.learning.transcripts import as_shown, is_by_a_person, words_of
from apps.memories.keys.profiles import ProfileValue, read_profile, set_profile_field
from apps.memories.models import Citation, Memory
from apps.providers.language import ask
from apps.teams.models import Policy

_LONGEST_VALUE = 500


@dataclass(frozen=True)
class Update:
    field: str
    value: str
    message: Memory
    is_new: bool


def updates_in(window: Sequence[Memory], writer: Actor, policy: Policy) -> list[Update]:
    """In the order that they were said. There is one profile, so `writer` is not limited to the conversation's tags."""
    if not (writer.end_user and policy.profile_fields):
        return []
    values = {fold_case(field.key): field.value for field in read_profile(writer)}
    fields = {fold_case(field["name"]): dict(field) for field in policy.profile_fields}
    for name in fields.keys() & values.keys():
        fields[name]["value"] = values[name]
    prompt = prompts.with_teams_instructions(prompts.PROFILE, policy.learning_instructions)
    data = {"fields": list(fields.values()), "messages": list(map(as_shown, window))}
    shape = prompts.updates_to([field["name"] for field in fields.values()])

    updates = []
    for answer in ask(writer.team_id, prompt, data, shape).updates:
        field, message = fields.get(fold_case(answer.field)), _quoted_in(window, answer.quote)
        value = " ".join(storable(answer.value).split())
        if field and message and 0 < len(value) <= _LONGEST_VALUE:
            is_borne_out = _telling_terms(value, str(field.get("value", ""))) & _terms_around(message, window)
            updates += [Update(field["name"], value, message, is_new="value" not in field)] if is_borne_out else []
    return sorted(updates, key=lambda update: window.index(update.message))


@atomic_write
def apply_update(writer: Actor, update: Update, run_id: str = "") -> Memory | None:
    """None where the field keeps another value, because that is newer or a curator has rejected this one."""
    message = update.message
    origin = {"occurred_at": message.occurred_at, "run_id": run_id, "tags": message.tags if update.is_new else None}
    new = ProfileValue(field=update.field, value=update.value, **origin)
    stored = set_profile_field(writer, new)
    if stored.warning:
        return None
    Citation.objects.get_or_create(memory=stored.memory, message=message)
    return stored.memory


def _telling_terms(value: str, old_value: str) -> set[str]:
    """A supporting message must have one of these terms: those that the value adds, or else drops, or else keeps."""
    new, old = set() if fold_case(value) == prompts.NO_LONGER_APPLIES else _terms_of(value), _terms_of(old_value)
    return new - old or old - new or new


def _terms_around(message: Memory, window: Sequence[Memory]) -> set[str]:
    """A short answer, such as "yes, please", takes its meaning from the question before it."""
    place = window.index(message)
    before = words_of(window[place - 1]) if place else ""
    said = f"{before} {words_of(message)}" if before.endswith("?") else words_of(message)
    return terms_in(said) | set(_words_in(said))


def _terms_of(value: str) -> set[str]:
    """A value such as "no" or "May" has only words that the index leaves out."""
    return terms_in(value) or set(_words_in(value))


def _words_in(text: str) -> list[str]:
    return re.findall(r"\w+", fold_accents(text))


def _quoted_in(window: Sequence[Memory], quote: str) -> Memory | None:
    """The last of a person's messages that has these words, in this order."""
    words = _bare_words(quote)
    said = (message for message in reversed(window) if is_by_a_person(message))
    return next((message for message in said if words and words in _bare_words(words_of(message))), None)


def _bare_words(text: str) -> str:
    """Models tidy the case and the punctuation of what they copy."""
    return "".join(_words_in(text))
