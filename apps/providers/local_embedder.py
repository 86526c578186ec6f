"""A sentence-embedding model run on this machine with ONNX Runtime."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from apps.providers.embedding import EmbedderUnavailable, Tokens, Window, unit

WINDOW_TOKENS = 256
OVERLAP_TOKENS = 32
_TOKENIZER_FILE = "tokenizer.json"
_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_UNKNOWN_TOKENS = {"[UNK]", "<unk>"}


class LocalEmbedder:
    def __init__(self, model: str) -> None:
        tokenizer_file, model_file = _local_file(model, [_TOKENIZER_FILE]), _local_file(model, _MODEL_FILES)
        if not tokenizer_file or not model_file:
            raise EmbedderUnavailable(f"The model {model} is not on this machine. `teamlore serve` downloads it.")

        # A tokenizer's file may pad, and may cut texts shorter than the model's window.
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(WINDOW_TOKENS, stride=OVERLAP_TOKENS)

        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Read on import.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Processes and request threads already use every core.
        self._session = onnxruntime.InferenceSession(model_file, options, providers=["CPUExecutionProvider"])
        self._input_names = [each.name for each in self._session.get_inputs()]

    def embed_texts(self, texts: Sequence[str]) -> list[list[Window]]:
        # One window a run: a quantized model's output shifts with the rest of its batch.
        encodings = map(self._tokenizer.encode, texts)
        return [[self._run(window) for window in (first, *first.overflowing)] for first in encodings]

    def embed_query(self, query: str) -> Window:
        return self._run(self._tokenizer.encode(query))

    def _run(self, window: Encoding) -> Window:
        columns = {"input_ids": window.ids, "attention_mask": window.attention_mask, "token_type_ids": window.type_ids}
        inputs = {name: np.array([columns[name]], dtype=np.int64) for name in self._input_names}
        vectors = self._session.run(None, inputs)[0][0]
        unknown = [token in _UNKNOWN_TOKENS for token in window.tokens]
        return Window(unit(vectors.mean(axis=0)), Tokens(vectors, window.offsets, unknown))


def download(model: str) -> None:
    """Fetch a model from the Hugging Face Hub, unless it is here already."""
    for names in ([_TOKENIZER_FILE], _MODEL_FILES):
        if not _local_file(model, names) and not _download_first_of(model, names):
            raise EmbedderUnavailable(f"The model {model} has no {' or '.join(names)}. Choose one in ONNX form.")


def _local_file(model: str, names: Sequence[str]) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    for name in names:
        path = Path(model, name) if _is_folder(model) else try_to_load_from_cache(model, name)
        if isinstance(path, str | Path) and Path(path).is_file():
            return Path(path)
    return None


def _download_first_of(model: str, names: Sequence[str]) -> bool:
    from huggingface_hub import errors, hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It logs each retry; the error below says it all.
    for name in [] if _is_folder(model) else names:
        try:
            hf_hub_download(model, name)
        except errors.RemoteEntryNotFoundError:
            continue
        except Exception as error:  # The hub raises its own errors, its HTTP client's and the disk's.
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise EmbedderUnavailable(f"Could not download the model {model} from huggingface.co: {cause}") from error
        return True
    return False


def _is_folder(model: str) -> bool:
    return model.startswith(("/", "."))
