from datetime import datetime
from typing import Any

import strawberry
from strawberry import ID, UNSET, Parent
from strawberry.scalars import JSON

from apps.context import receipts
from apps.core.prefetching import prefetch_together
from apps.graphql_api.common import Connection, DeleteResult, Tagged
from apps.graphql_api.memories.types import Memory
from apps.graphql_api.support import Info, describe_enum, field, given, optional, paging, text_or_null
from apps.memories.history import reverting
from apps.memories.history.planning import Remedy
from apps.memories.history.writes import WorkKind, Writes
from apps.memories.reading import memory_named_by
from apps.runs import models, reporting
from apps.runs.inputs import ChosenRun, RunReference, RunReport
from apps.runs.models import RunState, RunStatus

describe_enum(RunStatus, "How a run ended.", SUCCEEDED="Well.", FAILED="Badly. It leaves a lesson.")
describe_enum(
    RunState,
    "How learning from a run is getting on.",
    PENDING="A worker has yet to finish.",
    DONE="It is finished, and the run's input and output are dropped.",
    FAILED="Extraction kept failing; see `error`. It can be retried.",
)
describe_enum(
    Remedy,
    "What a revert does to one memory.",
    REJECT="It was new, so it is rejected.",
    RESTORE="It was edited, so it returns to its earlier revision.",
    LEAVE="Nothing; see `reason`.",
)


@strawberry.type(description="The outcome of one of a step's writes.")
class StepWrite:
    step_id: ID = field("The step.")
    key: str = field("The key, with its variables unfilled.")
    memory_id: ID | None = field("The keyed memory, if the write was made.")
    error: str | None = field("Why it was not.")


@strawberry.type(description="A finished run, and what was learned from it.")
class Run(Tagged):
    run_id: ID = field("The caller's own id.")
    status: RunStatus = field("How it ended.")
    title: str = field("What it was for.")
    agent_id: ID | None = text_or_null("writer_agent", "The agent that ran.", ID | None)
    end_user_id: ID | None = text_or_null("end_user", "The end user that it was for.", ID | None)
    skill: str | None = text_or_null("skill", "The skill that it used.")
    workflow_id: ID | None = text_or_null("workflow_id", "Its workflow.", ID | None)
    state: RunState = field("How learning from it is getting on.")
    error: str | None = text_or_null("error", "Why the last attempt to learn from it failed.")
    extraction: str | None = text_or_null("extraction", "What came of auto-extraction, or why it was skipped.")
    created_at: datetime = field("When it was reported.")

    @field("Each step write's outcome, once they are made.")
    @staticmethod
    def writes(run: Parent[models.Run]) -> list[StepWrite]:
        return [StepWrite(**outcome) for outcome in run.writes or []]

    @field("The lesson that its failure left.", graphql_type=Memory | None)
    @staticmethod
    def lesson(run: Parent[models.Run], info: Info) -> Any:
        return memory_named_by(info.context.actor, run, "lesson_id")


@strawberry.type(description="That a run's context held one revision of a memory, or one passage of it.")
class Receipt:
    run_id: ID = field("The run.")
    agent_id: ID | None = text_or_null("agent_id", "The agent that it asked for.", ID | None)
    end_user_id: ID | None = text_or_null("end_user", "The end user that it was for.", ID | None)
    memory: Memory = field("The memory, as it is now.")
    revision: int = field("The revision that the run was told.")
    content: str = field("The memory's text at the revision that the run was told.")
    excerpt: str | None = text_or_null("excerpt", "The passage of that text, where the run was told only a part.")
    created_at: datetime = field("When.")


@strawberry.type(description="One memory's part in a revert.")
class Undo:
    memory: Memory = field("The memory; for a document, its first chunk.")
    remedy: Remedy = field("What happens to it.")
    to_revision: int | None = field("The revision that it returns to.")
    reason: str | None = text_or_null("reason", "Why it is left alone.")


describe_enum(
    WorkKind,
    "What a worker has been asked to do.",
    RUN="Make a reported run's writes, and learn from it.",
    LEARNING="Learn from a conversation.",
    UPLOAD="Read a file into a document.",
)


@strawberry.type(description="Work that a worker has not finished.")
class PendingWork:
    kind: WorkKind = field("What it is.")
    name: str = field("The run's id, the document's name, or the size of the conversation.")
    asked_at: datetime = field("When it was asked for.")


@strawberry.type(description="What a revert does, or would do.")
class Reversal:
    items: list[Undo] = field("Every memory that the writer touched.")
    pending_work: list[PendingWork] = field("The writer's unfinished work, which the revert cancels.")
    until: datetime = field("The end of the time. Pass a preview's to the revert, so that it covers no more.")

    @field("The memories with an open flag of the writer's, which the revert withdraws.", graphql_type=list[Memory])
    @staticmethod
    def flagged(reversal: Parent[reverting.RevertPlan]) -> Any:
        return prefetch_together([flag.memory for flag in reversal.flags])


