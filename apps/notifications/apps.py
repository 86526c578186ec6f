from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "apps.notifications"

    def ready(self) -> None:
        from apps.core import failures
        from apps.memories.writing import hooks
        from apps.notifications import recording
        from apps.teams import audit

        audit.hooks.append(recording.on_audit_entry)
        failures.hooks.append(recording.on_failure)
        hooks.after_revision.append(recording.on_revision)
        hooks.secret_found.append(recording.on_secret)
