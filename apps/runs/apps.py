from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "apps.runs"

    def ready(self) -> None:
        from apps.memories.writing import followers
        from apps.runs.erasing import follow_clearing

        followers.before_clearing.append(follow_clearing)
