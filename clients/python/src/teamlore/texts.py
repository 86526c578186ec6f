"""Fitting text that nobody can be asked to correct, such as a prompt or a traceback, to what the server takes."""

from collections.abc import Mapping
from typing import Any

MEMORY_CHARACTERS = 100_000


def storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")


def text_of(message: Mapping[str, Any]) -> str:
    """Of a message in OpenAI's or Anthropic's form, without its images and tool results."""
    content = message.get("content") or ""
    parts = (
        [content]
        if isinstance(content, str)
        else [each.get("text") or "" for each in content if isinstance(each, Mapping)]
    )
    return storable("\n".join(parts)).strip()
