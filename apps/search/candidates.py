"""Finding candidates, by vector and by BM25.

A broad pool is ranked first and then checked row by row until enough are found. A narrow one is
listed first and ranked whole. `OFFSET 0` keeps Postgres from merging the steps into another plan.
"""

from collections.abc import Sequence
from typing import NamedTuple

from apps.core.database import Packed, array_literal, fetch
from apps.index import partitions
from apps.index.hnsw import distance_sql, members_sql, widen_search
from apps.index.models import Space
from apps.search.pools import Pool
from apps.search.query import K1, B, Terms

#: How many postings one lookup reads. The rarest terms get them first, and each of the rest a few.
POSTING_BUDGET, LEAST_SHARE = 6000, 100
#: Where a list was cut short, this many of the best are scored again from their own terms.
RESCORED = 300
#: Multiples of POSTING_BUDGET and RESCORED, which a lookup tries in turn while its filter leaves too few candidates.
_REACHES = (1, 10)
#: Reading this many postings takes as long as scoring one memory from its own terms.
_POSTINGS_PER_MEMORY = 25
_NO_LIMIT = 2**31 - 1
#: Spelled so that HNSW cannot serve it.
_EXACT_DISTANCE = "vector <#> %s::halfvec"
# BM25 with count divided out, and `spacing` standing in for length / count.
_TERM_SCORE = f"{K1 + 1} * term.weight / (1 + {K1 * (1 - B)}::float / count + %s::float * spacing)"


class Candidate(NamedTuple):
    #: Ids stay text throughout ranking: UUID objects cost a tenth of a search.
    id: str
    score: float
    length: int
    digest: int
    sets_a_rule: bool


#: A lookup's candidates, best first.
Found = list[Candidate]


def by_vector(pool: Pool, space: Space, vector: Packed, wanted: int, *, exhaustive: bool = False) -> Found:
    if pool.ids is not None:
        return _nearest_of("SELECT unnest(%s::uuid[]) AS id", [pool.ids], space, vector, wanted)
    if not exhaustive:
        if not pool.is_a_small_part:
            widen_search(space)
        # Long memories have several windows, so the rows may name fewer memories than were asked for.
        for windows in (wanted, 8 * wanted):
            rows = _nearest_windows(pool, space, vector, windows)
            found: dict[str, Candidate] = {}
            for row in sorted(rows, key=lambda row: -row.score):
                found.setdefault(row.id, row)
            if len(found) >= wanted / 2:
                return list(found.values())[:wanted]
            if len(rows) < windows:
                break
    # The team is tiny, or HNSW gave up before it reached enough of the pool.
    return _nearest_of(f"SELECT id FROM memories_memory WHERE {pool.where}", [*pool.params], space, vector, wanted)


def _nearest_windows(pool: Pool, space: Space, vector: Packed, wanted: int) -> Found:
    distance = _EXACT_DISTANCE if pool.is_a_small_part else distance_sql(space)
    return _found(
        f"""
        SELECT memory_id, -distance AS score FROM (
            SELECT memory_id, {distance} AS distance FROM index_embedding
            WHERE {members_sql(space)} AND {partitions.members_sql(pool.project_key)} ORDER BY distance OFFSET 0
        ) nearest
        WHERE {pool.holds("nearest.memory_id")} LIMIT {wanted:d}
        """,
        [vector, *pool.params],
    )


def _nearest_of(members: str, params: list[object], space: Space, vector: Packed, wanted: int) -> Found:
    return _found(
        f"""
        SELECT member.id AS memory_id, -distance AS score FROM ({members}) member, LATERAL (
            SELECT min(vector <#> %s::halfvec) AS distance
            FROM (SELECT * FROM index_embedding WHERE memory_id = member.id OFFSET 0) windows
            WHERE space_id = {space.pk:d}
        ) best
        ORDER BY distance, member.id DESC LIMIT {wanted:d}
        """,
        [*params, vector],
    )


