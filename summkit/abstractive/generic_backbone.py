"""An encoder-decoder of any family, which runs whole through transformers' own `forward` and `generate`."""

import copy
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.abstractive import pretrained
from summkit.abstractive.backbone import SpecialTokens
from summkit.abstractive.beam_search import BANNED, BeamSearch, Hypothesis
from summkit.abstractive.generic_tokenizer import load_tokenizer
from summkit.data.featurizer import Features
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch_config, first_line, restore_config

SAME_SETTINGS = {
    "beams": "num_beams",
    "length_penalty": "length_penalty",
    "no_repeat_ngram": "no_repeat_ngram_size",
    "early_stopping": "early_stopping",
}


class GenericBackbone(nn.Module):
    """Built from `describe`'s result. Unless `network` is given, its weights are still to be loaded."""

    def __init__(self, description: Mapping[str, Any], network: Any = None) -> None:
        import transformers

        super().__init__()
        self.tokens = SpecialTokens(**description["tokens"])
        self.network = _empty_network(description) if network is None else network
        tokens = {key: getattr(self.tokens, role) for role, key in pretrained.TOKENS.items()}
        self.network.generation_config = transformers.GenerationConfig(**tokens, use_cache=True)

    def fetch_weights(self, name: str) -> dict[str, Tensor]:
        return pretrained.fetch_network(name, config=restore_config(fetch_config(name))).state_dict()

    def target_logits(self, ids: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        """Return, by teacher forcing, the logits that predict each target: (batch, tokens, vocabulary)."""
        inputs = pretrained.prepare_inputs(self.network, ids, mask)
        self.network.train(self.training)  # BigBird has new layers when it changes its attention.
        shifted = functional.pad(targets[:, :-1], (1, 0), value=self.tokens.start)
        return self.network(**inputs, decoder_input_ids=shifted, use_cache=False).logits

    def hypotheses(self, row: Features, search: BeamSearch, min_tokens: int) -> list[Hypothesis]:
        end, found = self.tokens.end, generate(self.network, row, search, min_tokens, search.beams)
        return [(score, ids[: ids.index(end) + 1] if end in ids else ids) for score, ids in found]


def generate(network: Any, row: Features, search: BeamSearch, min_tokens: int, count: int) -> list[Hypothesis]:
    """Search with transformers' `generate` for `count` sequences. The best come first, but without their scores."""
    config = copy.deepcopy(network.generation_config)
    for ours, theirs in SAME_SETTINGS.items():
        setattr(config, theirs, getattr(search, ours))
    if search.beams == 1:
        config.length_penalty = config.early_stopping = None  # Or transformers warns that they are unused.
    config.do_sample, config.num_return_sequences, config.return_dict_in_generate = False, count, False
    config.max_length, config.max_new_tokens, config.min_new_tokens = search.max_tokens + 1, None, None
    config.min_length = min_tokens + 1
    if BANNED in row:
        config.suppress_tokens = [*(config.suppress_tokens or ()), *row[BANNED].tolist()] or None
    ids = torch.tensor(row["source_ids"], dtype=torch.long, device=network.device)[None]
    inputs = pretrained.prepare_inputs(network, ids, torch.ones_like(ids))
    return [(0.0, sequence) for sequence in network.generate(**inputs, generation_config=config)[:, 1:].tolist()]


def describe(name: str, settings: Mapping[str, Any], language_code: str | None) -> dict[str, Any]:
    """Return all that builds the checkpoint's network offline, once a trial has shown that it reads and writes."""
    if not settings.get("is_encoder_decoder"):
        raise SummkitError(f"'{name}' is a model of type {settings['model_type']!r}, which is not an encoder-decoder.")
    config = fetch_config(name)
    sizes = {(config.get(side) or {}).get("vocab_size") for side in ("encoder", "decoder")} - {None}
    if len(sizes) > 1 or config.get("src_vocab_size") != config.get("tgt_vocab_size"):
        raise SummkitError(
            f"'{name}' writes with another vocabulary than it reads, and its tokenizer encodes only one."
        )
    tokenizer = load_tokenizer(name, language_code)
    network = pretrained.fetch_network(name, config=restore_config(config))
    firsts: dict[Tensor, str] = {}
    description = {
        "config": config,
        "tokens": _special_tokens(name, settings, tokenizer),
        "prefix": settings.get("prefix") or "",
        "language_code": language_code,
        # Only the weights tell transformers which of them are tied: mT5's configuration says that all are.
        "tied": {
            key: firsts[weight]
            for key, weight in network.named_parameters(remove_duplicate=False)
            if firsts.setdefault(weight, key) != key
        },
    }
    try:
        backbone, ids = GenericBackbone(description, network).eval(), torch.tensor([tokenizer("A b.")["input_ids"]])
        with torch.no_grad():
            backbone.target_logits(ids, torch.ones_like(ids), ids)
            backbone.hypotheses({"source_ids": ids[0].numpy()}, BeamSearch(beams=2, max_tokens=4), 0)
    except Exception as error:  # Each family fails in its own way.
        raise SummkitError(f"'{name}' can't be fine-tuned, as it fails on a short text: {first_line(error)}") from error
    return description


def _special_tokens(name: str, settings: Mapping[str, Any], tokenizer: Any) -> dict[str, int | None]:
    """Take each token from the checkpoint's settings, or else from its tokenizer, as a new BERT2BERT needs."""
    others = {
        "start": [settings.get("bos_token_id"), tokenizer.cls_token_id, tokenizer.bos_token_id],
        "end": [tokenizer.eos_token_id, tokenizer.sep_token_id],
        "padding": [tokenizer.pad_token_id, tokenizer.eos_token_id],
    }
    tokens = {}
    for role, key in pretrained.TOKENS.items():
        stated = settings[key] if isinstance(settings.get(key), list) else [settings.get(key)]
        tokens[role] = next((each for each in [*stated, *others.get(role, ())] if each is not None), None)
        if role in others and tokens[role] is None:
            raise SummkitError(f"'{name}' has no {key}. Add it to the checkpoint's generation_config.json.")
    if hasattr(tokenizer, "set_src_lang_special_tokens"):
        first, *_, last = tokenizer("")["input_ids"]
        # The first mBART starts from the language's token. mBART-50, M2M100 and NLLB write it first.
        tokens |= {"start": last, "forced_first": None if first == tokens["end"] else first}
    return tokens


def _empty_network(description: Mapping[str, Any]) -> Any:
    import transformers
    from transformers.initialization import no_init_weights

    with no_init_weights():
        config = restore_config(description["config"])
        network: Any = transformers.AutoModelForSeq2SeqLM.from_config(config, trust_remote_code=False)
    for key, first in description["tied"].items():
        layer, _, kind = key.rpartition(".")
        setattr(network.get_submodule(layer), kind, network.get_parameter(first))
    return network
