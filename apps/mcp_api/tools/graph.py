from typing import Annotated

from apps.core.actor import Actor, Role
from apps.graph.facts import NewFact, add_fact
from apps.graph.models import EntityType
from apps.graph.reading import EntityFacts, Traversal, entity_facts, traverse
from apps.graph.searching import FactSearch, search_facts
from apps.mcp_api.arguments import AgentId, AnyTags, AsOf, Fraction, NewTags, NewTier, RunId
from apps.mcp_api.results import compact, of_fact
from apps.mcp_api.tool import Result, about, given, tool

Type = Annotated[str | None, about("What sort of thing it is.", EntityType.values)]
Entity = Annotated[str, about("Any of its names.")]


@tool()
def kg_search(
    actor: Actor, query: str, limit: int = 10, entity_type: Type = None, as_of: AsOf = None, tags: AnyTags = None
) -> Result:
    """Find facts in the knowledge graph by meaning. If you know the entity's name, use kg_entity_facts."""
    results = search_facts(actor, FactSearch(query=query, limit=limit, entity_type=entity_type, as_of=as_of, tags=tags))
    hits = [of_fact(actor, hit.fact) | {"score": round(hit.score, 3)} for hit in results.hits]
    return {"facts": hits} | compact(warning=results.warning)


@tool()
def kg_entity_facts(
    actor: Actor,
    entity: Entity,
    limit: int = 100,
    as_of: AsOf = None,
    include_history: Annotated[bool, about("Also give facts that have ended.")] = False,
) -> Result:
    """Every fact about one company, person or thing, latest first."""
    facts = entity_facts(actor, EntityFacts(entity=entity, limit=limit, as_of=as_of, include_history=include_history))
    return {"facts": [of_fact(actor, fact) for fact in facts]}


@tool()
def kg_traverse(
    actor: Actor,
    entity: Entity,
    depth: Annotated[int, about("Hops, up to 4.")] = 2,
    limit: int = 100,
    as_of: AsOf = None,
) -> Result:
    """Follow facts outward from an entity, to see how it is connected to others."""
    around = traverse(actor, Traversal(entity=entity, depth=depth, limit=limit, as_of=as_of))
    return {"facts": [of_fact(actor, fact) for fact in around.facts], "truncated": around.truncated}


@tool(Role.AGENT)
def kg_add_fact(
    actor: Actor,
    source_entity: str,
    target_entity: str,
    fact: Annotated[str, about("Such as 'launched Widget Pro in March 2025'.")],
    relation_type: Annotated[str | None, about("Such as works_at or acquired.")] = None,
    source_type: Type = None,
    target_type: Type = None,
    valid_at: Annotated[str | None, about("The ISO date when it became true, if not now.")] = None,
    exclusive: Annotated[bool, about("It ends the source's earlier fact of this relation.")] = False,
    tags: NewTags = None,
    confidence: Fraction = None,
    tier: NewTier = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
) -> Result:
    """Record how two named things are related. For anything else, use memory_add."""
    new = NewFact(
        source_entity=source_entity,
        target_entity=target_entity,
        fact=fact,
        exclusive=exclusive,
        **given(relation_type=relation_type, source_type=source_type, target_type=target_type, valid_at=valid_at),
        **given(tags=tags, confidence=confidence, tier=tier, agent_id=agent_id, run_id=run_id),
    )
    return of_fact(actor, add_fact(actor, new))
