"""Step writes and auto-extraction."""

import pytest

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.core.errors import Invalid, LimitExceeded
from apps.memories.inputs import Rejection
from apps.memories.keys.values import KeyedValue, store_keyed
from apps.memories.models import Memory, Tier
from apps.memories.review.promoting import reject
from apps.memories.writing.erasing import erase_all
from apps.runs.inputs import ChosenRun
from apps.runs.models import Run
from apps.runs.processing import process_due_runs
from apps.runs.reporting import retry_run
from tests.support.cast import embed_all, keep_trying, listed, remember, reread, tables_holding
from tests.support.graph import state
from tests.support.runs import report

CONFIG = {
    "autoExtract": True,
    "scopes": ["pipeline"],
    "categories": ["fact", "insight", "outcome"],
    "maxPerExtraction": 10,
    "extractionModelTier": "mini",
}


def run_writing(actor, *writes, output=None, **fields):
    step = {
        "id": "score",
        "output": output or {"total": 87, "parts": [{"fit": 0}]},
        "persistent_memory": {"writes": writes},
    }
    return report(actor, **{"workflow_id": "scoring", "input": {"company": "Acme"}, **fields}, steps=[step])


def run_extracting(actor, llm, *statements, run_id="run-1", output="Some output", **config):
    plain = {"key": "Finding", "category": "fact", "applies_beyond_this_workflow": True, "confidence": 80}
    llm.reply = lambda _: {
        "findings": [plain | (each if isinstance(each, dict) else {"statement": each}) for each in statements]
    }
    steps = [{"id": "look", "output": output}]
    return report(actor, run_id, workflow_id="scoring", steps=steps, persistent_memory_config=CONFIG | config)


def extracted():
    return list(Memory.objects.exclude(key="").order_by("created_at").values_list("value", flat=True))


def test_a_step_writes_a_keyed_memory_from_its_output(agent):
    write = {
        "key": "score_{{input.company}}",
        "valuePath": "total",
        "category": "outcome",
        "scope": "pipeline",
        "confidence": 85,
    }

    run = run_writing(agent, write, {"key": "fit_{{ company }}", "valuePath": "parts.0.fit"}, agent_id="scorer")

    first, second = Memory.objects.order_by("created_at")
    assert (first.key, first.value, first.kind, first.confidence) == ("score_Acme", 87, "outcome", 0.85)
    assert (first.workflow_id, first.run_id, first.agent_id, first.proposed_by) == (
        "scoring",
        "run-1",
        "scorer",
        agent.name,
    )
    assert (second.key, second.value) == ("fit_Acme", 0)
    assert [write["memory_id"] for write in run.writes] == [str(first.pk), str(second.pk)]


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        ({"key": "{{input.missing}}"}, "'input.missing' is missing"),
        ({"key": "{{input.__class__}}"}, "is missing"),
        ({"key": "{{ 7 * 7 }}"}, "is missing"),
        ({"key": "a", "valuePath": "parts.5"}, "nothing at 'parts.5'"),
        ({"key": "a", "merge": "increment"}, "Must be a number"),
        ({"key": "a", "scope": "use_case"}, "reserved"),
        ({"key": "a", "confidence": 101}, "confidence"),
        ({"key": "a", "confidence": 0.85}, "For 0.85, give 85"),
        ({"key": "a", "valuePath": 5}, "valuePath"),
        ({"key": "curated"}, "Only a curator"),
        ("nonsense", "must be an object"),
    ],
)
def test_a_bad_write_is_reported_and_the_others_go_on(curator, write, cause):
    store_keyed(curator, KeyedValue(key="curated", value=1, workflow_id="scoring", tier=Tier.FACTS))

    bad, good = run_writing(curator, write, {"key": "good", "valuePath": "total"}).writes

    assert cause in bad["error"]
    assert (good["error"], listed(curator)) == (None, ["good: 87", "curated: 1"])


def test_a_refused_write_names_the_field_as_the_report_spells_it(agent):
    [outcome] = run_writing(agent, {"key": "a"}, workflow_id="").writes

    assert outcome["error"].startswith("workflowId: ")


def test_a_value_is_never_read_as_a_template(agent):
    run_writing(
        agent, {"key": "{{input.company}}", "valuePath": "total"}, input={"company": "{{input.secret}}", "secret": "x"}
    )

    assert Memory.objects.get().key == "{{input.secret}}"


