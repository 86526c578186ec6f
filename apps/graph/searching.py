"""Finding facts by meaning."""

from dataclasses import dataclass

from django.db.models import BooleanField, Q
from django.db.models.expressions import RawSQL

from apps.core import limits
from apps.core.actor import Actor
from apps.core.inputs import Input, Moment, Tags, Text
from apps.graph.entities import survivor_of, with_absorbed, with_keys
from apps.graph.loading import load_facts
from apps.graph.memory_hooks import KEYED_CONFIDENCE
from apps.graph.models import Edge, EntityType
from apps.graph.names import AnyEntityType, name_key
from apps.memories.filters import true_at, with_status
from apps.memories.inputs import MemoryFilter
from apps.memories.memory_types import FACTS
from apps.memories.models import Status
from apps.memories.stats.access import note_access
from apps.search.inputs import HitCount, Search
from apps.search.searching import find

_HAS_AN_EDGE = FACTS | (~Q(key="") & Q(confidence__gte=KEYED_CONFIDENCE))
_LONGEST_NAME_WORDS, _WORDS_READ = 4, 30


class FactSearch(Input):
    query: Text
    entity_type: AnyEntityType | None = None
    as_of: Moment | None = None
    tags: Tags | None = None
    limit: HitCount = 10


@dataclass(frozen=True)
class FactHit:
    fact: Edge
    score: float


@dataclass(frozen=True)
class FactResults:
    hits: list[FactHit]
    warning: str


def search_facts(actor: Actor, request: FactSearch) -> FactResults:
    results = find_facts(actor, request)
    note_access(hit.fact.memory for hit in results.hits)
    return results


def find_facts(actor: Actor, request: FactSearch) -> FactResults:
    """A search that does not count as a use of its hits."""
    among = _HAS_AN_EDGE & with_status(Status.ACTIVE) & true_at(request.as_of)
    if request.entity_type:
        among &= _touching_type(actor, request.entity_type)
    query = _with_other_names(actor, request.query)
    search = Search(query=query, filter=MemoryFilter(tags=request.tags), limit=request.limit, with_copies=True)
    results = find(actor, search, among)
    scores = {hit.memory.pk: hit.score for hit in results.hits}
    facts = load_facts(actor, list(scores))
    note_access(fact.memory for fact in facts)
    return FactResults([FactHit(fact, scores[fact.pk]) for fact in facts], results.warning)


def _touching_type(actor: Actor, type: EntityType) -> Q:
    if actor.scope.has_all_shared:
        test = "EXISTS (SELECT FROM graph_entity WHERE id IN (source_id, target_id) AND type = %s)"
        wanted = type.value
    else:
        test = "%s IN (source_type, target_type)"
        wanted = "" if type == EntityType.OTHER else type.value
    sql = f"EXISTS (SELECT FROM kg_edges WHERE memory_id = memories_memory.id AND {test})"
    return Q(RawSQL(sql, (wanted,), BooleanField()))


def _with_other_names(actor: Actor, query: str) -> str:
    """Add the other names of the entities in a query, since facts are indexed under the names their writers used."""
    if not actor.scope.has_all_shared:
        return query
    words = query.split()[:_WORDS_READ]
    phrases = {
        name_key(" ".join(words[start : start + size]))
        for start in range(len(words))
        for size in range(1, _LONGEST_NAME_WORDS + 1)
    }
    entities = {survivor_of(entity) for entity in with_keys(actor.scope, *phrases)}
    others = {key for entity in entities for each in with_absorbed(entity) for key in each.keys} - phrases
    return " ".join([query, *sorted(others)])[: limits.TEXT_CHARACTERS]
