"""A client for Teamlore, a memory server for a team's AI agents."""

from teamlore.client import Teamlore
from teamlore.errors import (
    Conflict,
    Forbidden,
    Invalid,
    LimitExceeded,
    NotFound,
    RateLimited,
    TeamloreError,
    Unauthenticated,
    Unavailable,
)
from teamlore.injection import MemoryUnavailableWarning, with_memory
from teamlore.results import (
    Context,
    Document,
    Entity,
    Fact,
    FactHit,
    Feedback,
    GuardResult,
    Hit,
    Learning,
    Memory,
    Page,
    Run,
    Stats,
    Stored,
)
from teamlore.tool import WorkspaceMemoryTool

__all__ = [
    "Conflict",
    "Context",
    "Document",
    "Entity",
    "Fact",
    "FactHit",
    "Feedback",
    "Forbidden",
    "GuardResult",
    "Hit",
    "Invalid",
    "Learning",
    "LimitExceeded",
    "Memory",
    "MemoryUnavailableWarning",
    "NotFound",
    "Page",
    "RateLimited",
    "Run",
    "Stats",
    "Stored",
    "Teamlore",
    "TeamloreError",
    "Unauthenticated",
    "Unavailable",
    "WorkspaceMemoryTool",
    "with_memory",
]
