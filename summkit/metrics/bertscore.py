"""BERTScore (Zhang et al. 2020), as the `bert-score` package computes it by default."""

from typing import Any

from summkit.metrics.base import Case, Metric
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch, fetch_auto_tokenizer, fetch_weights
from summkit.runtime.locks import global_state, networks

# The layers that its authors found best. Any other encoder is read at its last.
_LAYERS = {
    "roberta-large": 17,
    "roberta-base": 10,
    "distilroberta-base": 5,
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "bert-base-multilingual-cased": 9,
    "bert-base-chinese": 8,
    "distilbert-base-uncased": 5,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
    "deberta-large-mnli": 18,
    "deberta-xlarge-mnli": 40,
}


@Metric.register("bertscore")
class BertScore(Metric):
    """Each token's cosine with its best match on the other side, without IDF or rescaling. The best reference wins."""

    def __init__(self, *, model: str = "FacebookAI/roberta-large", device: str = "auto") -> None:
        self.model = model
        self.device = device
        self._warned = False
        self._encoder: tuple[Any, Any] | None = None

    def __call__(self, case: Case) -> dict[str, float]:
        ours, our_words = self._embedded(case.summary)
        figures = [(0.0, 0.0, 0.0)]
        for theirs, their_words in map(self._embedded, case.references if our_words.any() else ()):
            if their_words.any():
                cosines = ours @ theirs.T
                precision, recall = float(cosines.amax(1)[our_words].mean()), float(cosines.amax(0)[their_words].mean())
                figures.append((2 * precision * recall / (precision + recall or 1), precision, recall))
        best = (100 * max(column) for column in zip(*figures, strict=True))
        return dict(zip(("bertscore", "bertscore_precision", "bertscore_recall"), best, strict=True))

    def _embedded(self, text: str) -> tuple[Any, Any]:
        """Return the tokens' unit vectors, and a mask without the two special tokens, which match but don't count."""
        import torch

        tokenizer, network = self._encoder = self._encoder or self._load()
        limit = min(tokenizer.model_max_length, 512)
        ids = tokenizer.encode(text.strip(), truncation=True, max_length=limit)
        if len(ids) == limit and not self._warned:
            self._warned = True
            console.warn(f"BERTScore reads only the first {limit} tokens of each text, and some reach that.")
        words = torch.tensor([each not in (tokenizer.cls_token_id, tokenizer.sep_token_id) for each in ids])
        with networks, torch.inference_mode():
            layers = network(torch.tensor([ids], device=network.device), output_hidden_states=True).hidden_states
        return torch.nn.functional.normalize(layers[-1][0], dim=-1).cpu(), words

    @global_state
    def _load(self) -> tuple[Any, Any]:
        import transformers

        from summkit.runtime.devices.hardware import find_device

        config = fetch(transformers.AutoConfig.from_pretrained, self.model, trust_remote_code=False)
        if type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING or getattr(config, "is_encoder_decoder", False):
            raise SummkitError(f"BERTScore needs an encoder such as BERT, and '{self.model}' is a {config.model_type}.")
        config.num_hidden_layers = _LAYERS.get(self.model.rpartition("/")[2], config.num_hidden_layers)
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()  # It would list each weight of the layers that are left out.
        try:
            network = fetch_weights(transformers.AutoModel, self.model, config=config, dtype="float32")
        finally:
            transformers.logging.set_verbosity(verbosity)
        return fetch_auto_tokenizer(self.model), network.to(find_device(self.device)).eval()
