"""The check before a consequential step. It fails closed, and it never approves anything."""

from dataclasses import dataclass
from typing import Any

from apps.core.actor import Actor
from apps.core.errors import Invalid
from apps.core.masking import mask_error
from apps.feedback.models import FeedbackDecision
from apps.feedback.records import Record, get_feedback

_REASONS = {
    FeedbackDecision.ALLOW: "The record is marked a good fit. That does not approve the step.",
    FeedbackDecision.BLOCK: "The record is marked not a fit.",
    FeedbackDecision.HOLD: "The record is waiting for review.",
    FeedbackDecision.NO_OVERRIDE: "The record has no feedback.",
}


@dataclass(frozen=True)
class GuardResult:
    blocked: bool
    #: None where the record could not be checked.
    decision: FeedbackDecision | None
    reason: str


def check_guard(actor: Actor, config: Any, step_input_data: Any) -> GuardResult:
    """Whether a record's feedback blocks a step. The arguments are unchecked JSON, since bad input must block too."""
    try:
        use_case_id, row_id = (_id_at(config, name, step_input_data) for name in ("useCaseIdInputKey", "rowIdInputKey"))
        decision = get_feedback(actor, Record(use_case_id=use_case_id, row_id=row_id)).decision
    except Exception as error:
        return GuardResult(True, None, f"The record could not be checked. {mask_error(error)}")
    return GuardResult(decision in (FeedbackDecision.BLOCK, FeedbackDecision.HOLD), decision, _REASONS[decision])


def _id_at(config: Any, setting: str, data: Any) -> str:
    key = config.get(setting) if isinstance(config, dict) else None
    if not isinstance(key, str):
        raise Invalid(f"The guard's config has no {setting}.")
    value = data.get(key) if isinstance(data, dict) else None
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise Invalid(f"The step's input data has no id under {key[:100]!r}.")
    return str(value)
