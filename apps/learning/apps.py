from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "apps.learning"

    def ready(self) -> None:
        from apps.learning import citations, conversations, judging, summaries
        from apps.memories.history.writes import WorkKind
        from apps.memories.writing import hooks

        hooks.before_locking += [citations.learned_from, summaries.summaries_of]
        hooks.after_revision += [judging.on_revision, summaries.on_revision]
        hooks.before_erasure += [citations.on_erasure, summaries.on_erasure]
        hooks.erased_along += [citations.resting_on, summaries.covering]
        hooks.pending_work[WorkKind.LEARNING] = conversations.pending_learnings
