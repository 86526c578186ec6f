from apps.search.conjunctions import Conjunction, likeliest_best
from tests.support.cast import found, remember, remember_all


def test_a_rare_term_is_enough_alone_and_common_ones_only_together():
    conjunctions = likeliest_best([20_000, 50, 0, 10_000], corpus_size=1_000_000, budget=500)

    assert conjunctions == [Conjunction(all_of=(), any_of=(1,)), Conjunction(all_of=(3,), any_of=(0,))]


def test_among_many_memories_with_each_common_word_the_one_with_both_is_first(agent):
    remember_all(agent, [f"{word} {number}" for word in ("Refund", "Parcel") for number in range(1100)])
    both = remember(agent, "The refund for the parcel was paid out late in the spring")

    hits = found(agent, "refund parcel", mode="keyword")

    assert hits[0] == both.content
    assert len(hits) == 10
