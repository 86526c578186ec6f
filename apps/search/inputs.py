from typing import Annotated

from django.db import models
from pydantic import Field, FiniteFloat

from apps.core import limits
from apps.core.inputs import Fraction, Input, Text, count, lenient
from apps.memories.inputs import MemoryFilter

HitCount = Annotated[int, count(limits.SEARCH_HITS)]


class SearchMode(models.TextChoices):
    HYBRID = "hybrid"
    SEMANTIC = "semantic"
    KEYWORD = "keyword"


class _AnySearch(Input):
    filter: MemoryFilter = MemoryFilter()
    limit: HitCount = 10
    min_relevance: Fraction = 0
    #: For people who are tidying up. Otherwise identical texts take one place.
    with_copies: bool = False


class Search(_AnySearch):
    query: Text
    mode: Annotated[SearchMode, lenient(str.lower)] = SearchMode.HYBRID


class VectorSearch(_AnySearch):
    vector: Annotated[list[FiniteFloat], Field(min_length=1, max_length=limits.VECTOR_DIMENSIONS)]


class TextToEmbed(Input):
    text: Text
