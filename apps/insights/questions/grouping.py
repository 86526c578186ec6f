"""A worker puts each unanswered task into a group of those that mean much the same."""

import time
from collections.abc import Mapping, Sequence
from uuid import UUID

import numpy as np

from apps.core.database import atomic_write, lock_rows, try_lock
from apps.core.ids import digest_of
from apps.core.prefetching import grouped
from apps.core.text import fold_case
from apps.core.work import logging_errors
from apps.index.spaces import as_configured
from apps.insights.models import WAITS_FOR_A_GROUP, QuestionGroup, Recall
from apps.insights.questions.clustering import Clusters
from apps.providers.embedders import configured_embedder
from apps.providers.embedding import EmbedderUnavailable, EmbeddingFailed, Floats, cosine_at
from apps.teams.credentials import without_secrets

#: The mean closeness between a group's questions, where 0 is that of unrelated texts and 1 that of the same.
#: docs/performance.md has what it gives on labelled questions.
_LEAST_CLOSENESS = 0.4
_RECALLS_PER_BATCH = 200
#: A new question is compared with this many groups: those that were asked about most recently.
_GROUPS_COMPARED = 5000
_CHARACTERS_COMPARED = 400
_TURN_SECONDS = 5
_STORED = np.dtype("<f2")


def group_new_questions() -> None:
    turn_ends = time.monotonic() + _TURN_SECONDS
    with try_lock("grouping") as ours:
        waiting = (
            list(Recall.objects.filter(WAITS_FOR_A_GROUP).values_list("team", flat=True).distinct()) if ours else []
        )
        while waiting:  # Every team gets a batch before any gets a second.
            waiting = [team_id for team_id in waiting if _has_grouped_a_batch(team_id)]
            if time.monotonic() > turn_ends:
                return


def _has_grouped_a_batch(team_id: int) -> bool:
    with logging_errors():
        recalls = Recall.objects.filter(WAITS_FOR_A_GROUP, team_id=team_id).only("task", "options", "created_at")
        batch = recalls[:_RECALLS_PER_BATCH]
        by_text = grouped((fold_case(each.question[:_CHARACTERS_COMPARED]), each) for each in batch)
        try:
            vectors = _embed(team_id, [alike[0].question[:_CHARACTERS_COMPARED] for alike in by_text.values()])
        except EmbedderUnavailable:
            return False
        if by_text:
            _group(team_id, list(by_text.values()), vectors)
        return bool(by_text)
    return False


def _embed(team_id: int, questions: list[str]) -> list[Floats | None]:
    """None for a question that the model refuses. It gets a group of its own, and holds up no other."""
    vectors: list[Floats | None] = []
    for question in without_secrets(team_id, questions):
        try:
            vectors.append(configured_embedder().embed_query(question).vector)
        except EmbedderUnavailable:
            raise
        except EmbeddingFailed:
            vectors.append(None)
    return vectors


@atomic_write
def _group(team_id: int, questions: Sequence[list[Recall]], vectors: Sequence[Floats | None]) -> None:
    """`questions` has, for each vector, the recalls with that text."""
    # An end user may have been erased while their questions were embedded.
    standing = set(lock_rows(Recall.objects.filter(pk__in=[recall.pk for alike in questions for recall in alike])))
    left = [
        (alike, vector)
        for alike, vector in zip(questions, vectors, strict=True)
        if not standing.isdisjoint(each.pk for each in alike)
    ]
    for alike, _ in filter(lambda pair: pair[1] is None, left):
        _assign(QuestionGroup(team_id=team_id, embedder=UUID(int=0), size=1), alike)
    if embedded := [(alike, vector) for alike, vector in left if vector is not None]:
        _cluster(team_id, [alike for alike, _ in embedded], np.stack([vector for _, vector in embedded]))


def _cluster(team_id: int, questions: Sequence[list[Recall]], vectors: Floats) -> None:
    own = {"team_id": team_id, "embedder": digest_of(as_configured())}
    latest = QuestionGroup.objects.filter(**own).order_by("-last_asked_at")[:_GROUPS_COMPARED]
    groups = sorted(latest, key=lambda group: group.pk)
    means = np.frombuffer(b"".join(group.mean_vector for group in groups), _STORED).reshape(-1, vectors.shape[1])
    clusters = Clusters(
        means.astype(np.float32),
        sizes=[group.size for group in groups],
        # A group that a curator has answered or dismissed is not merged, since the decision was about the questions
        # shown.
        may_merge=[not group.is_settled for group in groups],
        least_cosine=cosine_at(_LEAST_CLOSENESS, configured_embedder()),
    )
    homes = clusters.add(vectors)
    joining = grouped((home, recall) for home, alike in zip(homes, questions, strict=True) for recall in alike)
    for number, recalls in joining.items():
        group = groups[number] if number < len(groups) else QuestionGroup(**own)
        group.mean_vector, group.size = clusters.means[number].astype(_STORED).tobytes(), clusters.sizes[number]
        _assign(group, recalls)
    absorbed = [number for number in clusters.merged_into if number < len(groups)]
    _absorb({groups[number]: groups[clusters.home_of(number)] for number in absorbed})


def _assign(group: QuestionGroup, recalls: Sequence[Recall]) -> None:
    group.last_asked_at = max(filter(None, [group.last_asked_at, *(recall.created_at for recall in recalls)]))
    group.save(update_fields=None if group._state.adding else ["mean_vector", "size", "last_asked_at"])
    Recall.objects.filter(pk__in=[recall.pk for recall in recalls]).update(group=group)


def _absorb(homes: Mapping[QuestionGroup, QuestionGroup]) -> None:
    for absorbed, home in homes.items():
        Recall.objects.filter(group=absorbed).update(group=home)
        absorbed.delete()
