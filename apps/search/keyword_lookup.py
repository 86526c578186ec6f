"""Finding the candidates with the best BM25 scores. The inverted index picks them, and their term lists score them."""

from collections.abc import Sequence

from apps.core.database import array_literal, fetch
from apps.index.partitions import POSTING_KEYS, keys_read
from apps.search.candidates import Candidate, Effort, Found
from apps.search.conjunctions import Conjunction, likeliest_best
from apps.search.pools import Pool
from apps.search.terms import K1, B, Terms

#: Up to this many postings, every memory that holds any term is scored.
_FEW_POSTINGS = 5000
#: Past that, a lookup aims to score this many memories. It tries each figure in turn while it has too few candidates.
_BUDGETS = (500, 5000)
#: Scoring one memory for all terms takes as long as scoring this many postings.
_POSTINGS_PER_MEMORY = 5
_TERM_SCORE = f"{K1 + 1} * weight / (1 + ({K1 * (1 - B)} + %s::float * length) / count)"


def by_keywords(pool: Pool, terms: Terms, wanted: int, effort: Effort = Effort.USUAL) -> Found:
    """Unless it is exhaustive, a lookup in a large pool passes over memories that hold only common terms."""
    postings = sum(terms.frequencies)
    if not postings:
        return []
    if pool.is_private or (pool.ids is not None and pool.size * _POSTINGS_PER_MEMORY < postings):
        return _memory_by_memory("memory_id = ANY(%s::uuid[])", [pool.ids], pool, terms, wanted)
    if effort == Effort.EXHAUSTIVE or not takes_shortcuts(pool, terms):
        return _term_by_term(pool, terms, wanted)

    found: Found = []
    for budget in _BUDGETS:
        if conjunctions := likeliest_best(terms.frequencies, terms.corpus_size, budget):
            found = _memory_by_memory(*_holding(conjunctions, terms), pool, terms, wanted)
        if len(found) == wanted or effort == Effort.BRIEF:
            break
    return found


def takes_shortcuts(pool: Pool, terms: Terms) -> bool:
    return pool.ids is None and sum(terms.frequencies) > _FEW_POSTINGS


def _term_by_term(pool: Pool, terms: Terms, wanted: int) -> Found:
    """Score every memory that holds a term, by adding up its postings."""
    keys = ", ".join(f"term.id # ({key:d})" for key in keys_read(terms.collection.project_key))
    scored = f"""
        SELECT memory_id, sum({_TERM_SCORE}) AS score, length, digest, sets_a_rule
        FROM unnest(%s::float[], %s::bigint[]) AS term(weight, id), LATERAL (
            SELECT memory_id, length, digest, sets_a_rule, counts[array_position(terms, term.id)] AS count
            FROM index_termlist WHERE {POSTING_KEYS} && ARRAY[{keys}] OFFSET 0
        ) posting
        GROUP BY memory_id, length, digest, sets_a_rule
    """
    return _best(scored, _score_params(terms), pool, wanted)


def _memory_by_memory(condition: str, params: Sequence[object], pool: Pool, terms: Terms, wanted: int) -> Found:
    """Score the memories whose term lists meet a condition, each for all the terms."""
    scored = f"""
        SELECT memory_id, length, digest, sets_a_rule, (
            SELECT sum({_TERM_SCORE}) FROM (
                SELECT unnest(%s::float[]) AS weight, counts[array_position(terms, unnest(%s::bigint[]))] AS count
            ) term
        ) AS score
        FROM index_termlist WHERE {condition}
    """
    return _best(scored, [*_score_params(terms), *params], pool, wanted)


def _score_params(terms: Terms) -> list[object]:
    return [K1 * B / terms.average_length, array_literal(terms.weights.tolist()), array_literal(terms.ids)]


def _holding(conjunctions: Sequence[Conjunction], terms: Terms) -> tuple[str, list[object]]:
    """A condition on term lists that the inverted index serves, and its parameters."""
    alternatives, params = [], list[object]()
    for all_of, any_of in conjunctions:
        groups = [*((position,) for position in all_of), any_of]
        alternatives.append(" AND ".join([f"{POSTING_KEYS} && %s::bigint[]"] * len(groups)))
        for group in groups:
            params.append(array_literal(terms.collection.posting_keys(terms.ids[position] for position in group)))
    return " OR ".join(alternatives), params


def _best(scored: str, params: Sequence[object], pool: Pool, wanted: int) -> Found:
    if pool.ids is None:
        is_in_pool, pool_params = pool.holds("scored.memory_id"), pool.params
    else:
        is_in_pool, pool_params = "(memory_id IN (SELECT unnest(%s::uuid[]))) IS TRUE", (pool.ids,)
    rows = fetch(
        f"""
        SELECT memory_id::text, score, length, digest, sets_a_rule
        FROM ({scored} ORDER BY score DESC NULLS LAST, memory_id DESC OFFSET 0) scored
        WHERE score IS NOT NULL AND {is_in_pool} LIMIT {wanted:d}
        """,
        [*params, *pool_params],
    )
    return list(map(Candidate._make, rows))
