from typing import Any

import strawberry
from strawberry import UNSET

from apps.graphql_api.memories.inputs import MemoryFilter
from apps.graphql_api.memories.types import Memory
from apps.graphql_api.support import Info, describe_enum, field, given
from apps.search import searching
from apps.search.inputs import Search, SearchMode, TextToEmbed, VectorSearch

describe_enum(
    SearchMode,
    "What a search goes by.",
    HYBRID="Meaning, keywords, neighbouring messages, and dates and authors named in the query.",
    SEMANTIC="Cosine similarity alone.",
    KEYWORD="BM25 alone.",
)


@strawberry.type(description="One signal's part in a hit's relevance: its value times its weight.")
class Contribution:
    signal: str = field("The signal's name; docs/search.md explains each.")
    value: float = field("How strongly the memory shows it.")
    weight: float = field("How much it counts for this sort of memory.")


@strawberry.type(description="A memory that a search found.")
class SearchHit:
    memory: Memory = field("The memory.")
    score: float = field("relevance + boost; hits come in this order.")
    relevance: float = field("From 0 to 1. In SEMANTIC mode it is the cosine similarity.")
    boost: float = field("0.10 for a curated tier, else 0.")
    similarity: float | None = field("Cosine similarity; null while the memory or the query has no embedding.")
    mode: SearchMode = field("The mode that answered: KEYWORD where a hybrid search could not embed its query.")
    explanation: list[Contribution] = field("What the relevance is made of, largest part first.")


@strawberry.type(description="A text as a vector.")
class Embedding:
    model: str = field("The model that made it.")
    vector: list[float] = field("Of length 1. For a long text it covers the first window.")


@strawberry.type
class Query:
    @field("The active memories most relevant to a query. The filter applies first.", graphql_type=list[SearchHit])
    def search_memories(
        self,
        info: Info,
        query: str,
        filter: MemoryFilter | None = UNSET,
        limit: int = 10,
        mode: SearchMode = SearchMode.HYBRID,
        min_relevance: float | None = UNSET,
    ) -> Any:
        info.context.count_search()
        request = Search(**given(query=query, filter=filter, limit=limit, mode=mode, min_relevance=min_relevance))
        results = searching.search_memories(info.context.actor, request)
        info.context.warn(results.warning)
        return results.hits

    @field("The memories closest to a vector from `embedding`.", graphql_type=list[SearchHit])
    def search_by_vector(
        self,
        info: Info,
        vector: list[float],
        filter: MemoryFilter | None = UNSET,
        limit: int = 10,
        min_relevance: float | None = UNSET,
    ) -> Any:
        info.context.count_search()
        request = VectorSearch(**given(vector=vector, filter=filter, limit=limit, min_relevance=min_relevance))
        return searching.search_by_vector(info.context.actor, request).hits

    @field("A text's vector, from the model that your team's searches use.", graphql_type=Embedding)
    def embedding(self, info: Info, text: str) -> Any:
        info.context.count_search()
        return searching.embed_text(info.context.actor, TextToEmbed(text=text))
