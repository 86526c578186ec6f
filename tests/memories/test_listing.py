import pytest

from apps.core.errors import Forbidden, Invalid
from apps.core.paging import Paging
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Tier
from apps.memories.reading import list_memories
from apps.memories.stats.figures import Stats
from apps.teams.agents import AgentSettings, configure_agent
from tests.support.cast import edit, embed_all, found, listed, remember, remember_all, reread


def test_pages_neither_skip_nor_repeat_while_others_write(agent):
    texts = [f"Note {number}" for number in range(7)]
    remember_all(agent, texts, occurred_at="2024-01-01T00:00:00Z")
    seen, after = [], None

    for number in range(3):
        page = list_memories(agent, MemoryFilter(), Paging(first=3, after=after))
        seen, after = seen + [memory.content for memory in page.rows], page.end_cursor
        remember(agent, f"Newer {number}")

    assert (seen, page.has_next_page) == (texts[::-1], False)


@pytest.mark.parametrize("cursor", ["junk", "WzEsIDJd", "W251bGwsIG51bGxd", "é"])
def test_a_made_up_cursor_is_invalid(agent, cursor):
    with pytest.raises(Invalid, match="after"):
        list_memories(agent, MemoryFilter(), Paging(after=cursor))


def test_a_tag_filter_matches_any_of_its_tags_and_no_untagged_row(agent):
    for content, tags in {"a": ["One"], "b": ["two", "three"], "c": ["three"], "d": []}.items():
        remember(agent, content, tags=tags)

    assert listed(agent, tags=["ONE", "two"]) == ["b", "a"]


@pytest.mark.parametrize("field", ["agent_id", "source", "thread", "tags"])
def test_names_are_matched_exactly(agent, field):
    names = ["a%", "a_c", "a.c", "abc", "ab", "a\\c", "a'c", '{"a",c}']
    wrap = (lambda name: [name]) if field == "tags" else str
    for name in names:
        remember(agent, f"Note of {name}", **{field: wrap(name)})

    for name in names:
        assert listed(agent, **{field: wrap(name)}) == [f"Note of {name}"]
        assert found(agent, "note", filter={field: wrap(name)}) == [f"Note of {name}"]


def test_a_limited_writer_takes_its_tags_and_cannot_leave_them(brand_a):
    assert remember(brand_a, "Note").tags == ["brand-a"]
    with pytest.raises(Forbidden, match="brand-b"):
        remember(brand_a, "Note", tags=["brand-b"])


def test_a_limited_writer_cannot_remove_tags_that_it_cannot_see(curator, brand_a):
    shared = remember(curator, "Shared", tags=["brand-a", "brand-b"])

    edit(brand_a, shared, tags=[])

    assert reread(curator, shared).tags == ["brand-a", "brand-b"]
    assert listed(brand_a, tags=["brand-b"]) == []


def test_an_agents_tags_hold_whichever_token_writes_for_it(admin, agent):
    configure_agent(admin, AgentSettings(agent_id="bot", allowed_tags=["brand-a"]))

    assert remember(agent, "Note", agent_id="bot").tags == ["brand-a"]


def test_stats_follow_embedding_and_count_by_tier_and_kind(curator):
    remember(curator, "One", tier=Tier.FACTS, kind="fact")
    embed_all()
    remember_all(curator, ["Two", "Three", "Four"])

    stats = Stats(curator)

    assert (stats.total, stats.pending, stats.failed, stats.embedding_coverage) == (4, 3, 0, 0.25)
    assert (stats.by_tier, stats.by_kind) == ({"proposed": 3, "facts": 1}, {"observation": 3, "fact": 1})
    assert stats.storage_bytes > 384 * 2
