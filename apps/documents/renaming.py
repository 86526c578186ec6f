"""Following a file whose content has not changed: its name and its date. The chunks keep their ids and vectors."""

from datetime import datetime

from django.db.models import Case, F, Func, JSONField, Min, TextField, Value, When
from django.db.models.functions import Concat, Substr

from apps.core.actor import Actor
from apps.core.database import atomic_write, lock
from apps.core.errors import Conflict
from apps.documents.erasing import discard_upload
from apps.documents.models import Document
from apps.documents.reading import DocumentReference, lock_document
from apps.index import entries
from apps.memories import trust
from apps.memories.indexing.index_entries import texts_of
from apps.memories.models import Action
from apps.memories.writing.changes import revise_chunks
from apps.teams import audit
from apps.teams.credentials import refuse_secret_names


@atomic_write
def rename_document(actor: Actor, reference: DocumentReference, name: str, synced_folder: str) -> None:
    refuse_secret_names(actor.team_id, name=name)
    lock("document", actor.team_id, name)
    document = lock_document(actor, reference)
    trust.require_change(actor, document)
    place = {field: getattr(document, field) for field in ("team_id", "end_user", "project", "tags")}
    if Document.objects.filter(**place, name=name).exists():
        raise Conflict("Another document has this name.", field="name")
    # The chunks still have the old name in their metadata, so the next sync must send the file again.
    discard_upload(actor, document)
    old_name = document.name
    revise_chunks(
        actor,
        document.chunks(),
        Action.EDITED,
        heading=Concat(Value(name), Substr("heading", len(old_name) + 1), output_field=TextField()),
        metadata=Func("metadata", Value({"document": name}, JSONField()), template="%(expressions)s", arg_joiner="||"),
        source=Case(When(source=old_name, then=Value(name)), default="source"),
    )
    entries.change_headings(document.team_id, texts_of(document.chunks()), len(name) - len(old_name))
    document.name, document.source = name, name if document.source == old_name else document.source
    document.synced_folder = synced_folder
    document.save_revision()
    audit.record(actor, "document.edited", [document.pk])


@atomic_write
def date_document(actor: Actor, reference: DocumentReference, moment: datetime) -> None:
    document = lock_document(actor, reference)
    trust.require_change(actor, document)
    if first := document.chunks().aggregate(first=Min("occurred_at"))["first"]:
        revise_chunks(actor, document.chunks(), Action.EDITED, occurred_at=F("occurred_at") + (moment - first))
    document.occurred_at = moment
    document.save_revision()
    audit.record(actor, "document.edited", [document.pk])
