"""Finding the lines of a pasted log, or of a list of requests, that are worth searching for.

An embedder reads only the start of a long text, and the one line that matters drowns among the rest.
"""

import re
from collections import Counter, defaultdict

from apps.core.database import array_literal, fetch
from apps.index.frequencies import Collection
from apps.index.keywords import term_id
from apps.index.partitions import POSTING_KEYS, keys_read
from apps.index.terms import stored_words
from apps.search.terms import term_weight

#: A task with more lines than this is searched line by line too.
_MOST_LINES_OF_ONE_REQUEST = 2
#: An embedder reads about this much.
_MOST_CHARACTERS_READ_WHOLE = 1000
_LINES_JOINED = 3
_LINES_SEARCHED_ALONE = 5
_TIMESTAMP = re.compile(r"\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*|\b\d\d:\d\d:\d\d\S*")
#: A term that more memories hold than this tells too little to pick a line by.
_MOST_HOLDERS = 100
#: A longer line is cut at the end of a sentence, or else at a space.
_LINE = re.compile(r"\S.{0,299}$|\S.{80,299}[.!?](?= )|\S.{80,299}(?= )|\S.{0,299}", re.MULTILINE)
# End users' memories have no postings, so their term lists are read instead.
_HOLDERS = f"""
    SELECT wanted, memory_id::text FROM unnest(%(terms)s::bigint[]) wanted, unnest(%(keys)s::bigint[]) key,
        LATERAL (
            SELECT memory_id FROM index_termlist WHERE {POSTING_KEYS} && ARRAY[wanted # key] LIMIT {_MOST_HOLDERS}
        ) posting
    UNION ALL
    SELECT held, memory_id::text FROM index_termlist, unnest(terms) held
    WHERE memory_id = ANY(%(private_ids)s::uuid[]) AND held IN (SELECT unnest(%(terms)s::bigint[]))
"""


def has_several_lines(task: str) -> bool:
    return len(_LINE.findall(task)) > _MOST_LINES_OF_ONE_REQUEST


def texts_to_search(task: str, collection: Collection) -> list[str]:
    """First the task, or as much of it as matters. Then each line that matches at least half as well as the best."""
    task = _TIMESTAMP.sub("", task).strip() or task
    matches = _best_matches(task, collection)
    lines = sorted(matches, key=matches.__getitem__, reverse=True)
    whole = task if len(task) <= _MOST_CHARACTERS_READ_WHOLE else "\n".join(lines[:_LINES_JOINED])
    alone = [line for line in lines[:_LINES_SEARCHED_ALONE] if 2 * matches[line] >= matches[lines[0]] > 0]
    return list(dict.fromkeys([whole, *alone]))


def _best_matches(task: str, collection: Collection) -> dict[str, float]:
    """For each line, how much it shares with the one memory that it shares the most with."""
    terms_by_line = {line.strip(): _terms_in(line, collection.team_id) for line in _LINE.findall(task)}
    lines_with_term = Counter(term for terms in terms_by_line.values() for term in terms)
    holders = defaultdict(list)
    among = {"keys": array_literal(keys_read(collection.project_key)), "private_ids": collection.private_ids}
    for term, memory_id in fetch(_HOLDERS, {"terms": array_literal(lines_with_term), **among}):
        holders[term].append(memory_id)

    def best_match(line: str) -> float:
        scores: dict[str, float] = defaultdict(float)
        for term in terms_by_line[line]:
            # What the log repeats on many lines, such as its own prefix, is not what went wrong.
            weight = term_weight(min(len(holders[term]), _MOST_HOLDERS), _MOST_HOLDERS) / lines_with_term[term]
            for memory_id in holders[term]:
                scores[memory_id] += weight
        return max(scores.values(), default=0)

    return {line: best_match(line) for line in terms_by_line}


def _terms_in(line: str, team_id: int) -> set[int]:
    """Bare numbers are left out: in a log, most are times and counts."""
    return {term_id(team_id, term) for word in stored_words(line) for term in word.terms if not term.isdigit()}
