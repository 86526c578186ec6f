"""How common words are in a team. Ranking needs this only roughly, so large counts are kept and refreshed."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Avg, Count

from apps.core.database import array_literal, execute, fetch
from apps.index.models import CommonTerm, Corpus, TermList

LARGE_CORPUS = 1000
COMMON_TERM = 100
TOLERATED_DRIFT = 0.05

_READ = """
    SELECT coalesce(corpus.size, live.size), coalesce(corpus.average_length, live.average_length, 0), ARRAY(
        SELECT coalesce(
            (SELECT frequency FROM index_commonterm WHERE term = wanted),
            (SELECT count(*) FROM index_posting WHERE term = wanted)
        )
        FROM unnest(%(terms)s::bigint[]) wanted
    )
    FROM (SELECT) nothing
    LEFT JOIN index_corpus corpus ON corpus.team_id = %(team)s
    LEFT JOIN LATERAL (
        SELECT count(*) AS size, avg(length)::float AS average_length FROM index_termlist
        WHERE team_id = %(team)s AND corpus.team_id IS NULL
    ) live ON true
"""
_COUNT = """
    WITH list AS MATERIALIZED (SELECT terms, length FROM index_termlist WHERE memory_id = ANY(%(ids)s::uuid[]))
    SELECT count(*), coalesce(avg(length), 0)::float, ARRAY(
        SELECT (SELECT count(*) FROM list WHERE wanted = ANY(terms)) FROM unnest(%(terms)s::bigint[]) wanted
    ) FROM list
"""


@dataclass(frozen=True)
class Frequencies:
    corpus_size: int
    average_length: float
    #: How many memories hold each term.
    of_terms: list[int]

    def plus(self, other: "Frequencies") -> "Frequencies":
        size = self.corpus_size + other.corpus_size
        length = self.corpus_size * self.average_length + other.corpus_size * other.average_length
        return Frequencies(size, length / (size or 1), list(map(operator.add, self.of_terms, other.of_terms)))


def read_frequencies(team_id: int, terms: Sequence[int]) -> Frequencies:
    [row] = fetch(_READ, {"team": team_id, "terms": array_literal(terms)})
    return Frequencies(*row)


def count_frequencies(memory_ids: str, terms: Sequence[int]) -> Frequencies:
    """Count terms in end users' memories, which have no postings. `memory_ids` is a Postgres array literal."""
    [row] = fetch(_COUNT, {"ids": memory_ids, "terms": array_literal(terms)})
    return Frequencies(*row)


@transaction.atomic
def refresh_frequencies(team_id: int) -> None:
    now = TermList.objects.filter(team_id=team_id).aggregate(size=Count("*"), average_length=Avg("length"))
    counted = Corpus.objects.filter(team_id=team_id).first()
    if counted and abs(now["size"] - counted.size) < TOLERATED_DRIFT * counted.size:
        return
    Corpus.objects.filter(team_id=team_id).delete()
    CommonTerm.objects.filter(team_id=team_id).delete()
    if now["size"] >= LARGE_CORPUS:
        Corpus.objects.create(team_id=team_id, **now)
        execute(
            """
            INSERT INTO index_commonterm (term, team_id, frequency)
            SELECT term, %(team)s, count(*) FROM index_termlist, unnest(terms) term
            WHERE team_id = %(team)s GROUP BY term HAVING count(*) >= %(common)s
            """,
            {"team": team_id, "common": COMMON_TERM},
        )
