"""The memories that a query names by their ids or refs."""

import re

from django.db.models import Q
from django.db.models.lookups import In

from apps.core.database import fetch_with_values_known
from apps.core.ids import REF_DIGITS
from apps.memories.models import REF
from apps.search.pools import Pool

_ID = re.compile(r"\b[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b")
_REF = re.compile(rf"\b[0-9a-f]{{{REF_DIGITS}}}\b")
_MOST_NAMED = 10


def ids_named(query: str, pool: Pool) -> list[str]:
    if ids := _ID.findall(query.lower()):
        named = pool.filter(Q(pk__in=ids[:_MOST_NAMED]))
    elif refs := _REF.findall(query.lower()):
        named = pool.filter(Q(In(REF, refs[:_MOST_NAMED])))
    else:
        return []
    rows = fetch_with_values_known(f"SELECT id::text FROM memories_memory WHERE {named.where}", named.params)
    return [id for (id,) in rows]
