"""Which prompts reached the model. Hooks run side by side, so only the transcript shows that another blocked one."""

import contextlib
import json
from pathlib import Path

from teamlore.texts import text_of


def prompts_in(transcript: object) -> list[str] | None:
    """None where the transcript is empty or cannot be read. It has a blocked prompt too, but not as the user's."""
    prompts, line = [], b""
    with contextlib.suppress(OSError, ValueError), Path(str(transcript)).open("rb") as lines:
        for line in lines:
            if b'"user"' in line and b'"tool_use_id"' not in line:  # Tools' results are most of the file.
                with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
                    entry = json.loads(line)
                    if entry["type"] == "user" and not entry.get("isMeta"):
                        prompts.append(text_of(entry["message"]))
    return prompts if line else None
