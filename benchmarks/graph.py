"""Entity lookups and traversals in a large graph with a hub, beside a search in the large team."""

import random

from apps.core.actor import Role
from benchmarks.bench import Bench, Report, in_turns, p50

FIELDS = "{ fact relationType sourceEntity { name } targetEntity { name } }"
LOOKUP = f"query($entity: String!) {{ entityFacts(entity: $entity) {FIELDS} }}"
TRAVERSAL = f"query($entity: String!) {{ traverse(entity: $entity, depth: 2) {{ facts {FIELDS} }} }}"


def lookups(bench: Bench) -> Report:
    api, entities = bench.team("graph", Role.AGENT), bench.large // 5
    if not api(LOOKUP, entity="Entity 0"):
        _build(bench.large, entities)
    chance, search = random.Random(0), bench.team_of(bench.large).search
    calls = {
        "search": search,
        "lookup": lambda _: api(LOOKUP, entity=f"Entity {chance.randrange(1, entities)}"),
        "lookup of the hub": lambda _: api(LOOKUP, entity="Entity 0"),
        "two hops": lambda _: api(TRAVERSAL, entity=f"Entity {chance.randrange(1, entities)}"),
        "two hops from the hub": lambda _: api(TRAVERSAL, entity="Entity 0"),
    }
    times = {name: p50(each) for name, each in in_turns(calls, bench.questions[:200]).items()}
    return {name: {"p50 ms": each, "ratio": round(each / times["search"], 2)} for name, each in times.items()}


def _build(size: int, entity_count: int) -> None:
    """A tenth of the edges touch the hub. They go straight into the tables, since neither read needs a vector."""
    from django.utils import timezone

    from apps.core.database import execute
    from apps.graph.models import Edge, Entity
    from apps.memories.models import Memory
    from apps.teams.models import Team

    team, chance = Team.objects.get(name="graph"), random.Random(0)
    entities = [Entity(team=team, name=f"Entity {number}", keys=[f"entity {number}"]) for number in range(entity_count)]
    memories, edges = [], []
    for number in range(size):
        source, target = chance.sample(entities, 2) if number % 10 else (entities[0], chance.choice(entities))
        times = dict.fromkeys(["occurred_at", "created_at", "updated_at"], timezone.now())
        memories.append(
            Memory(team=team, kind="relation", content=f"{source} works with {target}", confidence=1, **times)
        )
        ends = {"source": source, "target": target, "named_source": source, "named_target": target}
        edges.append(Edge(memory=memories[-1], relation_type="works_with", valid_at=times["occurred_at"], **ends))
    Entity.objects.bulk_create(entities, batch_size=2000)
    Memory.objects.bulk_create(memories, batch_size=2000)
    Edge.objects.bulk_create(edges, batch_size=2000)
    execute("ANALYZE kg_edges, graph_entity, memories_memory")