@strawberry.input(description="One step of a run.")
class RunStepInput:
    id: ID = field("Its name.")
    output: JSON | None = optional("What it produced.")
    error: str | None = optional("How it failed.")
    persistent_memory: JSON | None = optional("`{writes: [{key, valuePath, category, scope, confidence, merge}]}`.")


@strawberry.input(description="A run that has finished.")
class RunInput:
    run_id: ID = field("The caller's own id. Reporting it twice changes nothing.")
    status: RunStatus = field("How it ended.")
    title: str = field("What it was for.")
    agent_id: ID | None = optional("The agent that ran. Its next context gets the lesson.")
    skill: str | None = optional("The skill that it used. The next context for it gets the lesson.")
    workflow_id: ID | None = optional("The workflow whose keys it writes.")
    tags: list[str] | None = optional("The tags of all that is learned from it.")
    input: JSON | None = optional("What `{{input.x}}` in a key looks up.")
    steps: list[RunStepInput] | None = optional("Its steps, in order.")
    persistent_memory_config: JSON | None = optional(
        "`{autoExtract, scopes, categories, maxPerExtraction, extractionModelTier}`."
    )


@strawberry.input(description="The writes of exactly one run, agent or token.")
class WritesInput:
    run_id: ID | None = optional("A run.")
    agent_id: ID | None = optional("An agent.")
    token_id: ID | None = optional("A token's id.")
    end_user_id: ID | None = optional("Only what was written for this end user; the team's and everyone's by default.")
    since: datetime | None = optional("From this time; from the first by default.")
    until: datetime | None = optional("Up to this time; now by default.")


@strawberry.type
class Query:
    @field("One run; null if there is none that you can see.", graphql_type=Run | None)
    def run(self, info: Info, run_id: ID) -> Any:
        return reporting.find_run(info.context.actor, RunReference(run_id=run_id))

    @field("Runs, latest first. A curator can add `everyEndUser`, and so find an end user's run by its id.")
    def runs(
        self,
        info: Info,
        agent_id: ID | None = UNSET,
        first: int = 20,
        after: str | None = UNSET,
        run_id: ID | None = UNSET,
        every_end_user: bool = False,
    ) -> Connection[Run]:
        wanted = reporting.RunFilter(**given(agent_id=agent_id, run_id=run_id, every_end_user=every_end_user))
        return Connection(page=reporting.list_runs(info.context.actor, wanted, paging(first, after)))

    @field("What a run was told, or which runs were told a memory. Latest first. A curator can add `everyEndUser`.")
    def receipts(
        self,
        info: Info,
        run_id: ID | None = UNSET,
        memory_id: ID | None = UNSET,
        first: int = 20,
        after: str | None = UNSET,
        every_end_user: bool = False,
    ) -> Connection[Receipt]:
        wanted = receipts.ReceiptFilter(**given(run_id=run_id, memory_id=memory_id, every_end_user=every_end_user))
        return Connection(page=receipts.list_receipts(info.context.actor, wanted, paging(first, after)))

    @field("What `revertWrites` would do. For curators.", graphql_type=Reversal)
    def revert_preview(self, info: Info, input: WritesInput) -> Any:
        return reverting.preview_revert(info.context.actor, Writes(**given(input)))


@strawberry.type
class Mutation:
    @field("Report a finished run. A worker then makes its writes and learns from it.", graphql_type=Run)
    def report_run(self, info: Info, input: RunInput) -> Any:
        return reporting.report_run(info.context.actor, RunReport(**given(input)))

    @field("Try again to learn from a run. For curators.", graphql_type=Run)
    def retry_run(self, info: Info, run_id: ID, end_user_id: ID | None = UNSET) -> Any:
        return reporting.retry_run(info.context.actor, ChosenRun(**given(run_id=run_id, end_user_id=end_user_id)))

    @field("Erase the record of a run. What it wrote stays. For curators.")
    def delete_run(self, info: Info, run_id: ID, end_user_id: ID | None = UNSET) -> DeleteResult:
        chosen = ChosenRun(**given(run_id=run_id, end_user_id=end_user_id))
        return DeleteResult(deleted=reporting.delete_run(info.context.actor, chosen))

    @field("Take back what one run, agent or token wrote. For curators.", graphql_type=Reversal)
    def revert_writes(self, info: Info, input: WritesInput) -> Any:
        return reverting.revert_writes(info.context.actor, Writes(**given(input)))
