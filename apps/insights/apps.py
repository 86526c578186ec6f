from django.apps import AppConfig


class InsightsConfig(AppConfig):
    name = "apps.insights"

    def ready(self) -> None:
        from apps.insights.checks import running
        from apps.teams import audit

        audit.hooks.append(running.on_audit_entry)
