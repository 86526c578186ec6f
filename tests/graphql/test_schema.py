from django.conf import settings
from django.core.management import call_command

from apps.graphql_api.schema import schema


def test_the_committed_schema_is_current():
    assert (settings.ASSETS_DIR / "docs/schema.graphql").read_text() == f"{schema}\n", "Run `make schema`."


def test_every_type_field_and_enum_value_is_described():
    types = {name: each for name, each in schema._schema.type_map.items() if not name.startswith("__")}
    parts = {
        f"{name}.{part_name}": part
        for name, each in types.items()
        for part_name, part in (getattr(each, "fields", None) or getattr(each, "values", {})).items()
    }

    assert [name for name, part in (types | parts).items() if not part.description] == []


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
