"""What an intruder must not reach: one of everything, tagged brand-b, with a marker in its text."""

from dataclasses import replace
from uuid import uuid4

from django.utils import timezone

from apps.context.inputs import ContextRequest
from apps.core.actor import Actor, Role
from apps.documents.pins import DocumentPinning, pin_document
from apps.feedback.records import NewFeedback, set_feedback
from apps.graph.curating import EntityMerge, merge_entities, record_merge
from apps.graph.models import Edge, Entity, MergeStatus
from apps.index.models import EmbeddingJob
from apps.insights.concerns import Keeping, keep_suspects
from apps.insights.models import Recall
from apps.insights.questions.grouping import group_new_questions
from apps.insights.recalls.reading import Rating, rate_recall
from apps.insights.recalls.recording import recall_context
from apps.insights.reports import Period, read_report
from apps.learning.conversations import Conversation, learn
from apps.learning.models import Learning, ThreadToSummarise
from apps.memories.inputs import NewMemory, Pinning
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.memory_types import SUMMARISER
from apps.memories.models import Judgement, Tier
from apps.memories.review.flagging import NewFlag, flag_memory
from apps.memories.review.promoting import pin
from apps.memories.writing.changes import create
from apps.memories.writing.storing import draft_memory
from apps.providers.usage import record_usage
from apps.runs.inputs import RunReport
from apps.runs.models import Run
from apps.runs.reporting import report_run
from apps.search.inputs import TextToEmbed
from apps.search.searching import embed_text
from apps.semantic.trees import SemanticValue, write_value
from apps.teams.members import NewUser, create_user
from apps.teams.policies import PolicyChange, change_policy
from apps.teams.tokens import NewToken, create_token
from apps.upkeep.removal import SettingsChange, change_settings
from tests.support.cast import edit, embed_all, remember
from tests.support.documents import ingest, upload
from tests.support.graph import state
from tests.support.insights import check
from tests.support.profiles import set_field
from tests.support.runs import report

MARKER = "zebrafish"
TAGS = ["brand-b"]
_COMMON = {"tags": TAGS, "agent_id": "keeper", "source": "vault"}


def build_world(owner):
    """The values that fill the placeholders of an operation's arguments."""
    rule = remember(owner, f"The launch of {MARKER} is in May", tier=Tier.FACTS, **_COMMON)
    remember(owner.acting_for("ann"), f"Ann keeps a {MARKER}", tags=TAGS)
    write_value(owner, SemanticValue(agent_id="keeper", key="launch.name", value=MARKER))
    verdict = {"status": "not_fit", "comment": MARKER, "reasons": [MARKER]}
    set_feedback(owner, NewFeedback(use_case_id="leads", row_id="1", **verdict))
    pin(owner, Pinning(id=remember(owner, f"Never name {MARKER}", tier=Tier.FACTS, **_COMMON).id))
    change_policy(owner, PolicyChange(daily_token_cap=1000))
    record_usage(owner.team_id, "openai:small", 1, 1)
    change_settings(owner, SettingsChange(run_retention_days=7))
    create_user(owner, NewUser(username="colleague", role=Role.READER, password="a long phrase"))
    token = create_token(owner, NewToken(role=Role.READER, name=MARKER)).token
    ids = build_holdings(owner)
    remember(owner.working_in("shop"), f"Billing code names {MARKER}", paths=["src/billing/"], **_COMMON)
    rules = ingest(owner.working_in("shop"), "rules.md", f"Never name {MARKER}", tags=TAGS, tier=Tier.FACTS)
    pin_document(owner, DocumentPinning(id=rules.pk))
    keep_suspects(owner, [Keeping(id=rule.id, concern="stale")])
    read_report(owner, Period(days=7)).save()
    merge_entities(owner, EntityMerge(id=ids["absorbed"], into=Edge.objects.get(pk=ids["fact"]).target_id))
    pair = (Entity.objects.get(pk=ids[name]) for name in ("other_entity", "entity"))
    suggestion = record_merge(owner, *pair, MergeStatus.SUGGESTED)
    return ids | {"suggestion": suggestion.pk, "token": token.prefix, "rule": rule.id}


