"""How a value that is stored under a key meets the one already there, and becomes the memory's text."""

import json
from decimal import Decimal
from typing import Any

from django.db import models

from apps.core import limits
from apps.core.errors import Invalid


class MergeStrategy(models.TextChoices):
    OVERWRITE = "overwrite"
    APPEND = "append"
    MAX = "max"
    MIN = "min"
    INCREMENT = "increment"


def merged(strategy: MergeStrategy, current: Any, given: Any) -> Any:
    """`current` is None where the key is missing."""
    if strategy == MergeStrategy.OVERWRITE:
        return given
    if strategy == MergeStrategy.APPEND:
        return ([] if current is None else _as_list(current)) + _as_list(given)

    if not is_number(given):
        raise Invalid(f"Must be a number to {strategy}.", field="value")
    if current is None:
        return given
    if not is_number(current):
        raise Invalid(f"The stored value is not a number, so {strategy} cannot apply. Overwrite it.", field="merge")
    if strategy == MergeStrategy.INCREMENT:
        return _sum(current, given)
    return max(current, given) if strategy == MergeStrategy.MAX else min(current, given)


def spell_out(key: str, value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)
    return f"{key}: {text}"[: limits.TEXT_CHARACTERS]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _sum(first: float, second: float) -> float:
    if isinstance(first, int) and isinstance(second, int):
        return first + second
    return float(Decimal(str(first)) + Decimal(str(second)))  # So that 0.1 and 0.2 make 0.3.
