from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "apps.learning"

    def ready(self) -> None:
        from apps.learning import citations, conversations, judging, summaries
        from apps.memories.history.writes import WorkKind
        from apps.memories.writing import followers

        followers.before_locking += [citations.learned_from, summaries.summaries_of]
        followers.after_revision += [judging.follow_revision, summaries.follow_revision]
        followers.before_erasure += [citations.follow_erasure, summaries.follow_erasure]
        followers.erased_along += [citations.resting_on, summaries.covering]
        followers.pending_work[WorkKind.LEARNING] = conversations.pending_learnings
