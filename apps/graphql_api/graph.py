from datetime import date, datetime
from typing import Any

import strawberry
from strawberry import ID, UNSET, Parent

from apps.graph import correcting, curating, facts, models, reading, searching
from apps.graph.models import EntityType, MergeStatus
from apps.graphql_api.common import Connection
from apps.graphql_api.memories.types import Memory, Tier
from apps.graphql_api.support import Info, describe_enum, field, given, optional, paging, text_or_null
from apps.providers.usage import read_usage

describe_enum(
    EntityType,
    "What sort of thing an entity is.",
    COMPANY="A business.",
    PERSON="A person.",
    PRODUCT="A product or a service.",
    TECHNOLOGY="A language, a tool or a method.",
    CONCEPT="An idea.",
    EVENT="Something that happened.",
    LOCATION="A place.",
    ORGANISATION="A body that is not a business.",
    DOCUMENT="Something written.",
    METRIC="Something measured.",
    OTHER="Anything else, or not known.",
)
describe_enum(
    MergeStatus,
    "What became of a merge.",
    SUGGESTED="The names are spelled alike, or the language model would make it but it touches a curated fact.",
    DISMISSED="A curator turned the suggestion down.",
    MERGED="It is in force.",
    UNDONE="A curator took it back.",
)


@strawberry.type(description="Something that facts are about. A limited caller sees it as its own facts name it.")
class Entity:
    id: ID = field("Its id.")
    name: str = field("Its name.")
    type: EntityType = field("What sort of thing it is.")
    aliases: list[str] = field("The other ways that it has been written.")
    is_suspect: bool = field("Whether the language model took its name for garbage.")
    error: str | None = text_or_null("error", "Why the language model could not look at it.")


@strawberry.type(description="A statement that links two entities.")
class Fact:
    id: ID = text_or_null("pk", "Also its memory's id, by which it is reviewed or deleted.", ID)
    source_entity: Entity = text_or_null("source", "Its subject.", Entity)
    target_entity: Entity = text_or_null("target", "Its object.", Entity)
    relation_type: str | None = text_or_null("relation_type", "A label, in lower case with underscores.")
    valid_at: datetime = field("When it became true.")
    invalid_at: datetime | None = field("When it stopped being true.")
    is_exclusive: bool = field("Whether it ends the fact before it of the same source and relation.")
    memory: Memory = field("The memory that states it.")

    @field("The statement.")
    @staticmethod
    def fact(edge: Parent[models.Edge]) -> str:
        return edge.memory.content


@strawberry.type(description="A fact that a search found.")
class FactHit:
    fact: Fact = field("The fact.")
    score: float = field("As a memory's score.")


@strawberry.type(description="What lies within a few facts of an entity.")
class Neighbourhood:
    entities: list[Entity] = field("The entities that the facts link.")
    facts: list[Fact] = field("The facts.")
    truncated: bool = field("Whether the limit left some out.")


@strawberry.type(description="One entity joined to another.")
class Merge:
    id: ID = field("Its id.")
    absorbed: Entity = field("The entity whose facts move. Pass its id to `unmergeEntity`.")
    survivor: Entity = field("The entity that gets them.")
    status: MergeStatus = field("What became of it.")
    made_by: str = field("Who made or suggested it.")
    created_at: datetime = field("When.")


@strawberry.type(description="The team's use of one language model in one day.")
class ModelUsage:
    day: date = field("The day, in UTC.")
    model: str = field("The model.")
    calls: int = field("How often it was asked.")
    input_tokens: float = field("Tokens sent.")
    output_tokens: float = field("Tokens received.")


@strawberry.input(description="A fact to add.")
class FactInput:
    source_entity: str = field("Its subject's name.")
    target_entity: str = field("Its object's name.")
    fact: str = field("The statement.")
    relation_type: str | None = optional("A label, such as `works_at`.")
    source_type: EntityType | None = optional("Namesakes with different types stay apart.")
    target_type: EntityType | None = optional("Namesakes with different types stay apart.")
    tier: Tier | None = optional("PROPOSED by default. Only curators write the others.")
    tags: list[str] | None = optional("Case does not matter.")
    confidence: float | None = optional("From 0 to 1; 0.8 by default.")
    agent_id: ID | None = optional("The agent that is writing.")
    run_id: ID | None = optional("The run that is writing.")
    valid_at: datetime | None = optional("When it became true; now by default.")
    exclusive: bool | None = optional("The source has one such target at a time, so this fact ends the one before it.")


