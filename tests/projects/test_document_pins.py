import pytest

from apps.core.errors import Forbidden, Invalid, NotFound
from apps.documents.pins import DocumentPinning, pin_document
from apps.documents.review import DocumentRejection, reject_document
from tests.support.context import contents
from tests.support.documents import ingest

GUIDE = "# Guide\n\n## Build\n\nRun make.\n\n## Release\n\nTag it.\n"


@pytest.fixture
def guide(curator):
    return ingest(curator, "guide.md", GUIDE, tier="canonical")


def pinned(actor):
    return [text.splitlines()[-1] for text in contents(actor, "thanks")]


def test_a_sections_pin_passes_to_new_versions_for_as_long_as_the_section_does(curator, guide):
    pin_document(curator, DocumentPinning(id=guide.pk, section=["Build"]))
    assert pinned(curator) == ["Run make."]

    ingest(curator, "guide.md", GUIDE.replace("Guide", "Manual").replace("Run make", "Run just"))
    assert pinned(curator) == ["Run just."]

    assert "'Build' was pinned" in ingest(curator, "guide.md", "# Manual\n\n## Release\n\nTag it.\n").warnings[0]
    ingest(curator, "guide.md", GUIDE)
    assert pinned(curator) == []


def test_a_whole_documents_pin_covers_new_sections_and_ends_with_a_rejection(curator, guide):
    pin_document(curator, DocumentPinning(id=guide.pk))
    ingest(curator, "guide.md", f"{GUIDE}\n## Style\n\nUse tabs.\n")
    assert pinned(curator) == ["Run make.", "Tag it.", "Use tabs."]

    assert reject_document(curator, DocumentRejection(id=guide.pk)).pinned_sections == []
    assert pinned(curator) == []


def test_it_takes_a_curator_a_curated_document_and_a_heading_that_exists(curator, agent, guide):
    with pytest.raises(Forbidden):
        pin_document(agent, DocumentPinning(id=guide.pk))
    with pytest.raises(Invalid, match="Promote it first"):
        pin_document(curator, DocumentPinning(id=ingest(agent, "draft.md", GUIDE).pk))
    with pytest.raises(NotFound, match="No section"):
        pin_document(curator, DocumentPinning(id=guide.pk, section=["Deploy"]))
