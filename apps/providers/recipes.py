"""How a local model is meant to be used. Vectors made by two recipes cannot be compared."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from apps.providers.embedding import EmbedderUnavailable, Floats

#: The ways to make one vector of a window's token vectors.
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda vectors: vectors.mean(axis=0),
    "max": lambda vectors: vectors.max(axis=0),
    "cls": lambda vectors: vectors[0],
    "lasttoken": lambda vectors: vectors[-1],
}
#: Longer windows blur more subjects into one vector.
LONGEST_WINDOW = 256

#: Older configurations have a flag for each pooling, where newer ones name it.
_POOLING_FLAGS = {"mean_tokens": "mean", "mean_sqrt_len_tokens": "mean", "max_tokens": "max", "cls_token": "cls"}


@dataclass(frozen=True)
class Recipe:
    pooling: str = "mean"
    query_prefix: str = ""
    passage_prefix: str = ""
    window_tokens: int = LONGEST_WINDOW

    @property
    def non_default_fields(self) -> dict[str, Any]:
        """The fields that differ from the default recipe. A space stores these, so an empty one means the default."""
        plain = asdict(Recipe())
        return {name: value for name, value in asdict(self).items() if value != plain[name]}

    def __str__(self) -> str:
        prefixes = f"the prefixes {self.query_prefix!r} and {self.passage_prefix!r}"
        return f"{self.pooling} pooling and {prefixes if self.query_prefix or self.passage_prefix else 'no prefixes'}"


def read_recipe(folder: Path, fallback: Recipe) -> Recipe:
    """Read the recipe from the files that sentence-transformers saves with a model. `fallback` fills the gaps."""
    prompts = _read(folder / "config_sentence_transformers.json").get("prompts") or {}
    passage_prompt = prompts.get("document") or prompts.get("passage") or prompts.get("corpus")
    trained_window = _read(folder / "sentence_bert_config.json").get("max_seq_length")
    return Recipe(
        pooling=_own_pooling(folder) or fallback.pooling,
        # The tokenizer separates a prefix from the text, whether or not a space follows it.
        query_prefix=(prompts.get("query") or fallback.query_prefix).strip(),
        passage_prefix=(passage_prompt or fallback.passage_prefix).strip(),
        window_tokens=min(trained_window or LONGEST_WINDOW, LONGEST_WINDOW),
    )


def _own_pooling(folder: Path) -> str:
    config = _read(folder / "1_Pooling" / "config.json")
    flags = [name.removeprefix("pooling_mode_") for name in config if name.startswith("pooling_mode_") and config[name]]
    pooling = str(config.get("pooling_mode") or " and ".join(_POOLING_FLAGS.get(flag, flag) for flag in flags))
    if pooling and pooling not in POOLINGS:
        raise EmbedderUnavailable(f"The model pools by {pooling}. Choose one that pools by {' or '.join(POOLINGS)}.")
    return pooling


def _read(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes())) if file.is_file() else {}
    except (ValueError, TypeError) as error:
        raise EmbedderUnavailable(f"The model's {file} is not a JSON object: {error}") from None
