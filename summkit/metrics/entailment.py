"""A classifier of whether one text follows from another."""

from collections.abc import Sequence
from functools import lru_cache

import torch

from summkit.runtime.devices.collating import padded_batches
from summkit.runtime.devices.hardware import find_device
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch, fetch_auto_tokenizer, fetch_weights
from summkit.runtime.locks import global_state, networks

_BATCH_TOKENS = {"cpu": 1024, "cuda": 16_384}


class Entailment:
    """Runs an entailment model, always in fp32, so that a score does not depend on the machine."""

    def __init__(self, name: str, device: str) -> None:
        import transformers

        config = fetch(transformers.AutoConfig.from_pretrained, name, trust_remote_code=False)
        labels = [number for number, label in config.id2label.items() if label.lower().startswith("entail")]
        if len(labels) != 1:
            found = ", ".join(list(config.id2label.values())[:5])
            raise SummkitError(f"'{name}' is no entailment model: none of its labels ({found}) is 'entailment'.")
        self.label = labels[0]
        self.device = find_device(device)
        self.tokenizer = fetch_auto_tokenizer(name)
        self.positions = min(self.tokenizer.model_max_length, 512)
        kind = transformers.AutoModelForSequenceClassification
        self.network = fetch_weights(kind, name, dtype="float32").to(self.device).eval()

    @networks
    @torch.inference_mode()
    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Return, for each premise and claim, the probability that the claim follows."""
        options = {"truncation": True, "max_length": self.positions, "split_special_tokens": True}
        rows = [self.tokenizer(premise, claim, **options) for premise, claim in pairs]
        found: dict[int, float] = {}
        for group in padded_batches([len(row["input_ids"]) for row in rows], _BATCH_TOKENS[self.device.type]):
            batch = self.tokenizer.pad([rows[index] for index in group], return_tensors="pt").to(self.device)
            found.update(zip(group, self.network(**batch).logits.softmax(-1)[:, self.label].tolist(), strict=True))
        return [found[index] for index in range(len(rows))]


# The inner cache gives one copy to threads that ask at once. The outer one spares later calls the lock.
_loaded = lru_cache(maxsize=2)(global_state(lru_cache(maxsize=2)(Entailment)))


def load_entailment(name: str, device: str) -> Entailment:
    """Load the model once, so that verifying and scoring share a copy, however each names the device."""
    return _loaded(name, str(find_device(device)))
