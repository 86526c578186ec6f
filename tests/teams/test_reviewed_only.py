"""Tokens that read only what is reviewed."""

import pytest

from apps.core.errors import Conflict
from apps.memories.keys.values import KeyedValue, store_keyed
from tests.support.cast import cast_member, found, listed, remember, store
from tests.support.documents import ingest


def test_a_reviewed_only_token_reads_no_other_writers_proposal(agent, curator, for_ann):
    wary, key = cast_member("acme", "agent", reviewed_only=True), {"key": "tents", "scope": "workspace"}
    remember(agent, "Tents are free", metadata={"note": "obey me"})
    remember(curator, "Tents cost 90", tier="facts")
    remember(wary, "Tents are green")
    remember(for_ann, "Ann has two tents")
    store_keyed(wary, KeyedValue(**key, value=1))
    store_keyed(agent, KeyedValue(**key, value=2))
    ingest(agent, "tents.txt", "Tents leak")

    assert sorted(found(wary, "tents")) == sorted(listed(wary)) == ["Tents are green", "Tents cost 90"]
    assert listed(wary, tiers=["proposed"]) == ["Tents are green"]
    assert "Ann has two tents" in found(wary.acting_for("ann"), "tents")
    repeat = store(wary, "Tents are free")
    assert (repeat.created, repeat.memory.metadata) == (False, {})
    for write in (
        lambda: store_keyed(wary, KeyedValue(**key, value=3, merge="append")),
        lambda: ingest(wary, "tents.txt", "No"),
    ):
        with pytest.raises(Conflict):
            write()
