import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.cast import bearer, remember_all
from tests.support.doors import Refused, call, rest, rest_response


def test_create_answers_201_and_its_repeat_200(agent):
    statuses = [
        rest_response(agent, "POST", "memory", {"content": "Refunds take 5 days"}).status_code for _ in range(2)
    ]

    assert statuses == [201, 200]
    assert rest(agent, "GET", "memory/stats")["total"] == 1


def test_a_list_is_paged_by_cursor(agent):
    remember_all(agent, ["One", "Two", "Three"])

    first = rest_response(agent, "GET", "memory?limit=2").json()
    last = rest_response(agent, "GET", f"memory?limit=2&cursor={first['next_cursor']}").json()

    assert [each["content"] for each in first["data"] + last["data"]] == ["Three", "Two", "One"]
    assert last["next_cursor"] is None


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("POST", "memory", "{", 400, "INVALID"),
        ("POST", "memory", {}, 400, "INVALID"),
        ("POST", "memory", {"content": "a", "team_id": 2}, 400, "INVALID"),
        ("POST", "memory", {"content": "a", "tier": "facts"}, 403, "FORBIDDEN"),
        ("GET", "memory?cursor=junk", None, 400, "INVALID"),
        ("GET", "memory?tag=legal", None, 400, "INVALID"),
        ("GET", "documents?page=2", None, 400, "INVALID"),
        ("GET", "memory?limit=501", None, 413, "LIMIT_EXCEEDED"),
        ("GET", "memory/junk", None, 404, "NOT_FOUND"),
        ("GET", "nothing", None, 404, "NOT_FOUND"),
    ],
)
def test_an_error_has_its_status_and_code(agent, method, path, body, status, code):
    response = rest_response(agent, method, path, body)

    assert (response.status_code, response.json()["error"]["code"]) == (status, code)


def test_a_misspelt_field_does_not_leave_an_upload_untagged(client, agent):
    form = {"file": SimpleUploadedFile("notes.md", b"Refunds take 5 days"), "tag": "legal"}

    response = client.post("/api/v1/documents", form, headers=bearer(agent))

    assert "no parameter named 'tag'. Use name, tags" in response.json()["error"]["message"]
    assert rest(agent, "GET", "documents") == []


def test_a_document_is_uploaded_as_a_form(client, agent, tmp_path):
    (file := tmp_path / "notes.md").write_text("# Notes\nRefunds take 5 days")

    with file.open() as opened:
        response = client.post("/api/v1/documents", {"file": opened, "tags": ["a", "b"]}, headers=bearer(agent))

    assert (response.status_code, response.json()["data"]["tags"]) == (201, ["a", "b"])
    assert [each["name"] for each in rest(agent, "GET", "documents")] == ["notes.md"]


@pytest.mark.parametrize("moment", ["20270630", 20270630, "2027", 2027, "202706301200", 2027.5])
def test_a_bare_number_is_never_a_day_in_1970(agent, moment):
    with pytest.raises(Refused, match="occurred_at: Is a bare number"):
        rest(agent, "POST", "memory", {"content": "Due", "occurred_at": moment})
    with pytest.raises(Refused, match="occurred_at: Is a bare number"):
        call(agent, "memory_add", content="Due", occurred_at=moment)


def test_unix_time_is_read(agent):
    stored = rest(agent, "POST", "memory", {"content": "Due", "occurred_at": 1_700_000_000})

    assert stored["occurred_at"].startswith("2023-11-14")


def test_a_memory_is_edited_and_told_as_context(agent):
    stored = rest(agent, "POST", "memory", {"content": "Refunds take five days", "expires_at": "2999-01-01T00:00:00Z"})
    path, changes = f"memory/{stored['id']}", {"content": "Refunds take three days", "expected_revision": 1}

    assert rest(agent, "PATCH", path, changes)["expires_at"] == stored["expires_at"]
    assert rest_response(agent, "PATCH", path, changes).status_code == 409
    assert rest(agent, "PATCH", path, {"expires_at": None})["expires_at"] is None
    context = rest(agent, "POST", "memory/context", {"task": "How many days do refunds take?"})
    assert ("three days" in context["text"], context["memories"][0]["id"]) == (True, stored["id"])


def test_a_wrong_method_gets_the_apis_own_error(agent):
    response = rest_response(agent, "PUT", "memory/search", {})

    assert (response.status_code, response["Allow"]) == (405, "POST")
    assert response.json() == {"error": {"code": "INVALID", "message": "This route does not take PUT. Use POST."}}
