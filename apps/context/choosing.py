"""Step two of a context: giving each candidate a chance of being needed, and cutting at one threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

import numpy as np

from apps.context.chances import (
    DEFAULT_THRESHOLD,
    Update,
    chances_in_history,
    chances_of,
    may_answer,
    under_the_floor,
    updates_to,
)
from apps.context.choice import Choice, Chosen, Section, likeliest_first
from apps.context.gathering import Gathered, Gatherer
from apps.context.model import Chances, ContextModel
from apps.context.reasons import reason_for
from apps.context.shortlist import Shortlist, shortlist_of
from apps.search.hits import load_memories

_FOLLOWS_A_HIT = "It was said later than another entry on the same matter, and may update it."


@dataclass
class _Candidate:
    chance: float
    reason: str
    may_update: set[UUID] = field(default_factory=set)
    bears_on_task: bool = False


@dataclass(frozen=True)
class Chooser:
    gatherer: Gatherer
    model: ContextModel
    #: The chance of every hit so far, by its id, whether or not it was chosen.
    weighed: dict[str, float] = field(default_factory=dict)

    @property
    def threshold(self) -> float:
        asked = self.gatherer.request.min_chance
        return DEFAULT_THRESHOLD if asked is None else asked

    def choose(self, gathered: Sequence[Gathered], section: Section) -> Choice:
        """The hits that pass the threshold for the task or one of its lines, and what may update them."""
        candidates: dict[str, _Candidate] = {}
        for number, each in enumerate(gathered):
            # The whole task comes first. Any one of its lines may be off topic, so their hits count for less.
            weight = 1 if number == 0 else 1 / len(gathered)
            self._add_hits(candidates, each, weight)
        chosen = [
            Chosen(
                memory,
                section,
                float(each.chance),
                each.reason,
                frozenset(each.may_update),
                bears_on_task=each.bears_on_task,
            )
            for memory, each in zip(load_memories(list(candidates)), candidates.values(), strict=True)
        ]
        return likeliest_first(chosen)

    def _add_hits(self, candidates: dict[str, _Candidate], gathered: Gathered, weight: float) -> None:
        hits, history = shortlist_of(gathered, self.model.follow_up), gathered.history
        for_end_user = bool(self.gatherer.reader.end_user)
        by_task = chances_of(hits, self.model, for_end_user=for_end_user)
        chances = weight * (chances_in_history(hits, history, by_task, self.model) if history else by_task)
        for id, chance in zip(hits.ids, chances.tolist(), strict=True):
            self.weighed[id] = max(chance, self.weighed.get(id, 0))
        bears_on_task = (weight * by_task >= self.threshold) & may_answer(hits, history, for_end_user=for_end_user)
        passes = (chances >= self.threshold) & ~under_the_floor(hits)
        if history and history.fits_the_budget and self.gatherer.request.min_chance is None:
            passes |= ~hits.evidence.is_chunk
        columns = np.flatnonzero(passes).tolist()
        for column in columns:
            candidate = candidates.setdefault(hits.ids[column], _Candidate(0, ""))
            candidate.bears_on_task |= bool(bears_on_task[column])
            if chances[column] >= candidate.chance:
                candidate.chance, candidate.reason = chances[column], reason_for(hits, column, history)
        for update in self._updates(hits, columns, chances) if columns else []:
            self._add_update(candidates, update)

    def _updates(self, hits: Shortlist, columns: list[int], chances: Chances) -> list[Update]:
        updates = updates_to(hits, columns, chances, hits.evidence, self.model)
        # A correction is worded like the note that it corrects, and may be no hit for the task.
        best = int(chances.argmax())
        if best in columns and (neighbours := self.gatherer.neighbours_of(hits.leading.lookups, hits.evidence, best)):
            updates += updates_to(hits, [best], chances, neighbours, self.model)
        return updates

    def _add_update(self, candidates: dict[str, _Candidate], update: Update) -> None:
        if update.chance >= self.threshold:
            candidates.setdefault(update.newer_id, _Candidate(update.chance, _FOLLOWS_A_HIT))
        if newer := candidates.get(update.newer_id):
            newer.chance = max(newer.chance, update.chance)
            if update.is_likely:
                newer.may_update.add(UUID(update.older_id))
