import json

import pytest
from teamlore.locating import locate


def test_an_empty_token_does_not_become_the_admins_without_a_word(tmp_path, monkeypatch):
    (tmp_path / "client.json").write_text(json.dumps({"url": "http://127.0.0.1:1", "token": "tl_first"}))
    monkeypatch.setenv("TEAMLORE_HOME", str(tmp_path))
    monkeypatch.delenv("TEAMLORE_URL", raising=False)
    monkeypatch.delenv("TEAMLORE_TOKEN", raising=False)

    with pytest.warns(UserWarning, match="empty"):
        assert locate(None, "") == ("http://127.0.0.1:1", "tl_first")
