"""Credentials in what is written. Each is put together here, so that no scanner takes this file for a leak."""

import json

import pytest

from apps.core.errors import Conflict, Invalid
from apps.documents.reading import DocumentReference
from apps.documents.review import DocumentRejection, reject_document
from apps.documents.uploading import retry_document
from apps.feedback.records import NewFeedback, set_feedback
from apps.graph.facts import NewFact, add_fact
from apps.memories.inputs import Rejection
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.review.promoting import reject
from apps.semantic.trees import SemanticValue, write_value
from apps.teams.credentials import holds_secret, redacted
from tests.support.cast import edit, embed_all, found, listed, remember, tables_holding
from tests.support.documents import ingest
from tests.support.files import pdf_of
from tests.support.graph import state
from tests.support.learning import hand_over, learned, set_policy
from tests.support.runs import report

BODY = "q7Zr2" * 20
TOKEN = "ghp_" + BODY[:36]
SECRETS = [
    TOKEN,
    "AKIA" + BODY[:16].upper(),
    "sk-ant-api03-" + BODY[:93],
    "sk-proj-" + BODY[:80],
    "xoxb-1234-5678-" + BODY[:24],
    "sk_live_" + BODY[:60],
    "AIza" + BODY[:35],
    f"eyJ{BODY[:20]}.eyJ{BODY[:30]}.{BODY[:43]}",
    "-----BEGIN RSA PRIVATE" + f" KEY-----\n{BODY[:64]}\n{BODY[:64]}\n-----END RSA PRIVATE KEY-----",
    "-----BEGIN PRIVATE" + f" KEY-----\n{BODY[:64]}\n{BODY[:64]}",
]
WRITES = {
    "text": lambda actor: remember(actor, f"Use {TOKEN}"),
    "metadata": lambda actor: remember(actor, "A note", metadata={"env": [{"KEY": TOKEN}]}),
    "edit": lambda actor: edit(actor, remember(actor, "A note"), content=f"Use {TOKEN}"),
    "value": lambda actor: store_keyed(actor, KeyedValue(key="k", scope="workspace", value={"a": f"x\n{TOKEN}"})),
    "message": lambda actor: hand_over(actor, f"Here: {TOKEN}"),
    "fact": lambda actor: state(actor, "Bot", "uses", TOKEN),
    "semantic": lambda actor: write_value(actor, SemanticValue(agent_id="bot", key="k", value=TOKEN)),
    "upload": lambda actor: ingest(actor, "notes.md", f"TOKEN={TOKEN}"),
    "author": lambda actor: remember(actor, "A note", author=TOKEN),
    "reason": lambda actor: reject(actor, Rejection(id=remember(actor, "A note").pk, reason=f"It has {TOKEN}")),
    "document's source": lambda actor: ingest(actor, "a.md", "A note", source=f"https://git.example/?k={TOKEN}"),
    "document's reason": lambda actor: reject_document(
        actor, DocumentRejection(id=ingest(actor, "a.md", "A note").pk, reason=TOKEN)
    ),
    "feedback": lambda actor: set_feedback(
        actor, NewFeedback(use_case_id="leads", row_id="1", status="not_fit", reasons=[TOKEN])
    ),
    "run": lambda actor: report(actor, status="failed", steps=[{"id": "a", "error": f"{TOKEN} was refused"}]),
}


@pytest.mark.parametrize("secret", SECRETS, ids=range(len(SECRETS)))
def test_a_known_form_is_redacted_whole(secret):
    clean = redacted(f'Set KEY="{secret}". Then restart.')

    assert clean.startswith('Set KEY="[redacted ')
    assert clean.endswith(']". Then restart.')
    assert not holds_secret(clean)


def test_only_the_password_of_an_address_is_redacted():
    assert redacted("postgres://app:" + "hunter22@db/main") == "postgres://app:[redacted Password]@db/main"


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in 3f2a9c1e7b5d48f0a6c3e9d1b7f5a2c8e4d6b0f1",
        "Order 0190a3b2-7c4d-7e8f-9a0b-1c2d3e4f5a6b",
        'The password is in the vault; password = "see the vault"',
        "postgres://user:password@localhost:5432/db",
        "sk-" * 30_000 + "eyJ-" * 10_000,
    ],
    ids=range(5),
)
def test_these_are_no_secrets(text):
    assert not holds_secret(text)