def by_keywords(pool: Pool, terms: Terms, wanted: int, *, exhaustive: bool = False) -> Found:
    if not any(terms.frequencies):
        return []
    lengths = [each.length for each in terms.lists]
    whole_lists = [_NO_LIMIT] * len(lengths)
    first_shares = whole_lists if exhaustive else _share_budget(lengths)
    postings = sum(map(min, first_shares, lengths))
    is_small = pool.ids is not None and pool.size * _POSTINGS_PER_MEMORY < postings
    if is_small or pool.is_private:
        scored = _scored_by_own_terms("SELECT unnest(%s::uuid[]) AS memory_id")
        return _best(scored, "true", [*_params_of(terms), pool.ids], wanted)
    if not lengths:
        return []
    reaches = () if exhaustive else _REACHES
    for reach in reaches:
        shares = _share_budget(lengths, reach)
        found = _best_postings(pool, terms, shares, wanted, reach)
        if len(found) == wanted or pool.ids is not None or shares == whole_lists:
            return found
    return _best_postings(pool, terms, whole_lists, wanted)


def _share_budget(frequencies: list[int], reach: int = 1) -> list[int]:
    shares, left = [_NO_LIMIT] * len(frequencies), reach * POSTING_BUDGET
    for position in sorted(range(len(frequencies)), key=frequencies.__getitem__):
        if frequencies[position] > max(left, LEAST_SHARE):
            shares[position] = max(left, LEAST_SHARE)
        left -= frequencies[position]
    return shares


def _best_postings(pool: Pool, terms: Terms, shares: list[int], wanted: int, reach: int = 1) -> Found:
    if pool.ids is None:
        early, late, params = "true", pool.holds("scored.memory_id"), list(pool.params)
    else:
        early, late, params = "(memory_id IN (SELECT unnest(%s::uuid[]))) IS TRUE", "true", [pool.ids]
    of_terms = _params_of(terms)
    scored = f"""
        SELECT memory_id, sum({_TERM_SCORE}) AS score
        FROM unnest(%s::bigint[], %s::float[], %s::int[]) AS term(id, weight, share), LATERAL (
            SELECT memory_id, count, spacing FROM index_posting WHERE term = term.id ORDER BY spacing LIMIT term.share
        ) posting
        WHERE {early} GROUP BY memory_id ORDER BY score DESC, memory_id DESC OFFSET 0
    """
    ids, weights, _ = zip(*terms.lists, strict=True)
    params = [of_terms[0], *map(array_literal, [ids, weights, shares]), *params]
    if min(shares) < _NO_LIMIT:
        scored = _scored_by_own_terms(f"{scored} LIMIT {reach * max(RESCORED, 4 * wanted):d}")
        params = [*of_terms, *params]
    return _best(scored, late, params, wanted)


def _scored_by_own_terms(members: str) -> str:
    return f"""
        SELECT memory_id, (
            SELECT sum({_TERM_SCORE}) FROM unnest(%s::bigint[], %s::float[]) AS term(id, weight), LATERAL (
                SELECT count, list.length / count AS spacing
                FROM (SELECT list.counts[array_position(list.terms, term.id)] AS count OFFSET 0) held
            ) posting
        ) AS score
        FROM ({members}) member,
        LATERAL (SELECT terms, counts, length FROM index_termlist WHERE memory_id = member.memory_id OFFSET 0) list
        ORDER BY score DESC NULLS LAST, memory_id DESC OFFSET 0
    """


def _params_of(terms: Terms) -> list[object]:
    return [K1 * B / terms.average_length, array_literal(terms.ids), array_literal(terms.weights.tolist())]


def _best(scored: str, condition: str, params: list[object], wanted: int) -> Found:
    return _found(f"SELECT * FROM ({scored}) scored WHERE {condition} LIMIT {wanted:d}", params)


def _found(best: str, params: Sequence[object]) -> Found:
    rows = fetch(
        f"""
        SELECT best.memory_id::text, score, length, digest, sets_a_rule FROM ({best}) best,
        LATERAL (SELECT length, digest, sets_a_rule FROM index_termlist WHERE memory_id = best.memory_id OFFSET 0) list
        WHERE score IS NOT NULL
        """,
        params,
    )
    return list(map(Candidate._make, rows))


def latest(pool: Pool, wanted: int) -> Found:
    """The pool's newest memories, for a query that names a time and nothing else."""
    newest_first = f"FROM memories_memory WHERE {pool.where} ORDER BY occurred_at DESC LIMIT {wanted:d}"
    return _found(f"SELECT id AS memory_id, 0::float AS score {newest_first}", pool.params)
