from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.index.terms import query_words, stored_words
from apps.index.wording import wording_of
from apps.search.dates import periods_named
from tests.support.cast import embed_all, found, remember_all

TEXTS = {
    "汇率": "我们讨论了外币汇率换算规则",
    "ERR_CONN_4012": "The gateway answered ERR_CONN_4012 twice",
    "err_conn_4013": "The gateway answered ERR_CONN_4013 twice",
    "Zurich": "The office in Zürich opens in May",
    "счета": "Мы отправили счёт клиенту",
    "東京": "明日は東京で会議があります",
    "서울": "내일 서울에서 만나요",
    "C++": "The engine is written in C++",
    "C#": "The launcher is written in C#",
    "v2.1.3": "We shipped v2.1.3 on Monday",
    "user profile": "Call getUserProfile first",
    "strasse": "Die Straße ist gesperrt",
}


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
def test_words_are_found_in_any_script_and_so_are_identifiers(agent, mode):
    remember_all(agent, [*TEXTS.values(), "今天天气很好", "Мы любим кошек"])
    embed_all()

    assert {query: found(agent, query, mode=mode)[0] for query in TEXTS} == TEXTS


@pytest.mark.parametrize("query", ["the", "?!", "'; DROP TABLE x; --", "%s {0} \\", "😀", "word " * 15_000])
def test_any_query_gets_an_answer(agent, query):
    remember_all(agent, ["Refunds take 5 days", "!!!"])
    embed_all()

    assert len(found(agent, query)) == 2


@given(st.text())
def test_a_text_is_stored_under_the_terms_that_it_would_ask_for(text):
    stored = {term for word in stored_words(text) for term in word.terms}

    assert not stored or {term for word in query_words(text) for term in word.terms} <= stored


@pytest.mark.parametrize(
    ("query", "first", "after_last"),
    [
        ("what happened on 8 May 2023?", "2023-05-08", "2023-05-09"),
        ("May 8th, 2023", "2023-05-08", "2023-05-09"),
        ("the 8th of may, 2023", "2023-05-08", "2023-05-09"),
        ("deploys of 2023-05-08", "2023-05-08", "2023-05-09"),
        ("25.12.2023", "2023-12-25", "2023-12-26"),
        ("in Sept 2023", "2023-09-01", "2023-10-01"),
        ("in February", "2024-02-01", "2024-03-01"),
        ("yesterday", "2024-06-11", "2024-06-12"),
        ("last week", "2024-06-03", "2024-06-10"),
        ("ten days ago", "2024-06-02", "2024-06-03"),
        ("in 2022", "2022-01-01", "2023-01-01"),
        ("last year", "2023-01-01", "2024-01-01"),
    ],
)
def test_dates_are_read_as_people_type_them(query, first, after_last):
    start, end = periods_named(query, datetime(2024, 6, 12, 15, tzinfo=UTC))[-1]

    assert (str(start.date()), str(end.date())) == (first, after_last)


@pytest.mark.parametrize(
    "query", ["may we march on?", "room 2023", "version 3.11.7", "31 February 2023", "can we ship on Friday?"]
)
def test_other_words_and_numbers_are_no_dates(query):
    assert periods_named(query, datetime(2024, 6, 12, tzinfo=UTC)) == []


@pytest.mark.parametrize(
    "text", ["Never deploy on Friday", "Deploys\nNever on Friday", "- Always use uv", "I prefer tea"]
)
def test_a_rule_is_known_by_its_wording_wherever_its_sentence_begins(text):
    assert wording_of(1, text).sets_a_rule
