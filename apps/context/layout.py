"""Where each chosen memory stands in the block, and the labels that it carries there."""

from collections.abc import Hashable, Sequence
from itertools import groupby
from uuid import UUID

from apps.context import markup
from apps.context.choice import Choice, Chosen, Section
from apps.context.markup import Labels
from apps.core.ids import ref_of
from apps.core.prefetching import grouped
from apps.core.text import Span
from apps.memories.models import Tier

_ABOVE = "the above"


class Layout:
    """A compact block has groups: a document's passages, and the rest of a section. Each says its labels once.

    A profile is always such a group, since its fields are far shorter than their labels.
    """

    def __init__(self, choice: Choice, *, is_compact: bool) -> None:
        self._is_compact = is_compact
        self._labels = {each.memory.pk: self._own_labels(each) for each in choice}
        in_groups = filter(self._shares_labels, choice)
        groups = grouped((self.group_of(each), self._labels[each.memory.pk]) for each in in_groups)
        self._shared = {key: _in_common(members) for key, members in groups.items() if len(members) > 1}

    def group_of(self, chosen: Chosen) -> Hashable:
        return chosen.section, chosen.memory.document_id if self._is_compact else None

    def shared_labels(self, chosen: Chosen) -> Labels:
        return self._shared.get(self.group_of(chosen), {})

    def labels(self, chosen: Chosen, above: Sequence[UUID]) -> Labels:
        """`above` has the memories that stand before this one in the block."""
        shared = self.shared_labels(chosen)
        own = {name: value for name, value in self._labels[chosen.memory.pk].items() if name not in shared}
        return {**own, "ref": chosen.memory.ref, **_relations(chosen, above)}

    def arrange(self, told: Choice) -> Choice:
        """The order of the block.

        Each topic group, history and document stands together, with its earliest entry first.
        """
        topic_groups = _number_topic_groups(told)
        groups = list(dict.fromkeys(map(self.group_of, told)))

        def place(each: Chosen) -> tuple[object, ...]:
            memory = each.memory
            is_in_own_order = each.section == Section.END_USER or (self._is_compact and memory.document_id)
            topic_group = 0 if is_in_own_order else topic_groups[memory.pk]
            comes_last = bool(each.would_replace or each.judged_replaced_by)
            section, group = list(Section).index(each.section), groups.index(self.group_of(each))
            return section, group, topic_group, comes_last, memory.occurred_at, memory.pk

        return sorted(told, key=place)

    def write(self, arranged: Choice, excerpts: dict[UUID, Span]) -> str:
        above: list[UUID] = []
        sections = []
        for name, of_section in groupby(arranged, lambda each: each.section):
            body = ""
            for _, of_group in groupby(of_section, self.group_of):
                entries = []
                for each in of_group:
                    memory = each.memory
                    entries.append(markup.entry(self.labels(each, above), memory.content, excerpts.get(memory.pk)))
                    above.append(memory.pk)
                body += markup.group(self.shared_labels(each), entries)
            sections.append(markup.section(name, body))
        return markup.block("".join(sections), is_compact=self._is_compact) if sections else ""

    def _shares_labels(self, chosen: Chosen) -> bool:
        return self._is_compact or chosen.section == Section.PROFILE

    def _own_labels(self, chosen: Chosen) -> dict[str, str]:
        memory, labels = chosen.memory, markup.labels_of(chosen.memory)
        if self._shares_labels(chosen) and memory.tier == Tier.PROPOSED:
            del labels["tier"]  # The tier is left out, since the label "unreviewed" already says that it is `proposed`.
        return labels


def _in_common(members: list[dict[str, str]]) -> Labels:
    return {name: value for name, value in members[0].items() if all(each.get(name) == value for each in members)}


def _relations(chosen: Chosen, above: Sequence[UUID]) -> Labels:
    def name_of(pk: UUID) -> str:
        return _ABOVE if above and above[-1] == pk else ref_of(pk)

    if chosen.would_replace:
        return {"proposal": f"to replace {name_of(chosen.would_replace)}; waits for a curator"}
    if chosen.judged_replaced_by:
        return {"outdated": f"a model judges that {name_of(chosen.judged_replaced_by)} replaces it"}
    if chosen.may_update and (updated := [pk for pk in above if pk in chosen.may_update]):
        return {"later": f"may update {name_of(updated[-1])}"}
    return {}


def _number_topic_groups(told: Choice) -> dict[UUID, int]:
    """Give related memories one topic group, numbered by the position of the first among them."""
    topic_groups = {each.memory.pk: place for place, each in enumerate(told)}
    for each in told:
        joined = {topic_groups[pk] for pk in (each.memory.pk, *each.related) if pk in topic_groups}
        if len(joined) > 1:
            topic_groups = {
                pk: min(joined) if topic_group in joined else topic_group for pk, topic_group in topic_groups.items()
            }
    return topic_groups
