from uuid import UUID

from django.http import HttpResponse

from apps.browser.fields import given
from apps.browser.notices import done, named, undo_by
from apps.browser.pages import Request, action, page, show
from apps.context.inputs import DEFAULT_BUDGET
from apps.context.markup import cost_of
from apps.context.pins import pin_costs
from apps.memories.inputs import Pinning
from apps.memories.review import promoting


@page
def index(request: Request) -> HttpResponse:
    costs = pin_costs(request.actor)
    return show(request, "memories/pins", costs=costs.items(), total=sum(costs.values()), budget=DEFAULT_BUDGET)


@action
def pin(request: Request, id: UUID) -> HttpResponse:
    memory = promoting.pin(request.actor, Pinning(id=id, **given(request.POST, "pinned", "expected_revision")))
    undo = undo_by(request, "pin-memory", id, pinned=not memory.is_pinned, expected_revision=memory.revision)
    if not memory.is_pinned:
        return done(request, f"Unpinned {named([memory])}.", undo=undo)
    return done(
        request, f"Pinned {named([memory])}. It takes about {cost_of(memory):,} tokens of a context.", undo=undo
    )
