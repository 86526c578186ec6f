"""Turning a BERT model's safetensors into an ONNX graph, for the many models that are published without one.

The usual exporters trace the model in PyTorch, which would add gigabytes to an installation.
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from apps.providers.embedding import EmbedderUnavailable

_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators, which do a whole step of a transformer each.


def write_graph(weights: Path, target: Path) -> None:
    """Write the ONNX graph, with 8-bit weights like the default model's. The file appears whole or not at all."""
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.quantization.quant_utils import add_pre_process_metadata

    model = _Bert(weights, _read_config(weights.with_name("config.json"))).model()
    add_pre_process_metadata(model)  # There is nothing to simplify first, which the quantizer would advise.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        options = {"DefaultTensorType": TensorProto.FLOAT}  # The quantizer cannot infer the runtime's own operators.
        quantize_dynamic(model, draft, per_channel=True, reduce_range=True, extra_options=options)
        draft.replace(target)


def _read_config(file: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(file.read_bytes()) if file.is_file() else {}
    design = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    if design != ("bert", "gelu", "absolute"):
        raise EmbedderUnavailable("The model has no ONNX form, and only a plain BERT can be converted. Choose another.")
    return config


class _Bert:
    """Each method adds nodes to the graph, and gives the name of their result."""

    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        self._weights = {name.removeprefix("bert."): array for name, array in load_file(weights).items()}
        self._config = config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        states = self._embeddings()
        for number in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{number}")
        ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "tokens", self._config["hidden_size"]])
        graph = helper.make_graph(self._nodes, "bert", [ids], [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _embeddings(self) -> str:
        words = self._node("Gather", self._constant(self._weights["embeddings.word_embeddings.weight"]), "input_ids")
        first_segment = self._weights["embeddings.token_type_embeddings.weight"][0]
        every_position = self._constant(self._weights["embeddings.position_embeddings.weight"] + first_segment)
        zero = self._constant(np.array([0]), np.int64)
        positions = self._node("Slice", every_position, zero, self._node("Shape", "input_ids", start=1))
        return self._add_and_normalise(words, positions, "embeddings")

    def _layer(self, states: str, name: str) -> str:
        projections = [self._dense(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *projections, num_heads=heads, domain=_RUNTIME)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        states = self._add_and_normalise(attended, states, f"{name}.attention.output")
        widened = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._add_and_normalise(self._dense(widened, f"{name}.output.dense"), states, f"{name}.output")

    def _dense(self, states: str, name: str) -> str:
        product = self._node("MatMul", states, self._constant(self._weights[f"{name}.weight"].T))
        return self._node("Add", product, self._constant(self._weights[f"{name}.bias"]))

    def _add_and_normalise(self, first: str, second: str, name: str) -> str:
        scale, bias = (self._constant(self._weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._node("LayerNormalization", self._node("Add", first, second), scale, bias, epsilon=epsilon)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"result_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], f"node_{len(self._nodes)}", **attributes))
        return name

    def _constant(self, array: NDArray[Any], dtype: type = np.float32) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array.astype(dtype), name))
        return name
