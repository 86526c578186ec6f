from dataclasses import astuple
from typing import Any

from django.http import HttpResponse, QueryDict

from apps.browser.addresses import go, link
from apps.browser.fields import given
from apps.browser.notices import say, undo_by
from apps.browser.pages import Request, action, page, show
from apps.browser.paging import paging_in
from apps.browser.questions import confirm, etag_for, require_unchanged
from apps.core.paging import paginate
from apps.memories.writing.locking import etag_of
from apps.upkeep import removal
from apps.upkeep.models import UpkeepSettings

_NUMBERS = ("evict_after_days", "evict_below_confidence", "run_retention_days", "expired_curated_days")


@page
def index(request: Request) -> HttpResponse:
    stored = removal.read_settings(request.actor)
    if "dry_run" not in request.GET:
        return show(request, "settings/upkeep", settings=stored, stored=_as_form(stored))
    change = _change_in(request.GET)
    settings = removal.settings_after(request.actor, change)
    return show(request, "settings/upkeep", settings=settings, stored=_as_form(stored), **_removals(request, change))


@action
def save(request: Request) -> HttpResponse:
    actor, change = request.actor, _change_in(request.POST)
    before, removals = removal.read_settings(actor), _removals(request, change)
    require_unchanged(request, _as_form(before))
    if any(counts := astuple(removals["report"])):
        dry_run = link("upkeep", dry_run=1, team=request.team.pk, **_as_form(removal.settings_after(actor, change)))
        stakes = [etag_of(removal.memories_to_remove(actor, change)), list(map(bool, counts))]
        confirm(request, "upkeep", stakes, dry_run=dry_run, **removals)
    after = removal.change_settings(actor, change)
    undo = undo_by(request, "save-upkeep", **_as_form(before), seen=etag_for(_as_form(after)))
    say(request, "Saved the upkeep settings. They apply within five minutes.", undo)
    return go("upkeep")


def _removals(request: Request, change: removal.SettingsChange) -> dict[str, Any]:
    doomed = removal.memories_to_remove(request.actor, change)
    return {
        "report": removal.preview_upkeep(request.actor, change),
        "page": paginate(doomed, paging_in(request.GET), "-occurred_at"),
    }


def _change_in(form: QueryDict) -> removal.SettingsChange:
    audit_retention = form.get("audit_retention_days", "").strip() or None
    return removal.SettingsChange(
        evicts="evicts" in form, audit_retention_days=audit_retention, **given(form, *_NUMBERS)
    )


def _as_form(settings: UpkeepSettings) -> dict[str, Any]:
    numbers = {name: getattr(settings, name) for name in (*_NUMBERS, "audit_retention_days")}
    return numbers | {"evicts": "on" if settings.evicts else None}
