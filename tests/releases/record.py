"""Save the example team as this version stores it: python -m tests.releases.record

The secret key and the token in its backup belong to an installation that is then thrown away.
"""

import json
from importlib.metadata import version
from pathlib import Path

from tests.support.installation import Installation, wait_for

UNFINISHED = """
    SELECT FROM index_embeddingjob UNION ALL SELECT FROM runs_run WHERE due_at IS NOT NULL
    UNION ALL SELECT FROM documents_upload WHERE due_at IS NOT NULL
"""


def main():
    folder = Path(__file__).with_name(version("teamlore"))
    folder.mkdir()  # What a release made is never replaced.
    with Installation() as installation:
        installation.start().run("demo").check_returncode()
        wait_for(lambda: not installation.sql(UNFINISHED))
        installation.run("export", "--team", "demo", folder / "export.jsonl").check_returncode()
        installation.run("backup", folder / "backup.zip").check_returncode()
        tables = installation.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1")
        counts = {table: installation.sql(f"SELECT count(*) FROM {table}")[0][0] for (table,) in tables}
    (folder / "rows.json").write_text(json.dumps(counts, indent=2) + "\n")


if __name__ == "__main__":
    main()
