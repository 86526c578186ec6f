import base64
import hashlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.core import limits
from apps.core.errors import Conflict, Forbidden, Invalid, LimitExceeded
from apps.core.ids import digest_of
from apps.core.paging import Paging
from apps.documents import ingesting, review
from apps.documents.erasing import delete_document
from apps.documents.models import Document, DocumentState, Upload
from apps.documents.reading import DocumentReference, list_chunks
from apps.documents.uploading import retry_document
from apps.memories.inputs import MemoryFilter, MemoryReference, Promotion
from apps.memories.models import Memory, Tier
from apps.memories.review.promoting import promote
from apps.memories.writing.erasing import delete_memories, delete_memory
from tests.support.cast import bearer, edit, embed_all, found, graphql, keep_trying, listed, search, tables_holding
from tests.support.documents import finish, ingest, upload
from tests.support.files import excel_file, pdf_of, protected


def chunks_of(actor, document):
    return list_chunks(actor, DocumentReference(id=document.id), Paging(first=500)).rows


def test_text_is_uploaded_chunked_and_found_with_its_source(agent):
    document = graphql(
        agent,
        """mutation { uploadKnowledge(input: {
            name: "Q1 2025 Competitor Report", content: "Acme cut its prices.", source: "manual_upload", chunkSize: 512
        }) { id state } }""",
    )
    assert document["state"] == "PENDING"

    finish()

    [hit] = search(agent, "cheaper rivals", filter={"document_id": document["id"], "source": "manual_upload"})
    assert (hit.memory.kind, hit.memory.metadata) == ("chunk", {"document": "Q1 2025 Competitor Report"})
    assert not Upload.objects.exists()
    assert listed(agent, needs_review=True) == []


def test_a_pdf_comes_as_base64_and_context_gives_its_page(agent):
    content = base64.encodebytes(pdf_of("Welcome", "Refunds take five days")).decode()
    graphql(
        agent, 'mutation($c: String!) { uploadKnowledge(input: {name: "terms.pdf", content: $c}) { id } }', c=content
    )
    finish()

    text = build_context(agent, ContextRequest(task="How long do refunds take?")).text

    assert 'source="terms.pdf" place="page 2" ref=' in text


def test_a_file_comes_by_rest_and_its_password_is_not_kept(client, agent):
    file = SimpleUploadedFile("Re\u0301sume\u0301.PDF", protected(pdf_of("Secret plans"), "sesame"))

    form = {"file": file, "tags": ["HR", "legal"], "password": "sesame"}
    response = client.post("/api/v1/documents", form, headers=bearer(agent))
    assert (response.status_code, tables_holding("sesame")) == (201, [])
    finish()

    document = client.get(f"/api/v1/documents/{response.json()['data']['id']}", headers=bearer(agent)).json()["data"]
    assert (document["name"], document["tags"], document["state"]) == ("Résumé.PDF", ["hr", "legal"], "ready")


@pytest.mark.parametrize(
    ("name", "data", "settings", "cause"),
    [
        ("a.png", b"PNG", {}, "not supported"),
        ("a.doc", b"Old", {}, "save it as .docx"),
        ("a.XLS", b"Old", {}, "save it as .xlsx"),
        ("a.txt", b"", {}, "empty"),
        ("a.md", b"\xef\xbb\xbf \n", {}, "empty"),
        ("a.csv", "é".encode("cp1252"), {}, "UTF-8"),
        ("a.txt", b"Text", {"chunk_size": 1}, "chunk_size"),
        ("a.pdf", protected(pdf_of("Secret"), "sesame"), {"password": "guess"}, "password is wrong"),
    ],
)
def test_what_can_be_refused_at_once_is(agent, name, data, settings, cause):
    with pytest.raises(Invalid, match=cause):
        upload(agent, name, data, **settings)

    assert not Document.objects.exists()


