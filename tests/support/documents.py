from apps.documents.ingesting import publish_embedded_uploads, read_due_uploads
from apps.documents.reading import DocumentReference, find_document
from apps.documents.uploading import NewFile, upload_file
from tests.support.cast import embed_all


def upload(actor, name, data, **settings):
    return upload_file(actor, NewFile(name=name, data=data.encode() if isinstance(data, str) else data, **settings))


def finish():
    """Do the workers' part."""
    read_due_uploads()
    embed_all()
    publish_embedded_uploads()


def ingest(actor, name, data, **settings):
    document = upload(actor, name, data, **settings)
    finish()
    return find_document(actor, DocumentReference(id=document.id))
