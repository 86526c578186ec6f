"""Runs in mem0's own environment: loads a scope, and answers each line of input with one search.

It embeds with Teamlore's ONNX model, which is faster than the PyTorch one that mem0 would load.
"""

import json
import sys
import time
from collections.abc import Sequence

from mem0 import Memory
from mem0.utils.spacy_models import get_nlp_full

from apps.providers.local_embedder import LocalEmbedder
from apps.providers.recipes import Recipe


class SameModel:
    def __init__(self, model: str) -> None:
        self._embedder = LocalEmbedder(model, Recipe())

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return self._embedder.embed_query(text).vector.tolist()

    def embed_batch(self, texts: Sequence[str], memory_action: str | None = None) -> list[list[float]]:
        return [self.embed(text) for text in texts]


def main(model: str, database: str) -> None:
    assert get_nlp_full() is not None, "mem0 needs its spaCy model to be measured fairly"
    store = {"provider": "pgvector", "config": {"connection_string": database, "embedding_model_dims": 384}}
    never_called = {"provider": "openai", "config": {"api_key": "unused"}}
    memory = Memory.from_config({"vector_store": store, "llm": never_called, "embedder": never_called})
    memory.embedding_model = SameModel(model)

    for request in map(json.loads, sys.stdin):
        for row in request.get("add", []):
            memory.add(row["text"], user_id=request["scope"], metadata={"row": row["id"]}, infer=False)
        reply = {}
        if "query" in request:
            started = time.perf_counter()
            hits = memory.search(request["query"], filters={"user_id": request["scope"]}, top_k=10)["results"]
            reply = {"ms": (time.perf_counter() - started) * 1000, "rows": [hit["metadata"]["row"] for hit in hits]}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
