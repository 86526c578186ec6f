from typing import Any

import strawberry
from strawberry import UNSET

from apps.graphql_api.support import Info, field, given, optional
from apps.upkeep import removal


@strawberry.type(description="What the team's scheduled upkeep removes.")
class UpkeepSettings:
    evicts: bool = field("Whether old, unused, low-confidence proposals are erased.")
    evict_after_days: int = field("How long a proposal must go unchanged and unused.")
    evict_below_confidence: float = field("The confidence that it must be under.")
    run_retention_days: int = field("How long runs and receipts are kept.")
    expired_curated_days: int = field("How long an expired curated memory is kept, so that it can be brought back.")
    audit_retention_days: int | None = field("How long the audit log is kept; null for ever.")


@strawberry.input(description="Changes to the upkeep settings. Fields left out stay as they are.")
class UpkeepSettingsInput:
    evicts: bool | None = optional("Off at first.")
    evict_after_days: int | None = optional("90 at first.")
    evict_below_confidence: float | None = optional("0.5 at first.")
    run_retention_days: int | None = optional("90 at first.")
    expired_curated_days: int | None = optional("30 in a new team.")
    audit_retention_days: int | None = optional("Null, as at first, keeps the log for ever.")


@strawberry.type(description="What upkeep removed, or would remove.")
class UpkeepReport:
    expired: int = field("Memories past their `expiresAt` and, if curated, the days for which they are kept.")
    evicted: int = field("Old, unused, low-confidence proposals.")
    runs: int = field("Runs past their retention.")
    receipts: int = field("Receipts past their retention.")
    audit_entries: int = field("Entries of the audit log past its retention.")


def _change(settings: UpkeepSettingsInput | None) -> removal.SettingsChange:
    for_ever = {"audit_retention_days": None} if settings and settings.audit_retention_days is None else {}
    return removal.SettingsChange(**given(settings), **for_ever)


@strawberry.type
class Query:
    @field("The team's upkeep settings. For admins.", graphql_type=UpkeepSettings)
    def upkeep_settings(self, info: Info) -> Any:
        return removal.read_settings(info.context.actor)

    @field("What upkeep would remove now, with these changes to its settings. For admins.", graphql_type=UpkeepReport)
    def upkeep_preview(self, info: Info, settings: UpkeepSettingsInput | None = UNSET) -> Any:
        return removal.preview_upkeep(info.context.actor, _change(settings))


@strawberry.type
class Mutation:
    @field("Change the team's upkeep settings. For admins.", graphql_type=UpkeepSettings)
    def configure_upkeep(self, info: Info, input: UpkeepSettingsInput) -> Any:
        return removal.change_settings(info.context.actor, _change(input))

    @field("Do the upkeep now, rather than at its next turn. For admins.", graphql_type=UpkeepReport)
    def run_upkeep(self, info: Info) -> Any:
        return removal.run_upkeep(info.context.actor)
