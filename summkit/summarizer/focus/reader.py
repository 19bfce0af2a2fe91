"""Asking Flan-T5 whether a few sentences answer a question. It was trained to reply "unanswerable" if they don't.

Only the reply's first token is needed, so this is one pass in NumPy, with each weight read from the file as it is used.
"""

import json
from pathlib import Path

import numpy as np

from summkit.runtime.errors import SummkitError
from summkit.text.letters import encodable

_PROMPT = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".\n\n{}\n\n{}'


class Reader:
    """A Flan-T5 checkpoint."""

    def __init__(self, folder: Path) -> None:
        from safetensors import safe_open
        from tokenizers import Tokenizer

        self.config = json.loads((folder / "config.json").read_bytes())
        if (self.config.get("model_type"), self.config.get("feed_forward_proj")) != ("t5", "gated-gelu"):
            raise SummkitError("it is not a Flan-T5 model")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.file = safe_open(folder / "model.safetensors", "numpy")

    def odds(self, question: str, passage: str) -> float:
        """Return the log odds that it would answer, and not refuse."""
        logits = self.first_logits(self.tokenizer.encode(_PROMPT.format(encodable(passage), question)).ids)
        refusal = self.tokenizer.encode("unanswerable").ids[0]
        return float(np.logaddexp.reduce(np.delete(logits, refusal)) - logits[refusal])

    def first_logits(self, tokens: list[int]) -> np.ndarray:
        """Return the logits of the first token of its reply."""
        table = self.file.get_slice("shared.weight")
        embedded = np.concatenate([table[n : n + 1] for n in [*tokens, self.config["decoder_start_token_id"]]])
        read, reply, bias = embedded[:-1], embedded[-1:], self._position_bias(len(tokens))
        for layer in (f"encoder.block.{number}.layer" for number in range(self.config["num_layers"])):
            read = self._feed_forward(self._attend(read, None, f"{layer}.0", bias), f"{layer}.1")
        read = self._normalized(read, "encoder.final_layer_norm")
        for layer in (f"decoder.block.{number}.layer" for number in range(self.config["num_decoder_layers"])):
            reply = self._attend(self._attend(reply, None, f"{layer}.0"), read, f"{layer}.1")
            reply = self._feed_forward(reply, f"{layer}.2")
        return self._linear(self._normalized(reply, "decoder.final_layer_norm"), "lm_head")[0]

    def _linear(self, x: np.ndarray, name: str) -> np.ndarray:
        return x @ self.file.get_tensor(f"{name}.weight").T

    def _normalized(self, x: np.ndarray, name: str) -> np.ndarray:
        size = np.sqrt((x * x).mean(-1, keepdims=True) + self.config["layer_norm_epsilon"])
        return x / size * self.file.get_tensor(f"{name}.weight")

    def _attend(self, x: np.ndarray, source: np.ndarray | None, layer: str, bias: np.ndarray | int = 0) -> np.ndarray:
        own = self._normalized(x, f"{layer}.layer_norm")
        name, source = (f"{layer}.SelfAttention", own) if source is None else (f"{layer}.EncDecAttention", source)
        queries, keys, values = (
            self._linear(each, f"{name}.{part}").reshape(len(each), self.config["num_heads"], -1).swapaxes(0, 1)
            for part, each in (("q", own), ("k", source), ("v", source))
        )
        scores = queries @ keys.swapaxes(1, 2) + bias
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = weights / weights.sum(-1, keepdims=True) @ values
        return x + self._linear(mixed.swapaxes(0, 1).reshape(len(x), -1), f"{name}.o")

    def _feed_forward(self, x: np.ndarray, layer: str) -> np.ndarray:
        own, name = self._normalized(x, f"{layer}.layer_norm"), f"{layer}.DenseReluDense"
        gate = self._linear(own, f"{name}.wi_0")
        gate = gate / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * gate * (1 + 0.044715 * gate * gate)))  # GELU.
        return x + self._linear(gate * self._linear(own, f"{name}.wi_1"), f"{name}.wo")

    def _position_bias(self, size: int) -> np.ndarray:
        """Look up each distance in its bucket. Half are for each direction, and of those half are logarithmic."""
        half, furthest = (
            self.config["relative_attention_num_buckets"] // 2,
            self.config["relative_attention_max_distance"],
        )
        offsets, exact = np.arange(size) - np.arange(size)[:, None], half // 2
        far = exact + np.log2(abs(offsets).clip(exact) / exact) / np.log2(furthest / exact) * (half - exact)
        buckets = np.where(abs(offsets) < exact, abs(offsets), far.astype(int).clip(max=half - 1)) + half * (
            offsets > 0
        )
        table = self.file.get_tensor("encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        return table[buckets].transpose(2, 0, 1)
