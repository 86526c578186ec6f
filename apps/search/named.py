"""The memories that a query names by their ids."""

import re

from django.db.models import Q
from django.db.models.lookups import Exact

from apps.core.database import fetch
from apps.core.ids import parse_id_or_ref
from apps.memories.models import REF
from apps.search.pools import Pool

_ID = re.compile(r"\b[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b", re.IGNORECASE)
_MOST_NAMED = 10


def ids_named(query: str, pool: Pool) -> list[str]:
    """An id counts anywhere in the query. A ref looks like a commit hash, so it counts only as the whole query."""
    if ids := _ID.findall(query):
        named = pool.filter(Q(pk__in=ids[:_MOST_NAMED]))
    elif isinstance(ref := parse_id_or_ref(query.strip()), str):
        named = pool.filter(Q(Exact(REF, ref)))
    else:
        return []
    return [id for (id,) in fetch(f"SELECT id::text FROM memories_memory WHERE {named.where}", named.params)]
