from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "apps.notifications"

    def ready(self) -> None:
        from apps.core import failures
        from apps.memories.writing import followers
        from apps.notifications import recording
        from apps.teams import audit

        audit.followers.append(recording.follow_audit_entry)
        failures.followers.append(recording.follow_failure)
        followers.after_revision.append(recording.follow_revision)
        followers.secret_found.append(recording.follow_secret)
