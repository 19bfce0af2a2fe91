"""Running a small BERT checkpoint on the CPU with ONNX Runtime, in 8-bit numbers and without torch.

The graph is built from the checkpoint's own safetensors, so a model needs no ONNX export.
"""

import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from summkit.runtime.errors import SummkitError
from summkit.text.letters import encodable

_MOST_TOKENS, _MOST_CHARACTERS = 256, 4000
_LARGEST_WEIGHT = 63
"""With all eight bits, sums of two products overflow on x86 processors that lack VNNI."""


class Network:
    """An embedding model or a cross-encoder. It may be called from several threads, and in a forked process."""

    def __init__(self, folder: Path, judges: bool = False) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or it reports its use to Microsoft.
        import onnxruntime
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        config = json.loads((folder / "config.json").read_bytes())
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise SummkitError(f"it is a model of the type '{config.get('model_type')}', and only BERT can be run")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(min(_MOST_TOKENS, config["max_position_embeddings"]))
        stored = load_file(folder / "model.safetensors")
        weights = {name.removeprefix("bert."): each.astype(np.float32, copy=False) for name, each in stored.items()}
        self.words, self.places, self.parts = (
            weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        if judges != (len(weights.get("classifier.bias", ())) == 1):
            raise SummkitError("it is not a cross-encoder" if judges else "it is not an embedding model")
        head = ("pooler.dense", "classifier") if judges else ()
        self.head = [weights[f"{name}.{part}"] for name in head for part in ("weight", "bias")]
        self.identity = [str(folder.resolve()), (folder / "model.safetensors").stat().st_mtime]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Its own threads would not survive a fork.
        self.session = onnxruntime.InferenceSession(_graph(config, weights), options, ["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return a vector of length 1 for each text: the mean of its tokens' states."""
        vectors = np.array(_in_threads(lambda text: self._states(text).mean(0), texts))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def judge(self, question: str, texts: Sequence[str]) -> np.ndarray:
        """Return a cross-encoder's logit for each text as an answer to the question."""
        pooler, pooler_bias, classifier, bias = self.head
        firsts = np.array(_in_threads(lambda text: self._states(question, text)[0], texts))
        return (np.tanh(firsts @ pooler.T + pooler_bias) @ classifier.T + bias)[:, 0]

    def _states(self, text: str, second: str | None = None) -> np.ndarray:
        """Read one text or pair. Alone it needs no padding, and its rounding depends on no other text."""
        tokens = self.tokenizer.encode(
            encodable(text[:_MOST_CHARACTERS]), second and encodable(second[:_MOST_CHARACTERS])
        )
        embedded = self.words[tokens.ids] + self.places[: len(tokens)] + self.parts[tokens.type_ids]
        return self.session.run(None, {"embedded": embedded[None]})[0][0]


def _in_threads(function: Callable[[str], np.ndarray], texts: Sequence[str]) -> list[np.ndarray]:
    import loky

    wanted = os.environ.get("OMP_NUM_THREADS", "")
    with ThreadPoolExecutor((wanted.isdigit() and int(wanted)) or min(loky.cpu_count(), 8), "summkit") as pool:
        return list(pool.map(function, texts))


def _graph(config: dict[str, Any], weights: dict[str, np.ndarray]) -> bytes:
    """Write BERT's layers with the runtime's fused operators."""
    from onnx import TensorProto, helper, numpy_helper

    nodes: list[Any] = []
    constants: list[Any] = []

    def constant(values: np.ndarray) -> str:
        constants.append(numpy_helper.from_array(values, f"constant{len(constants)}"))
        return constants[-1].name

    def node(kind: str, *inputs: str, domain: str = "com.microsoft", **attributes: Any) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"value{len(nodes)}"], domain=domain, **attributes))
        return nodes[-1].output[0]

    def linear(x: str, name: str) -> str:
        matrix = weights[f"{name}.weight"].T
        scales = np.abs(matrix).max(0).clip(1e-9) / _LARGEST_WEIGHT
        rounded = constant(np.rint(matrix / scales).astype(np.int8))
        return node("DynamicQuantizeMatMul", x, rounded, constant(scales), "", constant(weights[f"{name}.bias"]))

    def normalized(x: str, name: str) -> str:
        scale, bias = (constant(weights[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        return node("LayerNormalization", x, scale, bias, domain="", epsilon=config["layer_norm_eps"])

    def added(x: str, update: str, name: str) -> str:
        return normalized(node("Add", x, linear(update, f"{name}.dense"), domain=""), name)

    x = normalized("embedded", "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        parts = [linear(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = node("MultiHeadAttention", *parts, num_heads=config["num_attention_heads"])
        x = added(x, attended, f"{layer}.attention.output")
        x = added(x, node("Gelu", linear(x, f"{layer}.intermediate.dense")), f"{layer}.output")
    shape = [1, "tokens", config["hidden_size"]]
    given, result = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", x))
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "bert", given, result, constants)
    return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()