def test_by_default_it_is_stored_and_marked(agent):
    memory = remember(agent, f"Use {TOKEN}")

    assert listed(agent, has_secret=True) == [f"Use {TOKEN}"]
    assert not edit(agent, memory, content="Use the vault").has_secret


@pytest.mark.parametrize("write", WRITES)
def test_it_is_redacted_or_refused_on_every_write(admin, write):
    set_policy(admin, secrets="refuse")
    with pytest.raises(Invalid, match="GitHub Token") as refusal:
        WRITES[write](admin)
    set_policy(admin, secrets="redact")
    WRITES[write](admin)

    assert BODY[:10] not in str(refusal.value)
    assert tables_holding(BODY[:10]) == []
    assert tables_holding("[redacted GitHub Token]")


def test_a_warning_that_quotes_a_file_is_redacted(admin):
    set_policy(admin, secrets="redact")
    mail = f"Subject: Keys\nContent-Type: application/pdf; name={TOKEN}\n\n%PDF-"

    assert ingest(admin, "a.eml", mail).warnings == ["Left out: the attachment [redacted GitHub Token]."]


def test_a_relation_is_a_name_and_so_refused(admin):
    set_policy(admin, secrets="redact")

    with pytest.raises(Invalid, match="cannot be redacted"):
        add_fact(admin, NewFact(source_entity="Bot", target_entity="Git", fact="Bot uses Git", relation_type=TOKEN))


def test_a_refused_pdf_is_not_kept(admin):
    set_policy(admin, secrets="refuse")

    document = ingest(admin, "keys.pdf", pdf_of(f"Use {TOKEN}"))

    assert (document.state, bytes(document.upload.data), "credential" in document.error) == ("failed", b"", True)
    with pytest.raises(Conflict, match="upload it again"):
        retry_document(admin, DocumentReference(id=document.id))


def test_one_that_was_stored_earlier_is_not_sent_to_a_model(admin, llm):
    llm.reply = lambda data: {"findings": []}
    learning = hand_over(admin, f"My token is {TOKEN}")
    set_policy(admin, secrets="redact")

    learned(admin, learning)

    assert "My token is [redacted" in json.dumps(llm.requests)


@pytest.mark.parametrize(
    "write",
    [
        lambda actor: remember(actor, "A note", tags=[TOKEN]),
        lambda actor: remember(actor, "A note", thread=TOKEN),
        lambda actor: remember(actor, "A note", agent_id=TOKEN),
        lambda actor: edit(actor, remember(actor, "A note"), confidence=1, run_id=TOKEN),
        lambda actor: store_keyed(actor, KeyedValue(key=TOKEN, scope="workspace", value=1)),
        lambda actor: ingest(actor, f"{TOKEN}.md", "A note"),
        lambda actor: report(actor, run_id=TOKEN),
    ],
)
def test_a_name_cannot_be_redacted_so_it_is_refused(admin, write):
    set_policy(admin, secrets="redact")

    with pytest.raises(Invalid, match="a name cannot be redacted"):
        write(admin)

    assert tables_holding(BODY[:10]) == []


def test_a_value_is_known_by_its_key_or_its_field(admin):
    set_policy(admin, secrets="redact")

    store_keyed(admin, KeyedValue(key="db_password", scope="workspace", value=BODY[:14]))
    memory = remember(admin, "A note", metadata={"env": {"API_KEY": BODY[:20], "COMMIT": "3f2a9c1e7b5d48f0a6c3"}})

    assert memory.metadata["env"] == {"API_KEY": "[redacted Secret]", "COMMIT": "3f2a9c1e7b5d48f0a6c3"}
    assert tables_holding(BODY[:10]) == []


def test_a_query_is_redacted_before_it_goes_to_a_hosted_embedder(admin, hosted):
    set_policy(admin, secrets="refuse")
    remember(admin, "Tokens are in the vault")
    embed_all()

    assert found(admin, f"Why is {TOKEN} refused by the vault?") == ["Tokens are in the vault"]
    assert "[redacted GitHub Token]" in json.dumps(hosted.requests)
    assert TOKEN not in json.dumps(hosted.requests)
