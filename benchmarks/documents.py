"""How the time and the memory for a PDF grow with its pages."""

import contextlib
import time

import psutil
from teamlore import Teamlore

from tests.support.files import pdf_of


def pdf_times(bench):
    texts = [row["text"][:1500] for row in bench.documents[0].memories]
    figures = {}
    for pages in (100, 1000):
        pdf = pdf_of(*(f"{texts[page % len(texts)]}\n\n{texts[-page % len(texts)]}" for page in range(pages)))
        figures[pages] = _upload(bench, pdf)
    return figures | {"ratio": round(figures[1000]["seconds"] / figures[100]["seconds"], 1)}


def _upload(bench, pdf):
    file, worker, peak = bench.installation.home / "pages.pdf", bench.installation.child("slow"), 0
    file.write_bytes(pdf)
    with Teamlore(bench.installation.url, bench.new_team().token) as client:
        started = time.perf_counter()
        document = client.upload_file(file)
        while document.state == "pending":
            for _ in range(10):
                with contextlib.suppress(psutil.NoSuchProcess):
                    peak = max(peak, sum(each.memory_info().rss for each in [worker, *worker.children()]))
                time.sleep(0.05)
            document = client.document(document.id)
    assert document.state == "ready", document.error
    seconds = round(time.perf_counter() - started, 1)
    return {"seconds": seconds, "chunks": document.chunk_count, "peak MB of the reader and its child": peak // 2**20}
