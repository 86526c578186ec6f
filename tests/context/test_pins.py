"""Curated memories that every context tells."""

import pytest

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from apps.core.errors import Invalid
from apps.memories.inputs import Pinning
from apps.memories.review.promoting import pin
from tests.support.cast import embed_all, remember


def context_of(actor, **fields):
    return build_context(actor, ContextRequest(**{"task": "Plan a picnic", **fields}))


def pinned(curator, text, **fields):
    return pin(curator, Pinning(id=remember(curator, text, tier="canonical", **fields).id))


def test_a_pin_is_first_and_once_in_every_context_that_may_see_it(agent, curator, brand_a, for_ann):
    remember(agent, "Picnics are on Sundays")
    pinned(curator, "Never plan a picnic indoors", tags=["brand-b"])
    embed_all()

    assert [each.content for each in context_of(for_ann).memories] == [
        "Never plan a picnic indoors",
        "Picnics are on Sundays",
    ]
    assert "indoors" in context_of(agent, task="Rotate the logs").text
    assert context_of(brand_a).text == context_of(agent, tags=["brand-a"]).text == ""
    with pytest.raises(Invalid):
        pin(curator, Pinning(id=remember(agent, "A proposal").id))


def test_context_says_when_pins_do_not_fit(curator):
    for text in ("A short rule", "A long rule. " * 100):
        pinned(curator, text)

    context = context_of(curator, token_budget=200)

    assert ([each.content for each in context.memories], context.tokens <= 200) == (["A short rule"], True)
    assert "1 of the 2 pinned" in context.warning
