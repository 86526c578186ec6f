import io

from apps.documents.chunking import Chunker
from apps.documents.formats import format_of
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


def read(name, data, size=512):
    """The chunks and the warnings, without the child process that a worker would start."""
    chunker = Chunker(name, size)
    file = io.BytesIO(data.encode() if isinstance(data, str) else data)
    return list(chunker.chunks(format_of(name).read(file))), chunker.warnings


def chunks(name, data, size=512):
    return read(name, data, size)[0]


def texts(name, data, size=512):
    return [chunk.text for chunk in chunks(name, data, size)]


def lines(name, data, size=512):
    return [line for text in texts(name, data, size) for line in text.splitlines() if line]
