from django.apps import AppConfig


class GraphConfig(AppConfig):
    name = "apps.graph"

    def ready(self) -> None:
        from apps.graph import correcting, memory_hooks, timelines
        from apps.memories.writing import hooks

        hooks.before_locking.append(memory_hooks.lock_entities_of)
        hooks.before_rewording.append(correcting.on_rewording)
        hooks.after_revision.append(memory_hooks.on_revision)
        hooks.before_erasure.append(memory_hooks.on_erasure)
        hooks.ended_by_promotion.append(timelines.ended_by_promotion)