def test_a_file_past_the_size_limit_is_refused(agent):
    with pytest.raises(LimitExceeded, match="50 MB"):
        upload(agent, "a.txt", b"x" * (limits.UPLOAD_BYTES + 1))


@pytest.mark.parametrize("tags", [["brand-a"], None])
def test_a_new_version_keeps_the_tags_has_its_pages_and_leaves_no_old_chunk(agent, tags):
    first = ingest(agent, "terms.pdf", pdf_of("Old zebrafish"), tags=["brand-a"])

    second = ingest(agent, "terms.pdf", pdf_of("New one", "New two"), tags=tags)

    assert (second.id, second.chunk_count) == (first.id, 2)
    assert [(each.tags, each.metadata["page"]) for each in chunks_of(agent, second)] == [
        (["brand-a"], 1),
        (["brand-a"], 2),
    ]
    assert tables_holding("zebrafish") == []


@pytest.mark.parametrize("mode", ["keyword", "semantic", "hybrid"])
def test_search_sees_exactly_one_version_at_every_step(agent, mode):
    ingest(agent, "terms.txt", "Refunds take five days")
    upload(agent, "terms.txt", "Refunds take nine days")

    for step in (ingesting.read_due_uploads, ingesting.publish_embedded_uploads, embed_all):
        step()
        assert found(agent, "refunds", mode=mode) == listed(agent) == ["Refunds take five days"]
    ingesting.publish_embedded_uploads()

    assert found(agent, "refunds", mode=mode) == ["Refunds take nine days"]


def test_identical_content_changes_nothing(agent, teammate):
    first = ingest(agent, "terms.txt", "Refunds take five days")
    before = chunks_of(agent, first)

    again = upload(teammate, "terms.txt", "Refunds take five days")

    assert (again.id, again.state, again.revision) == (first.id, DocumentState.READY, 1)
    assert chunks_of(agent, again) == before


def test_a_failed_replacement_leaves_the_old_version(agent):
    ingest(agent, "terms.pdf", pdf_of("Refunds take five days"))

    failed = ingest(agent, "terms.pdf", pdf_of(None))

    assert (failed.state, failed.chunk_count) == (DocumentState.FAILED, 1)
    assert "OCR" in failed.error
    assert listed(agent) == ["Refunds take five days"]


def test_a_chunk_that_cannot_be_embedded_fails_the_whole_upload_until_it_is_retried(hosted, agent):
    hosted.poison = "poisoned"
    document = upload(agent, "a.md", "# One\nFine\n# Two\npoisoned")
    keep_trying(finish)
    assert (Document.objects.get().state, Memory.objects.count()) == (DocumentState.FAILED, 0)

    hosted.poison = None
    retry_document(agent, DocumentReference(id=document.id))
    finish()

    assert (Document.objects.get().state, len(listed(agent))) == (DocumentState.READY, 2)


def test_an_upload_overtaken_by_the_next_leaves_nothing(agent):
    upload(agent, "terms.txt", "Old zebrafish")
    ingesting.read_due_uploads()

    ingest(agent, "terms.txt", "New")

    assert (listed(agent), tables_holding("zebrafish")) == (["New"], [])


def test_review_applies_to_every_chunk_and_never_to_one(agent, curator):
    document = ingest(agent, "a.md", "# One\nFirst\n# Two\nSecond")
    chunk = chunks_of(agent, document)[0]
    with pytest.raises(Invalid, match="whole document"):
        promote(curator, Promotion(id=chunk.id, tier=Tier.FACTS))
    with pytest.raises(Invalid, match="whole document"):
        edit(curator, chunk, tags=["x"])

    review.promote_document(curator, review.DocumentPromotion(id=document.id, tier=Tier.FACTS, expected_revision=1))
    review.retag_document(curator, review.DocumentTags(id=document.id, tags=["legal"]))
    assert [(each.tier, each.tags) for each in chunks_of(agent, document)] == [(Tier.FACTS, ["legal"])] * 2

    review.reject_document(curator, review.DocumentRejection(id=document.id))
    assert listed(agent) == []
    assert delete_document(curator, DocumentReference(id=document.id)) == 2
    assert not Memory.objects.exists()


