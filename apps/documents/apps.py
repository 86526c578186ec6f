from django.apps import AppConfig


class DocumentsConfig(AppConfig):
    name = "apps.documents"

    def ready(self) -> None:
        from apps.documents import erasing, pins
        from apps.documents.review import on_revert
        from apps.memories.history.writes import WorkKind
        from apps.memories.writing import hooks

        hooks.before_locking.insert(0, erasing.lock_documents_of)
        hooks.before_erasure.append(erasing.on_erasure)
        hooks.emptied_documents.append(erasing.names_of_emptied)
        hooks.before_clearing.append(erasing.on_clearing)
        hooks.pin_chunk.append(pins.pin_section_of)
        hooks.reject_document.append(on_revert)
        hooks.pending_work[WorkKind.UPLOAD] = erasing.pending_uploads
