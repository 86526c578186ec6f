from django.apps import AppConfig


class DocumentsConfig(AppConfig):
    name = "apps.documents"

    def ready(self) -> None:
        from apps.documents.erasing import follow_clearing, follow_erasure, lock_documents_of, pending_uploads
        from apps.documents.review import follow_revert
        from apps.memories.history.writes import WorkKind
        from apps.memories.writing import followers

        followers.before_locking.insert(0, lock_documents_of)
        followers.before_erasure.append(follow_erasure)
        followers.before_clearing.append(follow_clearing)
        followers.reject_document.append(follow_revert)
        followers.pending_work[WorkKind.UPLOAD] = pending_uploads
