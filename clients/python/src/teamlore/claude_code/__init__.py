"""Claude Code's hooks, and the settings that install them."""

from teamlore.claude_code.events import LARGEST_BUDGET, handle

__all__ = ["LARGEST_BUDGET", "handle"]
