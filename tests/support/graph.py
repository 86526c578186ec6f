from apps.graph.facts import NewFact, add_fact
from apps.graph.reading import EntityFacts, entity_facts


def state(actor, source, relation, target, fact=None, **fields):
    text = fact or f"{relation.replace('_', ' ')} {target}"
    return add_fact(
        actor, NewFact(source_entity=source, relation_type=relation, target_entity=target, fact=text, **fields)
    )


def facts_of(actor, entity, **options):
    return [edge.memory.content for edge in entity_facts(actor, EntityFacts(entity=entity, **options))]