def test_an_agent_cannot_replace_a_curated_document_or_slip_a_version_past_a_review(agent, curator):
    document = ingest(agent, "terms.txt", "Refunds take five days")
    promotion = review.DocumentPromotion(id=document.id, tier=Tier.FACTS)
    upload(agent, "terms.txt", "Refunds take nine days")
    with pytest.raises(Conflict):
        review.promote_document(curator, promotion)
    finish()
    review.promote_document(curator, promotion)

    with pytest.raises(Forbidden):
        upload(agent, "terms.txt", "Refunds take no time")


def test_a_name_in_one_tag_scope_never_touches_anothers(brand_a, brand_b, admin):
    ingest(brand_a, "faq.txt", "For A")
    ingest(brand_b, "faq.txt", "For B")
    ingest(admin, "faq.txt", "For all")

    assert (listed(brand_a), listed(brand_b), len(listed(admin))) == (["For A"], ["For B"], 3)


def test_a_file_whose_chunks_were_deleted_can_be_uploaded_again(agent):
    text = "# One\nFirst\n# Two\nSecond"
    document = ingest(agent, "a.md", text)

    delete_memory(agent, MemoryReference(id=chunks_of(agent, document)[0].id))
    assert Document.objects.get().chunk_count == 1
    assert ingest(agent, "a.md", text).chunk_count == 2

    assert delete_memories(agent, MemoryFilter(source="a.md")) == 2
    assert not Document.objects.exists()


@pytest.mark.parametrize(
    ("name", "content", "text", "place"),
    [
        (
            "a.xlsx",
            base64.b64encode(excel_file(Tea=[["Kind", "Price"], ["Assam", 4]])).decode(),
            "Tea\nKind: Assam | Price: 4",
            "sheet Tea, row 2",
        ),
        ("a.html", '<meta charset="windows-1252"><h1>Café</h1>Open', "Café\n\nOpen", "Café"),
    ],
    ids=["office", "page"],
)
def test_an_office_file_comes_as_base64_and_a_page_as_text(agent, name, content, text, place):
    operation = "mutation($n: String!, $c: String!) { uploadKnowledge(input: {name: $n, content: $c}) { id } }"
    graphql(agent, operation, n=name, c=content)
    finish()

    assert [(chunk.content, chunk.place) for chunk in Memory.objects.all()] == [(text, place)]


@pytest.mark.parametrize("name", ["parental-leave.md", "hr/parental_leave.txt", "ParentalLeave 2025.md"])
def test_a_document_is_found_by_its_name(agent, name):
    ingest(agent, name, "Sixteen weeks on full pay")

    assert found(agent, "parental", mode="keyword") == ["Sixteen weeks on full pay"]


def test_a_new_version_embeds_only_the_chunks_that_changed(hosted, agent):
    ingest(agent, "a.md", "# One\nRefunds take days\n# Two\nTaxes are added")
    hosted.requests.clear()

    ingest(agent, "a.md", "# New\nHello\n# One\nRefunds take days\n# Two\nTaxes are included")

    embedded = {text.split("\n")[-1] for request in hosted.requests for text in request["input"]}
    assert embedded == {"Hello", "Taxes are included"}
    assert found(agent, "refunds take days", mode="semantic")[0].endswith("Refunds take days")


def test_a_file_that_an_earlier_version_read_is_read_again_by_whoever_may_replace_it(agent, teammate):
    ingest(agent, "a.txt", "Text")
    Document.objects.update(digest=digest_of(hashlib.sha256(b"Text").hexdigest(), 512))

    revisions = [ingest(actor, "a.txt", "Text").revision for actor in (teammate, agent, agent)]

    assert revisions == [1, 2, 2]
