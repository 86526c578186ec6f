from django.apps import AppConfig


class DocumentsConfig(AppConfig):
    name = "apps.documents"

    def ready(self) -> None:
        from apps.documents.erasing import follow_erasure
        from apps.memories.writing import followers

        followers.before_erasure.append(follow_erasure)
