"""Summarizing with any transformers encoder-decoder, without training."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import torch
from pydantic import Field

from summkit.abstractive import pretrained
from summkit.abstractive.backbone import Backbone
from summkit.abstractive.base import Abstractor
from summkit.abstractive.beam_search import BANNED, BeamSearch, CachedDecoder, EncoderOutput, Hypothesis
from summkit.abstractive.generic_backbone import SAME_SETTINGS, generate
from summkit.abstractive.pretrained import FAMILIES, T5_FAMILIES, UNSET_LENGTH
from summkit.abstractive.subwords import Subwords
from summkit.config import Spec
from summkit.config.options import NameOrFolder
from summkit.config.overrides import Overrides, flatten
from summkit.config.validation import resolve
from summkit.data.featurizer import Features
from summkit.runtime import console
from summkit.runtime.devices.hardware import Hardware
from summkit.runtime.devices.linear import replace_linear_layers
from summkit.runtime.errors import setting
from summkit.runtime.fetching import fetch_auto_tokenizer, serialized
from summkit.runtime.locks import networks
from summkit.summarizer import Summarizer
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.parts import Part
from summkit.summarizer.ranking import DEFAULT_METHOD
from summkit.text import Splitter

# The settings that `BeamSearch` follows, or that have no bearing on it.
_FOLLOWED = {
    *SAME_SETTINGS.values(),
    *(f"{role}_token_id" for role in ("bos", "eos", "pad", "decoder_start", "forced_bos", "forced_eos")),
    *("min_length", "max_length", "min_new_tokens", "max_new_tokens"),
    *("do_sample", "temperature", "top_k", "top_p", "num_return_sequences"),
    *("use_cache", "output_attentions", "output_hidden_states", "transformers_version", "_from_model_config"),
}
_NO_EFFECT = {"repetition_penalty": 1.0, "encoder_no_repeat_ngram_size": 0}


@Summarizer.register("checkpoint")
class Checkpoint(Abstractor):
    """A Hugging Face seq2seq checkpoint as it was published, with its own settings as the defaults."""

    honours = frozenset({"focus", "sources"})

    def __init__(
        self,
        name: str,
        settings: Mapping[str, Any],
        hardware: Hardware,
        *,
        max_source_tokens: Annotated[int, Field(ge=8)] | None = None,
        prefix: str = "",
        extractor: NameOrFolder | None = DEFAULT_METHOD,
        generation: Spec[BeamSearch] = Spec(),
        splitter: Spec[Splitter] = Spec("rules"),
    ) -> None:
        if hardware.int8:
            pretrained.check_family(settings["model_type"], "The precision int8")
        self.splitter = splitter.build()
        self.search = generation.build()
        self.hardware = hardware
        limit = max_source_tokens or pretrained.positions(settings, "encoder") or settings.get("n_positions") or 512
        pretrained.check_positions(name, settings, limit, self.search.max_tokens)
        tokenizer = fetch_auto_tokenizer(name)
        self.subwords = Subwords(serialized(tokenizer), prefix, limit, self.search.max_tokens)
        self._use_extractor(Part(Assets(), extractor) if extractor else None)
        for part in self.parts:
            part.place(hardware)
        self.network = pretrained.fetch_network(name, "bfloat16" if hardware.bf16 else "float32").to(hardware.device)
        pretrained.set_target_language(self.network, tokenizer)
        self.backbone = None
        if _suits_our_search(self.network):
            self.backbone = Backbone(pretrained.fetch_description(name), self.network).eval()
        if settings["model_type"] in FAMILIES:
            replace_linear_layers(self.network, hardware)

    @staticmethod
    def load(name: str, overrides: Overrides | None, hardware: Hardware) -> Summarizer:
        settings = pretrained.fetch_settings(name)
        if not settings.get("is_encoder_decoder"):
            return resolve(Summarizer, "chat_checkpoint", overrides, path="model").build(name, settings, hardware)
        prefix = dict(flatten(overrides or {})).get("model.prefix", settings.get("prefix"))
        config = {
            "type": "checkpoint",
            "prefix": _guessed_prefix(name, settings["model_type"]) if prefix is None else prefix,
            "generation": _search_options(settings),
        }
        return resolve(Summarizer, config, overrides, path="model").build(name, settings, hardware)

    def decoder(self, rows: Sequence[Features]) -> CachedDecoder:
        assert self.backbone
        ids, mask = self.backbone.pad(rows, "source_ids")
        states, context = self.backbone.encode(ids, mask)
        return CachedDecoder(self.backbone, None, EncoderOutput(states, mask, context))

    @networks
    @torch.inference_mode()
    def hypotheses(self, rows: Sequence[Features], search: BeamSearch) -> list[list[Hypothesis]]:
        if self.backbone:
            return super().hypotheses(rows, search)
        return [
            generate(self.network, row, search, self.min_tokens(row), search.beams if BANNED in row else 1)
            for row in rows
        ]


def _guessed_prefix(name: str, family: str) -> str:
    """Only T5 itself was taught tasks by their prefixes. A fine-tune's is only in its model card."""
    prefix = "summarize: " if family == "t5" else ""
    if family in T5_FAMILIES:
        console.warn(
            f"{name} stores no instruction, so its documents start with {repr(prefix) if prefix else 'none'}. If it "
            f"was trained with another, add {setting('model.prefix', 'TEXT')}. Any prefix also ends this warning."
        )
    return prefix


def _suits_our_search(network: Any) -> bool:
    """Tell whether `BeamSearch`, which is faster than `generate`, can do all that the checkpoint asks for."""
    stated = network.generation_config.to_diff_dict()
    others = {key for key, value in stated.items() if value != _NO_EFFECT.get(key)} - _FOLLOWED
    tokens = [stated.get(key) for key in ("decoder_start_token_id", "eos_token_id", "pad_token_id")]
    return network.config.model_type in FAMILIES and not others and all(type(t) is int for t in tokens)


def _search_options(settings: dict[str, Any]) -> dict[str, Any]:
    """Translate the checkpoint's settings for `BeamSearch`. transformers' lengths count the start token."""
    options = {ours: settings[theirs] for ours, theirs in SAME_SETTINGS.items() if settings.get(theirs) is not None}
    stated = settings.get("max_length") or 0
    longest = settings.get("max_new_tokens") or (stated - 1 if stated > UNSET_LENGTH else BeamSearch.max_tokens)
    longest = min(longest, pretrained.positions(settings, "decoder") or longest)
    shortest = settings.get("min_new_tokens") or max((settings.get("min_length") or 0) - 1, 0)
    # What a checkpoint that has settings leaves out, it means as transformers does.
    unstated = {"no_repeat_ngram": 0, "early_stopping": False} if "beams" in options else {}
    if options.get("early_stopping") == "never":
        options["early_stopping"] = False
    return unstated | options | {"min_tokens": min(shortest, longest - 1), "max_tokens": longest}