def test_a_write_is_made_once_however_often_the_model_fails(llm, agent):
    llm.fault = 500
    run_writing(agent, {"key": "sum", "valuePath": "total", "merge": "increment"}, persistent_memory_config=CONFIG)

    keep_trying(process_due_runs)

    assert listed(agent) == ["sum: 87"]


def test_with_no_model_the_run_says_why_nothing_was_extracted(agent):
    assert "no language model" in report(agent, workflow_id="w", persistent_memory_config=CONFIG).extraction


def test_a_bad_config_is_refused_at_once(agent):
    with pytest.raises(Invalid, match="setRecordFeedback"):
        report(agent, persistent_memory_config={"categories": ["feedback"]})


def test_extracted_memories_are_proposals_within_the_config(llm, settings, curator):
    settings.TEAMLORE_LLM_TIERS = {"mini": "openai:tiny"}
    statements = [
        {"statement": "Likes blue", "category": "preference"},
        "Acme has 40 staff",
        "Globex is in Oslo",
        "Too many",
    ]

    run = run_extracting(curator, llm, *statements, maxPerExtraction=2)

    assert extracted() == ["Acme has 40 staff", "Globex is in Oslo"]
    assert set(Memory.objects.values_list("tier", "run_id", "workflow_id")) == {(Tier.PROPOSED, "run-1", "scoring")}
    assert (run.extraction, llm.requests[0]["model"]) == ("Proposed 2 new memories.", "tiny")


def test_what_is_known_or_was_rejected_is_not_stored_but_a_change_is(llm, agent, curator):
    remember(agent, "Acme's Pro plan costs $49 a month")
    reject(curator, Rejection(id=remember(agent, "Globex is going bankrupt").id))
    embed_all()
    news = ["Acme's Pro plan costs $59 a month", "Globex is not going bankrupt"]

    run_extracting(agent, llm, "The Pro plan of Acme costs $49 per month.", "Globex is going bankrupt.", *news, news[0])

    assert extracted() == news


def test_context_that_comes_back_as_output_twenty_times_adds_nothing(llm, agent):
    memory = remember(agent, "Refunds take five days. The customer likes to be called by name.", confidence=0.6)
    embed_all()

    for number in range(20):
        told = build_context(agent, ContextRequest(task="How long do refunds take?", run_id=f"run-{number}")).text
        run_extracting(
            agent, llm, memory.content, "Refunds take five days", run_id=f"run-{number}", output={"text": told}
        )

    assert (Memory.objects.count(), reread(agent, memory).confidence) == (1, 0.6)
    assert "Refunds" not in str(llm.requests)


def test_an_extraction_that_keeps_failing_shows_its_error_and_can_be_retried(llm, agent, curator):
    llm.fault = 429
    run_extracting(agent, llm, "Acme has 40 staff")
    keep_trying(process_due_runs)
    assert (Run.objects.get().state, "429" in Run.objects.get().error) == ("failed", True)

    llm.fault = None
    retry_run(curator, ChosenRun(run_id="run-1"))
    process_due_runs()

    assert extracted() == ["Acme has 40 staff"]


def test_a_marker_and_all_that_came_of_it_can_be_erased(llm, agent, curator):
    remember(agent, "The code word is zebrafish")
    state(agent, "Zebrafish Ltd", "uses", "The zebrafish code")
    embed_all()
    told = build_context(agent, ContextRequest(task="zebrafish code word", run_id="run-1")).text
    run_extracting(agent, llm, "Zebrafish swim in 3 tanks", output=told + " zebrafish")
    run_writing(agent, {"key": "{{company}}"}, run_id="run-2", input={"company": "zebrafish"}, output=["zebrafish"])
    llm.reply = lambda _: {"cause": "A zebrafish escaped.", "next_time": "Close the lid."}
    report(agent, "run-3", "failed", steps=[{"id": "feed", "error": "No zebrafish"}])
    embed_all()
    assert Memory.objects.filter(content__icontains="zebrafish").count() == Memory.objects.count() == 5

    erase_all(curator, Memory.objects.all())

    assert tables_holding("zebrafish") == []


def test_a_run_with_more_writes_than_one_transaction_can_hold_is_refused_at_once(agent):
    step = {"id": "save", "output": 1, "persistent_memory": {"writes": [{"key": "k"}] * 100}}

    with pytest.raises(LimitExceeded, match="20,000 writes; the limit is 1,000"):
        report(agent, "large", steps=[step] * 200)
