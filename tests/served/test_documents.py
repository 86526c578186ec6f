import json
import os
import signal

from teamlore import Teamlore

from tests.support.files import pdf_of
from tests.support.installation import wait_for


def test_a_folder_is_uploaded_from_the_command_line(served, tmp_path):
    folder = tmp_path / "handbook"
    for name, data in {
        "a/FAQ.MD": b"# A\nRefunds",
        "b/FAQ.MD": b"# B\nTaxes",
        "logo.png": b"PNG",
        "scan.pdf": pdf_of(None),
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)

    done = served.run("upload", folder, "--token", served.api("uploads").token, "--json")

    assert {each["name"]: each["state"] for each in json.loads(done.stdout)} == {
        "handbook/a/FAQ.MD": "ready",
        "handbook/b/FAQ.MD": "ready",
        "handbook/scan.pdf": "failed",
    }
    assert (done.returncode, "Skipping" in done.stderr) == (1, True)


def test_killing_the_workers_halfway_still_ends_in_one_whole_document(served, tmp_path):
    file = tmp_path / "long.pdf"
    file.write_bytes(pdf_of(*(f"This is page {number}." for number in range(600))))
    client = Teamlore(served.url, served.api("killed upload").token)

    reader = served.child("slow")
    document = client.upload_file(file)
    wait_for(reader.children, every=0.01)
    os.killpg(reader.pid, signal.SIGKILL)
    wait_for(lambda: client.document(document.id).progress > 0.1, every=0.02)
    os.killpg(served.child("quick").pid, signal.SIGKILL)

    wait_for(lambda: client.document(document.id).state == "ready", 120)
    assert client.document(document.id).chunk_count == client.stats().total == 600
