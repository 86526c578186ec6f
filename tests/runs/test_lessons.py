import pytest

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.core.errors import Forbidden
from apps.memories.inputs import Promotion
from apps.memories.models import Memory, Tier
from apps.memories.review.promoting import promote
from apps.runs.models import Run
from apps.runs.processing import process_due_runs
from tests.support.cast import edit, embed_all, keep_trying, listed, remember
from tests.support.runs import report

TIMEOUT = "Timeout after 30 s on the pricing page"


def fail(actor, run_id="run-1", error=TIMEOUT, **fields):
    steps = [{"id": "plan", "output": "Fine"}, {"id": "fetch", "error": error}]
    return report(actor, run_id, "failed", steps=steps, **{"agent_id": "scout", **fields})


def context(actor, task="Write a poem", **options):
    return build_context(actor, ContextRequest(task=task, **options))


def test_with_no_model_a_lesson_is_the_title_step_and_error(agent):
    lesson = fail(agent, tags=["pricing"]).lesson

    assert lesson.content == f'Unsummarised: "Daily check" failed at step "fetch": {TIMEOUT}'
    assert (lesson.tier, lesson.proposed_by, lesson.tags) == (Tier.FAILURES, "system:failure_extractor", ["pricing"])
    assert (lesson.run_id, lesson.metadata["summarised"]) == ("run-1", False)
    with pytest.raises(Forbidden):
        edit(agent, lesson, content="All is well")


def test_a_model_states_the_cause_and_what_to_do(llm, agent):
    llm.reply = lambda run: {"cause": f"{run['steps'][1]['error']}.", "next_time": "Wait longer."}

    assert fail(agent).lesson.content.endswith(f"Cause: {TIMEOUT}. Next time: Wait longer.")


def test_a_model_that_keeps_failing_leaves_the_plain_lesson(llm, agent):
    llm.fault = 500
    assert fail(agent).state == "pending"

    keep_trying(process_due_runs)

    run = Run.objects.get()
    assert (run.state, run.report) == ("done", None)
    assert run.lesson.content.startswith("Unsummarised")


def test_reporting_a_run_twice_changes_nothing(agent):
    first = fail(agent)

    again = fail(agent, error="Something else")

    assert (again, Memory.objects.count()) == (first, 1)


def test_the_same_agent_or_skill_is_reminded_whatever_the_task(agent):
    lesson = fail(agent, skill="scraping").lesson

    assert context(agent, agent_id="scout").memories == context(agent, skill="scraping").memories == [lesson]
    embed_all()
    assert context(agent, agent_id="poet").memories == []
    assert context(agent, "Fetch the pricing page", agent_id="poet").memories == [lesson]


def test_a_hundred_identical_failures_take_one_place(agent):
    rare = fail(agent, "first", "The login form has changed").lesson
    for number in range(100):
        latest = fail(agent, f"run-{number}").lesson
    note = remember(agent, "The pricing page is slow before noon")
    embed_all()

    assert Memory.objects.filter(tier=Tier.FAILURES).count() == 101
    assert context(agent, "Fetch the pricing page", agent_id="scout").memories == [note, latest, rare]


def test_a_lesson_is_unreviewed_until_a_curator_acknowledges_it(agent, curator):
    lesson = fail(agent).lesson
    assert 'tier="failures" review="unreviewed"' in context(agent, agent_id="scout").text
    assert (listed(agent, needs_review=True), context(agent, agent_id="scout", curated_only=True).text) == (
        [lesson.content],
        "",
    )

    promote(curator, Promotion(id=lesson.id, tier=Tier.FAILURES))

    assert listed(agent, needs_review=True) == []
    assert context(agent, agent_id="scout", curated_only=True).memories == [lesson]
