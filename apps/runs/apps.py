from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "apps.runs"

    def ready(self) -> None:
        from apps.memories.history.writes import WorkKind
        from apps.memories.writing import followers
        from apps.runs.erasing import follow_clearing, pending_runs

        followers.before_clearing.append(follow_clearing)
        followers.pending_work[WorkKind.RUN] = pending_runs
