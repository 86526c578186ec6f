from django.apps import AppConfig


class GraphConfig(AppConfig):
    name = "apps.graph"

    def ready(self) -> None:
        from apps.graph import correcting, following, timelines
        from apps.memories.writing import followers

        followers.before_locking.append(following.lock_entities_of)
        followers.before_rewording.append(correcting.follow_rewording)
        followers.after_revision.append(following.follow_revision)
        followers.before_erasure.append(following.follow_erasure)
        followers.ended_by_promotion.append(timelines.ended_by_promotion)
