import pytest
from django.core.exceptions import ImproperlyConfigured

from project.installation.environment import Address, Hosts, setting


@pytest.mark.parametrize(
    ("kind", "text"),
    [(float, "30m"), (int, "many"), (bool, "enabled"), (Address, "lore.example"), (Hosts, "https://chat.example")],
)
def test_a_mistyped_setting_is_refused_by_name(monkeypatch, kind, text):
    monkeypatch.setenv("TEAMLORE_THING", text)

    with pytest.raises(ImproperlyConfigured, match=f"TEAMLORE_THING is '{text}', but must be"):
        setting("TEAMLORE_THING", kind, None)


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [(float, " 0.5 ", 0.5), (int, "", "default"), (bool, "Off", False), (Hosts, "A.example, b:81", "a.example, b:81")],
)
def test_an_ordinary_one_is_read(monkeypatch, kind, text, value):
    monkeypatch.setenv("TEAMLORE_THING", text)

    assert setting("TEAMLORE_THING", kind, "default") == value