@strawberry.type
class Query:
    @field("The facts most relevant to a query, that are true now or at `asOf`.", graphql_type=list[FactHit])
    def search_facts(
        self,
        info: Info,
        query: str,
        entity_type: EntityType | None = UNSET,
        limit: int = 10,
        as_of: datetime | None = UNSET,
        tags: list[str] | None = UNSET,
    ) -> Any:
        info.context.count_search()
        fields = given(query=query, entity_type=entity_type, limit=limit, as_of=as_of, tags=tags)
        results = searching.search_facts(info.context.actor, searching.FactSearch(**fields))
        info.context.warn(results.warning)
        return results.hits

    @field("An entity's facts in both directions, latest first. Empty for an unknown entity.", graphql_type=list[Fact])
    def entity_facts(
        self, info: Info, entity: str, as_of: datetime | None = UNSET, include_history: bool = False, limit: int = 100
    ) -> Any:
        fields = given(entity=entity, as_of=as_of, include_history=include_history, limit=limit)
        return reading.entity_facts(info.context.actor, reading.EntityFacts(**fields))

    @field("The facts within some hops of an entity, in either direction.", graphql_type=Neighbourhood)
    def traverse(
        self, info: Info, entity: str, depth: int = 2, limit: int = 100, as_of: datetime | None = UNSET
    ) -> Any:
        info.context.count_search()
        return reading.traverse(
            info.context.actor, reading.Traversal(**given(entity=entity, depth=depth, limit=limit, as_of=as_of))
        )

    @field("Entities by part of their name, or by type.", graphql_type=list[Entity])
    def entities(
        self, info: Info, query: str | None = UNSET, entity_type: EntityType | None = UNSET, limit: int = 20
    ) -> Any:
        wanted = reading.EntityFilter(**given(query=query, entity_type=entity_type, limit=limit))
        return reading.list_entities(info.context.actor, wanted)

    @field("Merges of entities and suggestions for them, latest first.")
    def entity_merges(
        self, info: Info, status: MergeStatus | None = UNSET, first: int = 20, after: str | None = UNSET
    ) -> Connection[Merge]:
        wanted = curating.MergeFilter(**given(status=status))
        return Connection(page=curating.list_merges(info.context.actor, wanted, paging(first, after)))

    @field("The tokens spent on language models, latest day first.", graphql_type=list[ModelUsage])
    def model_usage(self, info: Info) -> Any:
        return read_usage(info.context.actor)


@strawberry.type
class Mutation:
    @field("Add a fact. Repeating a current one gives that one.", graphql_type=Fact)
    def add_fact(self, info: Info, input: FactInput) -> Any:
        return facts.add_fact(info.context.actor, facts.NewFact(**given(input)))

    @field("Say that a fact stopped being true, now or at a time. It stays in history.", graphql_type=Fact)
    def end_fact(
        self,
        info: Info,
        id: ID,
        at: datetime | None = UNSET,
        expected_revision: int | None = UNSET,
        run_id: ID | None = UNSET,
    ) -> Any:
        return facts.end_fact(
            info.context.actor, facts.FactEnd(**given(id=id, at=at, expected_revision=expected_revision, run_id=run_id))
        )

    @field("Correct a fact with its entities. The corrected fact supersedes the wrong one.", graphql_type=Fact)
    def correct_fact(
        self,
        info: Info,
        id: ID,
        fact: str | None = UNSET,
        source_entity: str | None = UNSET,
        target_entity: str | None = UNSET,
        relation_type: str | None = UNSET,
        expected_revision: int | None = UNSET,
        run_id: ID | None = UNSET,
    ) -> Any:
        said = given(fact=fact, source_entity=source_entity, target_entity=target_entity, relation_type=relation_type)
        seen = given(id=id, expected_revision=expected_revision, run_id=run_id)
        return correcting.correct_fact(info.context.actor, correcting.FactCorrection(**said, **seen))

    @field("Rename or retype an entity. Its old names still find it. For curators.", graphql_type=Entity)
    def update_entity(self, info: Info, id: ID, name: str | None = UNSET, type: EntityType | None = UNSET) -> Any:
        return curating.edit_entity(info.context.actor, curating.EntityEdit(**given(id=id, name=name, type=type)))

    @field("Give one entity's facts and names to another. For curators.", graphql_type=Merge)
    def merge_entities(self, info: Info, id: ID, into: ID) -> Any:
        return curating.merge_entities(info.context.actor, curating.EntityMerge(id=id, into=into))

    @field("Take a merged entity out again, with the facts written under its names. For curators.", graphql_type=Entity)
    def unmerge_entity(self, info: Info, id: ID) -> Any:
        return curating.unmerge_entity(info.context.actor, reading.EntityReference(id=id))

    @field("Turn down a suggested merge. For curators.", graphql_type=Merge)
    def dismiss_merge(self, info: Info, id: ID) -> Any:
        return curating.dismiss_merge(info.context.actor, curating.MergeReference(id=id))
