from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "apps.runs"

    def ready(self) -> None:
        from apps.memories.history.writes import WorkKind
        from apps.memories.writing import hooks
        from apps.runs.erasing import on_clearing, pending_runs

        hooks.before_clearing.append(on_clearing)
        hooks.pending_work[WorkKind.RUN] = pending_runs
