"""Step three of a context: fitting what was chosen into the budget."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from uuid import UUID

from apps.context import markup
from apps.context.budget import Cost, share_out
from apps.context.choice import TOLD_FIRST, Choice, Chosen, Section
from apps.context.excerpts import Excerpter
from apps.context.inputs import ContextRequest
from apps.context.layout import Layout
from apps.core.ids import digest_of
from apps.core.prefetching import grouped
from apps.core.text import Span
from apps.core.token_counts import estimate_tokens
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Memory

#: An end user's memories leave a third of the budget to the team's memories, if those need it.
_PARTS_OF_THE_BUDGET = 3
#: Most of a message is talk around one point. Under this chance, it first gets room for an excerpt only.
_LIKELY_MESSAGE = 0.3
#: The most tokens by which one ref can be longer than another.
_SPREAD_OF_A_REF = 6


@dataclass(frozen=True)
class Entry:
    memory: Memory
    chance: float
    reason: str
    #: None where the memory is told whole.
    excerpt: Span | None
    bears_on_task: bool

    @property
    def told_text(self) -> str:
        start, end = self.excerpt or (None, None)
        return self.memory.content[start:end]

    @property
    def ref(self) -> str:
        return self.memory.ref

    @property
    def mark(self) -> str:
        return mark_of(self.memory, self.excerpt)


@dataclass(frozen=True)
class Block:
    text: str
    entries: list[Entry]
    #: What was chosen, and found no room.
    crowded_out: Choice

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


def mark_of(memory: Memory, excerpt: Span | None) -> str:
    """A short id of what an entry says. A caller passes it back in `already_told` to leave the entry out."""
    start, end = excerpt or (None, None)
    return digest_of(str(memory.pk), markup.attributes(markup.labels_of(memory)), memory.content[start:end]).hex[:16]


def build_block(choice: Choice, request: ContextRequest, excerpter: Excerpter) -> Block:
    """Entries whose marks the request has as `already_told` are left out, and their room goes to others."""
    told = set(request.already_told)
    if told:
        choice = [each for each in choice if mark_of(each.memory, None) not in told]
    block = _block_of(choice, request, excerpter)
    while repeated := {entry.memory for entry in block.entries if told and entry.mark in told}:
        choice = [each for each in choice if each.memory not in repeated]
        block = _block_of(choice, request, excerpter)
    return block


def _block_of(choice: Choice, request: ContextRequest, excerpter: Excerpter) -> Block:
    layout = Layout(choice, is_compact=request.compact)
    room = request.token_budget - estimate_tokens(markup.block("", is_compact=request.compact))
    later = grouped((pk, each) for each in choice for pk in each.may_update)
    firsts = {each.section: each for each in reversed(choice)}.values()
    costs = {
        each: _cost_of(each, layout, room, later.get(each.memory.pk, []), is_first=each in firsts) for each in choice
    }
    granted = _share_between_sections(costs, room)
    cut = {each.memory: tokens - markup.EXCERPT_TOKENS for each, tokens in granted.items() if tokens < costs[each].text}
    excerpts: dict[UUID, Span] = {memory.pk: span for memory, span in excerpter.choose(cut).items()}
    arranged = layout.arrange([each for each in choice if each in granted])
    entries = [
        Entry(each.memory, each.chance, each.reason, excerpts.get(each.memory.pk), each.bears_on_task)
        for each in arranged
    ]
    return Block(layout.write(arranged, excerpts), entries, [each for each in choice if each not in granted])


def _share_between_sections(costs: Mapping[Chosen, Cost], room: int) -> dict[Chosen, int]:
    """After the pins and the profile, the end user and the team each get a share.

    Each may use what the other leaves.
    """
    first = {each: cost for each, cost in costs.items() if each.section in TOLD_FIRST}
    personal = {each: cost for each, cost in costs.items() if each.section == Section.END_USER}
    shared = {each: cost for each, cost in costs.items() if each not in first and each not in personal}

    for_first, room = share_out(first, room)
    team_share = room // _PARTS_OF_THE_BUDGET
    reserved = team_share - share_out(shared, team_share)[1]
    for_personal, left = share_out(personal, room - reserved)
    for_shared, _ = share_out(shared, left + reserved)
    return for_first | for_personal | for_shared


def _cost_of(chosen: Chosen, layout: Layout, room: int, updates: Choice, *, is_first: bool) -> Cost:
    # Which entry a label will name is not known yet.
    frame = markup.entry(layout.labels(chosen, above=[*chosen.may_update, chosen.memory.pk]), "")
    # If the start alone is too long, there is no need to count the rest.
    text = escape(chosen.memory.content[: 4 * max(room, 0) + 4], quote=False)
    return Cost(
        markup=estimate_tokens(frame) + _SPREAD_OF_A_REF * bool(chosen.related),
        text=estimate_tokens(text),
        wrappers={
            chosen.section: estimate_tokens(markup.section(chosen.section, "")),
            layout.group_of(chosen): estimate_tokens(markup.group(layout.shared_labels(chosen), [])),
        },
        # A rule is never cut, since part of it may say the opposite of the whole.
        may_be_cut=chosen.section not in TOLD_FIRST and not chosen.memory.paths,
        is_doubtful=chosen.memory.type == MemoryTypes.MESSAGE and chosen.chance < _LIKELY_MESSAGE and not is_first,
        needs=updates,  # An entry that may be outdated is told only together with the entry that updates it.
    )