def build_holdings(owner):
    """The part of the world that an end user can have too."""
    memory = remember(owner, f"The {MARKER} launch is secret", **_COMMON)
    edit(owner, memory, content=f"The {MARKER} launch plan is secret")
    remember(owner, f"Is the {MARKER} launch on?", kind="message", thread="chat", **_COMMON)
    store_keyed(owner, KeyedValue(key="launch", value=MARKER, scope="workspace", tags=TAGS, idempotency_key="once"))
    store_keyed(owner, KeyedValue(key="step", value=1, workflow_id=MARKER, tags=TAGS))
    set_field(owner.acting_for(owner.end_user or "ann"), "pet", MARKER, tags=TAGS)
    document = ingest(owner, "launch.md", f"# Launch\nIt is called {MARKER}", tags=TAGS)
    ingest(owner, "docs/synced.md", MARKER, tags=TAGS, synced_origin="shop", synced_folder="docs")
    failed = ingest(owner, "broken.csv", f"{MARKER}, a header alone", tags=TAGS)
    fact = state(
        owner, "Acme", "announced", MARKER.title(), f"plans the {MARKER} launch", source_type="company", tags=TAGS
    )
    other = state(owner, f"{MARKER} project", "led_by", "Ann", tags=TAGS)
    report(owner, run_id="failed", status="failed", title=f"The {MARKER} launch", agent_id="keeper", tags=TAGS)
    stuck = report(owner, run_id="stuck", title=MARKER, tags=TAGS)
    Run.objects.filter(pk=stuck.pk).update(
        error="It failed.", report={"run_id": "stuck", "status": "succeeded", "title": MARKER}
    )
    asker = owner.limited_to(TAGS)
    recalled = recall_context(asker, ContextRequest(task=f"{MARKER} launch", run_id="failed"))
    unanswered = recall_context(
        asker, ContextRequest(task=f"Which Indian rivers hold wild {MARKER} shoals?", min_chance=1)
    )
    rate_recall(asker, Rating(id=unanswered.recall_id, helped=False, comment=MARKER))
    saved = check(
        Actor.system(owner.team_id, "world").limited_to(TAGS),
        f"{MARKER} launch",
        must_hold=[MARKER],
        end_user_id=owner.end_user or None,
    )
    flagged = flag_memory(owner, NewFlag(id=fact.pk, flag="wrong", comment=MARKER))
    learning = learn(owner, Conversation(messages=[{"role": "user", "content": f"I like {MARKER}"}], tags=TAGS))
    _summarise(owner, thread="chat")
    _judge(owner, remember(owner, f"The {MARKER} launch is public", **_COMMON), against=memory)
    remember(owner, f"An expired {MARKER}", expires_at="2020-01-01T00:00Z", **_COMMON)
    embed_all()
    group_new_questions()

    unembeddable = remember(owner, f"A {MARKER} that failed", **_COMMON)
    EmbeddingJob.objects.filter(memory_id=unembeddable.id).update(due_at=None)
    _leave_work_waiting(owner, learning)
    return {
        "memory": memory.id,
        "document": document.id,
        "failed_document": failed.id,
        "fact": fact.pk,
        "entity": fact.source_id,
        "other_entity": other.target_id,
        "absorbed": other.source_id,
        "flagged": flagged.pk,
        "learning": learning.pk,
        "recall": recalled.recall_id,
        "check": saved.pk,
        "group": Recall.objects.get(pk=unanswered.recall_id).group_id,
        "rule": memory.id,
        "suggestion": "none",
        "token": "none",
        "vector": embed_text(owner, TextToEmbed(text="launch")).vector,
    }


def _summarise(owner, thread):
    summariser = replace(owner, name=SUMMARISER)
    new = NewMemory(content=f"They asked about {MARKER}", kind="summary", thread=thread, tags=TAGS)
    create(summariser, [draft_memory(summariser, new)])
    ThreadToSummarise.objects.create(id=uuid4(), **owner.scope.own, thread=thread, tags=TAGS, due_at=timezone.now())


def _judge(owner, proposal, against):
    Judgement.objects.create(memory=proposal, other=against, verdict="replaces", **Judgement.writer_fields(owner))


def _leave_work_waiting(owner, learning):
    """Under the run and the agent that the operations aim at, so that an intruder's revert or clearing meets it."""
    report_run(owner, RunReport(run_id="waiting", status="failed", title=MARKER, agent_id="keeper", tags=TAGS))
    upload(replace(owner, agent="keeper"), f"{MARKER}.md", f"More on {MARKER}", run_id="failed", tags=TAGS)
    Learning.objects.filter(pk=learning.pk).update(due_at=timezone.now(), run_id="failed", writer_agent="keeper")
