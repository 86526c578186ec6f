"""A language model's one look at each new entity.

It sees only the name and the fact that brought it, so no prompt mixes tag scopes. The rules decide what follows.
"""

from django.db.models import Q
from pydantic import BaseModel

from apps.core.actor import Actor
from apps.core.database import atomic_write
from apps.core.errors import TeamloreError
from apps.core.work import set_aside, work_through
from apps.graph import curating
from apps.graph.entities import lock_graph
from apps.graph.models import Edge, Entity, EntityType, MergeStatus
from apps.graph.names import differ_in_substance
from apps.memories.models import Tier
from apps.providers.language import ask, configured_language_model

_MOST_SYNONYMS = 5
_FACT_CHARACTERS = 1000
_INSTRUCTIONS = """\
You keep the names in a knowledge graph clean. You are given one name, and a sentence in which it was used.
Answer about that name alone, never about anything else in the sentence.

- canonical_name: the name as it is usually written, with its spelling and capitals put right.
- type: what sort of thing it names.
- synonyms: other well-known names of exactly the same thing, such as its abbreviation. Usually there are none.
- is_garbage: true only if it names nothing, like random characters or a scrap of a sentence."""


class Opinion(BaseModel):
    canonical_name: str
    type: EntityType
    synonyms: list[str]
    is_garbage: bool


def tidy_due_entities() -> None:
    if configured_language_model():
        work_through(Entity.objects.all(), _tidy, set_aside)


def opinion_of(team_id: int, name: str, sentence: str) -> Opinion:
    return ask(team_id, _INSTRUCTIONS, {"name": name, "sentence": sentence}, Opinion)


def _tidy(entity: Entity) -> None:
    edge = Edge.objects.filter(Q(named_source=entity) | Q(named_target=entity)).order_by("pk").first()
    sentence = f"{edge.memory.heading}: {edge.memory.content[:_FACT_CHARACTERS]}" if edge else ""
    _apply(entity, opinion_of(entity.team_id, entity.name, sentence))


@atomic_write
def _apply(asked: Entity, opinion: Opinion) -> None:
    lock_graph(asked.team_id, shared=False)
    entity = Entity.objects.filter(pk=asked.pk).exclude(due_at=None).first()
    if entity is None:  # The entity is gone, or a curator has dealt with it meanwhile.
        return
    entity.due_at, entity.error, entity.is_suspect = None, "", opinion.is_garbage
    entity.type = entity.stated_type or opinion.type
    keeps_its_name = opinion.is_garbage or entity.merged_into
    offered = [] if keeps_its_name else [opinion.canonical_name, *opinion.synonyms[:_MOST_SYNONYMS]]
    names = [name for name in offered if _is_usable(entity, name)]
    duplicates = [
        duplicate
        for name in names
        for duplicate in curating.namesakes_of(entity, name)
        if _is_usable(entity, duplicate.name)
    ]
    if opinion.canonical_name in names and not duplicates and not _has_curated_fact(entity):
        curating.rename(entity, " ".join(opinion.canonical_name.split()))
    entity.save()

    if duplicates:
        actor = Actor.system(entity.team_id, "entity_tidier")
        if _has_curated_fact(entity) or _has_curated_fact(duplicates[0]):
            curating.record_merge(actor, entity, duplicates[0], MergeStatus.SUGGESTED)
        else:
            curating.merge_entities(actor, curating.EntityMerge(id=entity.pk, into=duplicates[0].pk))


def _is_usable(entity: Entity, name: str) -> bool:
    try:
        curating.EntityEdit(id=entity.pk, name=name)
    except TeamloreError:
        return False
    return not differ_in_substance(entity.name, name)


def _has_curated_fact(entity: Entity) -> bool:
    return Edge.objects.filter(Q(source=entity) | Q(target=entity)).exclude(memory__tier=Tier.PROPOSED).exists()
