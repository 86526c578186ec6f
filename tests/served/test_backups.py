import json
import stat
from pathlib import Path

import pytest

from tests.support.installation import Api, wait_for
from tests.support.migrated import migrated_installation

RELEASES = sorted(Path(__file__).parents[1].glob("releases/[0-9]*/"))


@pytest.fixture(scope="module")
def installation():
    with migrated_installation(TEAMLORE_WORKERS="1", TEAMLORE_WEB_WORKERS="1") as installation:
        yield installation.start().keep_command_loaded()


def contents(api):
    return [edge["node"]["content"] for edge in api("{ memories { edges { node { content } } } }")["edges"]]


def test_a_running_server_is_backed_up_and_restored(installation, tmp_path):
    api, file, damaged = installation.api("team"), tmp_path / "backup.zip", tmp_path / "damaged.zip"
    api.store([{"content": "Refunds take five days"}])
    assert installation.run("backup", file).returncode == 0
    api.store([{"content": "Written afterwards"}])
    damaged.write_bytes(file.read_bytes()[:5000] + b"junk" + file.read_bytes()[5004:])

    assert "--replace" in installation.run("restore", file).stderr
    assert installation.run("restore", damaged, "--replace").stderr.count("\n") == 1
    assert len(contents(api)) == 2
    assert installation.run("restore", file, "--replace").returncode == 0

    assert contents(api) == ["Refunds take five days"]
    api.store([{"content": "The cat sleeps"}])
    api.wait_until_indexed()
    assert api.search("money back", "SEMANTIC")[0]["content"] == "Refunds take five days"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_released_database_and_export_open_whole(installation, release):
    def holds(now, then):
        if isinstance(then, dict):
            return all(holds(now[name], value) for name, value in then.items() if name != "version")
        return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then

    def records(text):
        return list(map(json.loads, text.splitlines()))

    released = records((release / "export.jsonl").read_text())
    installation.arrange("import", "--team", release.name, str(release / "export.jsonl"))
    assert holds(records(installation.arrange("export", "--team", release.name, "-")), released)

    assert installation.run("restore", release / "backup.zip", "--replace").returncode == 0
    assert "psycopg.errors.Undefined" not in installation.output
    for table, count in json.loads((release / "rows.json").read_text()).items():
        if table != "index_posting":  # An index has taken its place.
            assert installation.sql(f"SELECT count(*) FROM {table}")[0][0] >= count, table
    assert holds(records(installation.arrange("export", "--team", "demo", "-")), released)
    kept_days = installation.api("demo", "admin")("{ upkeepSettings { expiredCuratedDays } }")["expiredCuratedDays"]
    assert kept_days == (0 if release.name == "0.1.0" else 30)
    api = Api(installation.port, installation.first_token)
    assert api("{ viewer { team } }") == {"team": "default"}
    demo = installation.api("demo")
    wait_for(lambda: "Refunds" in demo.search("how soon is my money paid back?", "SEMANTIC")[0]["content"])
    assert "ERR_CONN_4012" in demo.search("certificate", "KEYWORD")[0]["content"]
    assert "ERR_CONN_4012" in wait_for(lambda: demo.search("errconn4012", "KEYWORD"))[0]["content"]
    wait_for(lambda: installation.sql("SELECT to_regclass('index_posting')") == [(None,)])  # A worker drops it.


def test_an_index_build_that_was_killed_is_begun_again_while_search_answers(installation):
    api = installation.api("upgraded")
    api.store([{"content": "Refunds take five days"}])
    installation.sql("UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'postings'::regclass")
    installation.sql("DELETE FROM django_migrations WHERE name = '0010_inverted_index'")
    assert len(api.search("refunds", "KEYWORD")) == 1

    installation.arrange("migrate")

    assert installation.sql("SELECT indisvalid FROM pg_index WHERE indexrelid = 'postings'::regclass") == [(True,)]
    assert len(api.search("refunds", "KEYWORD")) == 1
