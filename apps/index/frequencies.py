"""How common words are. Ranking needs this only roughly, so large counts are kept and refreshed."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from django.db import transaction

from apps.core.database import array_literal, execute, fetch
from apps.index.models import CommonTerm, Corpus
from apps.index.partitions import EVERY_PROJECT, KEYS_OF_A_TERM_LIST, POSTING_KEYS, keys_read

LARGE_CORPUS = 1000
COMMON_TERM = 100
TOLERATED_DRIFT = 0.05

_READ = f"""
    SELECT coalesce(corpus.size, live.size), coalesce(corpus.average_length, live.average_length, 0), ARRAY(
        SELECT coalesce(
            (SELECT frequency FROM index_commonterm WHERE term = wanted # key),
            (SELECT count(*) FROM index_termlist WHERE {POSTING_KEYS} && ARRAY[wanted # key])
        )
        FROM unnest(%(terms)s::bigint[]) wanted WHERE coalesce(corpus.size, live.size) > 0
    )
    FROM unnest(%(keys)s::bigint[]) WITH ORDINALITY AS partition(key, place)
    LEFT JOIN LATERAL (
        SELECT size, average_length FROM index_corpus WHERE team_id = %(team)s AND project_key = key OFFSET 0
    ) corpus ON true,
    LATERAL (
        SELECT count(*) AS size, avg(length)::float AS average_length FROM (
            SELECT length FROM index_termlist WHERE team_id = %(team)s AND project_key = key
            UNION ALL
            SELECT length FROM index_termlist WHERE team_id = %(team)s AND project_key < 0 AND key = {EVERY_PROJECT}
            UNION ALL
            SELECT length FROM index_termlist WHERE team_id = %(team)s AND project_key > 0 AND key = {EVERY_PROJECT}
        ) members WHERE corpus.size IS NULL
    ) live
    ORDER BY place
"""
_COUNT = """
    WITH list AS MATERIALIZED (SELECT terms, length FROM index_termlist WHERE memory_id = ANY(%(ids)s::uuid[]))
    SELECT count(*), coalesce(avg(length), 0)::float, ARRAY(
        SELECT (SELECT count(*) FROM list WHERE wanted = ANY(terms)) FROM unnest(%(terms)s::bigint[]) wanted
    ) FROM list
"""
_LARGE_PARTITIONS = f"""
    SELECT key, count(*), avg(length)::float FROM index_termlist, unnest({KEYS_OF_A_TERM_LIST}) key
    WHERE team_id = %(team)s GROUP BY key HAVING count(*) >= %(large)s
"""
_KEEP_COMMON_TERMS = f"""
    INSERT INTO index_commonterm (term, team_id, frequency)
    SELECT term # key, %(team)s, count(*) FROM index_termlist, unnest({KEYS_OF_A_TERM_LIST}) key, unnest(terms) term
    WHERE team_id = %(team)s AND key = ANY(%(keys)s::bigint[]) GROUP BY 1 HAVING count(*) >= %(common)s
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


@dataclass(frozen=True)
class Collection:
    """The memories among which a search counts its terms."""

    team_id: int
    #: The partition that it has beside the team-wide one.
    project_key: int = EVERY_PROJECT
    #: End users' memories, which have no postings, as a Postgres array literal.
    private_ids: str | None = None

    def posting_keys(self, terms: Iterable[int]) -> list[int]:
        """The posting lists of these terms, in each of the partitions."""
        return [term ^ key for term in terms for key in keys_read(self.project_key)]

    def count(self, terms: Sequence[int]) -> Frequencies:
        keys, wanted = keys_read(self.project_key), array_literal(terms)
        rows = fetch(_READ, {"team": self.team_id, "terms": wanted, "keys": array_literal(keys)})
        parts = [Frequencies(size, length, counts or [0] * len(terms)) for size, length, counts in rows]
        if self.private_ids:
            parts += [Frequencies(*row) for row in fetch(_COUNT, {"ids": self.private_ids, "terms": wanted})]
        return reduce(Frequencies.plus, parts)

    def sizes(self) -> tuple[int, int]:
        """How many of the team's shared memories its partitions hold, and how many there are."""
        keys = array_literal([*keys_read(self.project_key), EVERY_PROJECT])
        *own, of_projects = (size for size, *_ in fetch(_READ, {"team": self.team_id, "terms": "{}", "keys": keys}))
        return sum(own), own[0] + of_projects


@transaction.atomic
def refresh_frequencies(team_id: int) -> None:
    rows = fetch(_LARGE_PARTITIONS, {"team": team_id, "large": LARGE_CORPUS})
    now = [Corpus(team_id=team_id, project_key=key, size=size, average_length=length) for key, size, length in rows]
    counted = dict(Corpus.objects.filter(team_id=team_id).values_list("project_key", "size"))
    has_drifted = any(abs(each.size - counted.get(each.project_key, 0)) >= TOLERATED_DRIFT * each.size for each in now)
    if len(now) == len(counted) and not has_drifted:
        return
    Corpus.objects.filter(team_id=team_id).delete()
    CommonTerm.objects.filter(team_id=team_id).delete()
    Corpus.objects.bulk_create(now)
    execute(_KEEP_COMMON_TERMS, {"team": team_id, "keys": [each.project_key for each in now], "common": COMMON_TERM})
