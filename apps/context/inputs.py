from typing import Annotated

from pydantic import Field

from apps.core import limits
from apps.core.inputs import Fraction, Input, Name, OptionalName, Tags, Text, count
from apps.memories.paths import Paths
from apps.memories.transcripts import Turn

DEFAULT_BUDGET = 1500


class ContextRequest(Input):
    task: Text
    #: The turns before the task, oldest first. They say what the task is about, and are not stored.
    recent: Annotated[list[Turn], Field(max_length=limits.RECENT_TURNS)] = []
    #: The files that the task touches, relative to the project's root.
    paths: Paths = []
    agent_id: Name | None = None
    skill: OptionalName = ""
    run_id: OptionalName = ""
    tags: Tags | None = None
    token_budget: Annotated[int, count(limits.CONTEXT_TOKENS)] = DEFAULT_BUDGET
    curated_only: bool = False
    #: Less markup: labels that entries share are written once.
    compact: bool = False
    #: Entries that are less likely than this to be needed are left out. It takes the place of the default threshold.
    min_chance: Fraction | None = None
    #: The marks of earlier contexts, whose entries are then left out.
    already_told: Annotated[list[Name], Field(max_length=limits.TOLD_MARKS)] = []
