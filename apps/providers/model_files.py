"""A local model's files: in a folder of the user's, or downloaded once from the Hugging Face Hub."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from apps.providers.embedding import EmbedderUnavailable

logger = logging.getLogger(__name__)

TOKENIZER = "tokenizer.json"
SAFETENSORS = "model.safetensors"
#: In order of preference.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx", SAFETENSORS)
_CONFIGURATION = (
    "config.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
)


@dataclass(frozen=True)
class ModelFiles:
    folder: Path
    weights: Path

    @property
    def tokenizer(self) -> Path:
        return self.folder / TOKENIZER


def find_files(model: str) -> ModelFiles | None:
    """None unless the model is on this machine."""
    from huggingface_hub import try_to_load_from_cache

    tokenizer = Path(model, TOKENIZER) if _is_folder(model) else try_to_load_from_cache(model, TOKENIZER)
    if not isinstance(tokenizer, str | Path) or not Path(tokenizer).is_file():
        return None
    folder = Path(tokenizer).parent
    return next((ModelFiles(folder, folder / name) for name in _WEIGHTS if (folder / name).is_file()), None)


def require_files(model: str) -> ModelFiles:
    if files := find_files(model):
        return files
    raise EmbedderUnavailable(f"The model {model} is not on this machine. `teamlore serve` downloads it.")


def download(model: str) -> ModelFiles:
    """Needs the network only the first time."""
    if not _is_folder(model) and not _is_downloaded(model):
        try:
            _fetch(model)
        except EmbedderUnavailable as error:
            if not find_files(model):
                raise
            logger.warning("%s Going on with the files that are here.", error)
    if files := find_files(model):
        return files
    raise EmbedderUnavailable(f"The model {model} needs {TOKENIZER}, and one of {', '.join(_WEIGHTS)}.")


def _is_downloaded(model: str) -> bool:
    from huggingface_hub import errors, get_cached_repo_tree

    if not (files := find_files(model)):
        return False
    try:
        offered = [file.path for file in get_cached_repo_tree(model)]
    except errors.CachedRepoTreeNotFoundError:
        return False
    return all((files.folder / name).is_file() for name in _needed(offered))


def _fetch(model: str) -> None:
    from huggingface_hub import list_repo_files, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It logs each retry; the error below says it all.
    try:
        with disable_progress_bars():
            snapshot_download(model, allow_patterns=_needed(list_repo_files(model)))
    except Exception as error:  # The hub raises its own errors, its HTTP client's and the disk's.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise EmbedderUnavailable(f"Could not download the model {model} from huggingface.co: {cause}") from error


def _needed(offered: Collection[str]) -> list[str]:
    best_weights = tuple(name for name in _WEIGHTS if name in offered)[:1]
    # A large graph keeps its numbers beside it, in files such as model.onnx_data.
    return [name for name in offered if name in (TOKENIZER, *_CONFIGURATION) or name.startswith(best_weights)]


def _is_folder(model: str) -> bool:
    return model.startswith(("/", "."))
