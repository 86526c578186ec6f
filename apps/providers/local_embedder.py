"""A sentence-embedding model run on this machine with ONNX Runtime."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

import numpy as np
from tokenizers import Encoding, Tokenizer

from apps.providers import model_files
from apps.providers.embedding import EmbedderUnavailable, Tokens, Window, unit
from apps.providers.model_files import SAFETENSORS, ModelFiles
from apps.providers.recipes import POOLINGS, Recipe
from apps.providers.vocabulary import Vocabulary

OVERLAP_TOKENS = 32
_UNKNOWN_TOKENS = {"[UNK]", "<unk>"}
_UNRELATED_QUERIES = ("Who won the chess final?", "Plan a trip to the coast", "Why is my bread flat?", "Fix the parser")
_UNRELATED_TEXTS = (
    "The lease on the warehouse runs until spring.",
    "Glaciers carve valleys over thousands of years.",
    "She takes two tablets after every meal.",
    "The choir rehearses in the old town hall.",
    "Interest is added to the account each quarter.",
)

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # ONNX Runtime reads it on import.


class LocalEmbedder:
    def __init__(self, model: str, recipe: Recipe) -> None:
        import onnxruntime

        files = model_files.require_files(model)
        if not (graph := _graph_of(files)).is_file():
            raise EmbedderUnavailable(f"The model {model} is not in ONNX form yet. `teamlore serve` converts it.")
        self._pool = POOLINGS[recipe.pooling]

        # A tokenizer's file may pad, and may cut texts shorter than the model's window.
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self._query_prefix = self._tokenizer.encode(recipe.query_prefix, add_special_tokens=False).ids
        self._passage_prefix = self._tokenizer.encode(recipe.passage_prefix, add_special_tokens=False).ids
        self._tokenizer.enable_truncation(recipe.window_tokens, stride=OVERLAP_TOKENS)

        self._vocabulary = Vocabulary(self._tokenizer)

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Processes and request threads already use every core.
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._input_names = [each.name for each in self._session.get_inputs()]

    def embed_texts(self, texts: Sequence[str]) -> list[list[Window]]:
        """Embed each window by itself, since a quantized model's output shifts with the rest of its batch."""
        encodings = map(self._tokenizer.encode, texts)
        return [[self._run(self._passage_prefix, each) for each in (first, *first.overflowing)] for first in encodings]

    def embed_query(self, query: str) -> Window:
        encoding = self._tokenizer.encode(query)
        window = self._run(self._query_prefix, encoding)
        return replace(window, is_understood=self._vocabulary.can_read(query, encoding))

    def knows_word(self, word: str) -> bool:
        return len(self._tokenizer.encode(word, add_special_tokens=False)) == 1

    @cached_property
    def chance_similarity(self) -> float:
        queries = np.array([self.embed_query(query).vector for query in _UNRELATED_QUERIES])
        texts = np.array([window.vector for [window] in self.embed_texts(_UNRELATED_TEXTS)])
        return float((queries @ texts.T).mean())

    def _run(self, prefix: list[int], window: Encoding) -> Window:
        # Every window gets the prefix, after the marker that opens it.
        start = window.special_tokens_mask[0] if window.ids else 0
        ids = np.array([window.ids[:start] + prefix + window.ids[start:]], np.int64)
        columns = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors = self._session.run(None, {name: columns[name] for name in self._input_names})[0][0]
        of_text = np.concatenate([vectors[:start], vectors[start + len(prefix) :]])
        unknown = [token in _UNKNOWN_TOKENS for token in window.tokens]
        return Window(unit(self._pool(vectors)), Tokens(of_text, window.offsets, unknown))


def prepare(model: str) -> None:
    """Download a model and bring it into ONNX form, unless that is done already."""
    files = model_files.download(model)
    if not (graph := _graph_of(files)).is_file():
        from apps.providers.bert_graph import write_graph  # Most models never need its libraries.

        write_graph(files.weights, graph)


def _graph_of(files: ModelFiles) -> Path:
    if files.weights.name != SAFETENSORS:
        return files.weights
    from huggingface_hub import cached_assets_path

    source = files.weights.resolve()
    name = uuid5(NAMESPACE_URL, f"{source} {source.stat().st_mtime}")  # New weights get a new graph.
    return cached_assets_path("teamlore") / f"{name}.onnx"
