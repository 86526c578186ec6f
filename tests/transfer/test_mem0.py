"""mem0-2.2.1.json is a list of three answers of `get_all`, as that version of the library gave them."""

import io
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from apps.core.errors import Invalid
from apps.memories.models import Memory
from apps.transfer.importing import import_team
from tests.support.cast import edit, found, listed

FILE = Path(__file__).with_name("mem0-2.2.1.json").read_bytes()
ANSWERS = json.loads(FILE)
ENTRIES = [entry for answer in ANSWERS for entry in answer["results"]]


def imported(actor, data):
    report = import_team(actor, io.BytesIO(data.encode() if isinstance(data, str) else data))
    return report.added, report.kept


def test_users_become_end_users_and_the_rest_is_kept(admin):
    assert imported(admin, FILE) == (4, 0)

    seat, moved = Memory.objects.filter(end_user="zoë").order_by("occurred_at")
    assert (seat.agent_id, seat.run_id, seat.metadata) == ("travel", "trip-1", {"topic": "flights", "rank": 2})
    assert [moved.occurred_at.isoformat(), moved.updated_at.isoformat()] == [
        ENTRIES[0][name] for name in ("created_at", "updated_at")
    ]
    assert found(admin.acting_for("42"), "aisle Bergen", mode="keyword") == ["Prefers aisle seats"]
    assert listed(admin, needs_review=True) == ["The summer fare ends in August"]
    assert Memory.objects.get(end_user="").expires_at == datetime(2099, 9, 1, tzinfo=UTC)


def test_importing_again_adds_nothing_even_after_an_edit_but_another_team_gets_its_own(admin, outsider):
    imported(admin, FILE)
    edit(admin, Memory.objects.get(end_user=""), content="It ends in July")

    assert (imported(admin, FILE), imported(outsider, FILE)) == ((0, 4), (4, 0))


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps({"results": ENTRIES}, indent=2).replace("\n", "\r\n"),
        "\ufeff" + json.dumps(ENTRIES, ensure_ascii=False),
        json.dumps({"count": 4, "next": None, "results": ENTRIES}),
        "\n".join(map(json.dumps, ANSWERS)),
        "\n".join(map(json.dumps, ENTRIES)),
    ],
    ids=["answer", "list", "page", "answers in lines", "memories in lines"],
)
def test_it_reads_the_same_however_it_was_saved(admin, saved):
    assert imported(admin, saved) == (4, 0)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (FILE[:-40], "cut short"),
        (json.dumps([*ENTRIES, {"id": "x"}]), "number 5: memory"),
        (json.dumps([ENTRIES[0] | {"created_at": "soon"}]), "number 1: created_at"),
    ],
    ids=["cut", "no text", "date"],
)
def test_a_faulty_file_adds_nothing_and_says_why(admin, saved, cause):
    with pytest.raises(Invalid, match=cause):
        imported(admin, saved)

    assert not Memory.objects.exists()
