from django.apps import AppConfig


class DocumentsConfig(AppConfig):
    name = "apps.documents"

    def ready(self) -> None:
        from apps.documents import erasing, pins
        from apps.documents.review import follow_revert
        from apps.memories.history.writes import WorkKind
        from apps.memories.writing import followers

        followers.before_locking.insert(0, erasing.lock_documents_of)
        followers.before_erasure.append(erasing.follow_erasure)
        followers.emptied_documents.append(erasing.names_of_emptied)
        followers.before_clearing.append(erasing.follow_clearing)
        followers.pin_chunk.append(pins.pin_section_of)
        followers.reject_document.append(follow_revert)
        followers.pending_work[WorkKind.UPLOAD] = erasing.pending_uploads
