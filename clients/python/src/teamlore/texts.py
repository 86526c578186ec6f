"""Fitting text that nobody can be asked to correct, such as a prompt or a traceback, to what the server takes."""

import re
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


def as_task(text: str) -> str:
    """Of a text that is too long, both ends are kept: a request is at its start, and a log's error at its end."""
    half = MEMORY_CHARACTERS // 2
    return text if len(text) <= MEMORY_CHARACTERS else f"{text[: half - 1]}\n{text[-half:]}"


def printable(value: object) -> str:
    """Others' text must not be able to drive a terminal. Tabs and line breaks stay."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", storable(str(value)))
