"""Local models of every family, each as a tiny one in a folder."""

import json

import numpy as np
import onnx
import pytest
from django.core.exceptions import ImproperlyConfigured
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from apps.index.models import Space
from apps.memories.indexing.model_switch import advance_model_switch
from apps.providers.embedders import configured_embedder, configured_model, prepare_configured_model
from apps.providers.embedding import EmbedderUnavailable
from tests.support.cast import embed_all, remember, search

WORDS = ["[UNK]", "[CLS]", "[SEP]", "query", "passage", "cat", "dog", "sofa"]


def write_tokenizer(folder):
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))


def write_graph(folder, **options):
    """Each word has a dimension of its own, so a vector shows which tokens were pooled."""
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    states = helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, "tokens", len(WORDS)])
    table = numpy_helper.from_array(np.eye(len(WORDS), dtype=np.float32), "table")
    graph = helper.make_graph([helper.make_node("Gather", ["table", "input_ids"], ["states"])], "m", [ids], [states])
    graph.initializer.append(table)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "model.onnx", **options)


def configure(folder, name, **values):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(json.dumps(values))


def words_in(window):
    return {word for word, value in zip(WORDS, window.vector, strict=True) if value}


@pytest.fixture
def folder(tmp_path, settings):
    write_tokenizer(tmp_path)
    write_graph(tmp_path)
    settings.TEAMLORE_EMBEDDER = f"local:{tmp_path}"
    return tmp_path


@pytest.mark.parametrize("config", [{"pooling_mode_cls_token": True}, {"pooling_mode": "cls"}])
def test_a_model_is_pooled_as_its_configuration_says(folder, settings, config):
    configure(folder, "1_Pooling/config.json", pooling_mode_mean_tokens=False, **config)
    settings.TEAMLORE_POOLING = "mean"

    assert words_in(configured_embedder().embed_query("cat")) == {"[CLS]"}


def test_the_settings_serve_where_a_model_says_nothing(folder, settings):
    assert words_in(configured_embedder().embed_query("cat")) == {"[CLS]", "cat", "[SEP]"}

    settings.TEAMLORE_QUERY_PREFIX = "query "
    assert "query" in words_in(configured_embedder().embed_query("cat"))

    settings.TEAMLORE_POOLING = " CLS"
    assert words_in(configured_embedder().embed_query("cat")) == {"[CLS]"}


def test_every_window_of_a_text_gets_the_passage_prefix(folder):
    configure(folder, "config_sentence_transformers.json", prompts={"query": "query ", "document": "passage "})

    [windows] = configured_embedder().embed_texts(["cat " * 600])

    assert [words_in(window) for window in windows] == [{"[CLS]", "passage", "cat", "[SEP]"}] * 3
    assert words_in(configured_embedder().embed_query("dog")) == {"[CLS]", "query", "dog", "[SEP]"}


def test_a_pooling_that_cannot_be_followed_is_refused_at_the_start(folder, settings):
    settings.TEAMLORE_POOLING = "median"
    with pytest.raises(ImproperlyConfigured, match="TEAMLORE_POOLING"):
        prepare_configured_model()

    settings.TEAMLORE_POOLING = ""
    configure(folder, "1_Pooling/config.json", pooling_mode_weightedmean_tokens=True)
    with pytest.raises(EmbedderUnavailable, match="weightedmean"):
        prepare_configured_model()


@pytest.mark.parametrize("linked", [False, True], ids=["in a folder", "as the hub's cache links it"])
def test_a_model_may_keep_its_numbers_in_a_second_file(folder, tmp_path_factory, linked):
    write_graph(folder, save_as_external_data=True, location="model.onnx_data", size_threshold=0)
    blobs = tmp_path_factory.mktemp("blobs")
    for number, name in enumerate(["model.onnx", "model.onnx_data"] if linked else []):
        (folder / name).symlink_to((folder / name).rename(blobs / str(number)))

    assert "cat" in words_in(configured_embedder().embed_query("cat"))


@pytest.mark.django_db(transaction=True)
def test_vectors_pooled_another_way_are_replaced_and_never_mixed(folder, agent):
    remember(agent, "cat sofa")
    embed_all()
    configure(folder, "1_Pooling/config.json", pooling_mode_cls_token=True)

    advance_model_switch()
    assert search(agent, "dog", mode="semantic")[0].similarity == pytest.approx(2 / 12**0.5, abs=0.01)

    embed_all()
    advance_model_switch()
    advance_model_switch()
    assert search(agent, "dog", mode="semantic")[0].similarity == pytest.approx(1, abs=0.01)
    assert list(Space.objects.values_list("model", "recipe")) == [(configured_model(), {"pooling": "cls"})]


def random_bert(size):
    shapes = {
        "embeddings.word_embeddings": (len(WORDS), size),
        "embeddings.position_embeddings": (16, size),
        "embeddings.token_type_embeddings": (2, size),
        "embeddings.LayerNorm": (size,),
    }
    dense = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    shapes |= {f"encoder.layer.0.{name}": (size, size) for name in [*dense, "intermediate.dense", "output.dense"]}
    shapes |= {f"encoder.layer.0.{name}.LayerNorm": (size,) for name in ["attention.output", "output"]}
    chance = np.random.default_rng(0)
    weights = {f"{name}.weight": chance.normal(0, 0.3, shape) for name, shape in shapes.items()}
    weights |= {f"{name}.bias": chance.normal(0, 0.1, size) for name in shapes}
    return {name: array.astype(np.float32) for name, array in weights.items()}


def run_bert(weights, ids):
    """One layer with one head, written out."""

    def dense(states, name):
        return states @ weights[f"encoder.layer.0.{name}.weight"].T + weights[f"encoder.layer.0.{name}.bias"]

    def normalise(states, name):
        standard = (states - states.mean(1, keepdims=True)) / states.std(1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    places = {"word": ids, "position": slice(len(ids)), "token_type": 0}
    states = normalise(sum(weights[f"embeddings.{n}_embeddings.weight"][at] for n, at in places.items()), "embeddings")
    query, key, value = (dense(states, f"attention.self.{part}") for part in ("query", "key", "value"))
    attention = np.exp(query @ key.T / states.shape[1] ** 0.5)
    attended = dense(attention / attention.sum(1, keepdims=True) @ value, "attention.output.dense")
    states = normalise(states + attended, "encoder.layer.0.attention.output")
    widened = dense(states, "intermediate.dense")
    return normalise(states + dense(widened / (1 + np.exp(-1.702 * widened)), "output.dense"), "encoder.layer.0.output")


def test_a_bert_that_has_no_onnx_form_is_converted(folder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda library: folder)
    (folder / "model.onnx").unlink()
    weights = random_bert(32)
    save_file(weights, folder / "model.safetensors")
    design = {"hidden_act": "gelu", "hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}

    configure(folder, "config.json", model_type="mpnet", **design)
    with pytest.raises(EmbedderUnavailable, match="only a plain BERT"):
        prepare_configured_model()

    configure(folder, "config.json", model_type="bert", layer_norm_eps=1e-12, **design)
    prepare_configured_model()
    vectors = configured_embedder().embed_query("cat sofa dog").tokens.vectors
    assert vectors == pytest.approx(run_bert(weights, [1, 5, 7, 6, 2]), abs=0.06)  # Its weights have 8 bits.
