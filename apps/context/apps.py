from django.apps import AppConfig


class ContextConfig(AppConfig):
    name = "apps.context"

    def ready(self) -> None:
        from apps.context.receipts import revisions_told
        from apps.memories.writing import hooks

        hooks.revisions_needed.append(revisions_told)
