"""The flow-gated abstractor (Nguyen et al. 2021), and a plain encoder-decoder as its special case."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from summkit.abstractive import pretrained
from summkit.abstractive.backbone import Backbone, padded_ids
from summkit.abstractive.base import Abstractor
from summkit.abstractive.beam_search import BeamSearch, CachedDecoder, EncoderOutput, Hypothesis, TrainedBeamSearch
from summkit.abstractive.extracted import ExtractedSource
from summkit.abstractive.generic_backbone import GenericBackbone, describe
from summkit.abstractive.generic_tokenizer import build_subwords, stored_tokenizer
from summkit.abstractive.lora import Lora
from summkit.abstractive.subwords import Subwords
from summkit.config import Fraction, Positive, Spec
from summkit.config.options import NameOrFolder
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.fusion import Fused, Fusion, FusionSizes
from summkit.fusion.base import fusion_terms
from summkit.runtime import console
from summkit.runtime.devices.collating import collated, real_places
from summkit.runtime.devices.hardware import Hardware, send
from summkit.runtime.devices.linear import replace_linear_layers
from summkit.runtime.errors import SummkitError
from summkit.runtime.packages import require_packages
from summkit.summarizer import Summarizer
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.parts import Part
from summkit.summarizer.models.queries import Focused
from summkit.summarizer.ranking import DEFAULT_METHOD
from summkit.summarizer.terms import Term, Terms
from summkit.text import Candidates
from summkit.topics import TopicModel, TopicOutput
from summkit.topics.base import WANTED
from summkit.topics.sentences import TOPIC_FIGURES, ContentWords, topic_figures
from summkit.topics.steerable import Steerable

_T5_RATE_SCALE = 10  # Its weights are far larger than BART's, and Adam's steps don't grow with them.
_MOST_TOKENS = 512


class TopicMarks(nn.Module):
    """Marks the sentences that are on the wanted topic. A gate, which is one vector for the whole document, can't."""

    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.figures = nn.Linear(TOPIC_FIGURES, hidden_size, bias=False)
        nn.init.normal_(self.figures.weight, std=0.1)

    def forward(self, states: Tensor, figures: Tensor) -> Tensor:
        # In proportion, as backbones differ severalfold in the size of their states.
        size = states.detach().float().square().mean(-1, keepdim=True).sqrt()
        return states + (size * self.figures(figures)).to(states.dtype)


@Summarizer.register("abstractive")
class Abstractive(Abstractor, Steerable):
    """Any encoder-decoder. BART, PEGASUS and T5 can have the whole document's topics mixed in after each half."""

    honours = frozenset({"focus", "sources", "topic"})
    shares_denominator = True
    summarizes_in_fp32 = False
    part_options = ("extractor",)

    def __init__(
        self,
        assets: Assets,
        *,
        backbone: NameOrFolder,
        max_source_tokens: Annotated[int, Field(ge=8)] | None = None,
        prefix: str | None = None,
        language_code: str | None = None,
        extractor: NameOrFolder | None = DEFAULT_METHOD,
        readable: bool = True,
        topic_model: Spec[TopicModel] | None = None,
        encoder_fusion: Spec[Fusion] = Spec("none"),
        decoder_fusion: Spec[Fusion] = Spec("none"),
        generation: Spec[TrainedBeamSearch] = Spec(),
        label_smoothing: Fraction = 0.0,
        rate_scale: Positive | Literal["auto"] = 1.0,
        freeze_backbone: bool | Literal["encoder"] = False,
        lora: Spec[Lora] | None = None,
        gradient_checkpointing: bool = False,
        **common: Any,
    ) -> None:
        super().__init__(assets, **common)
        self.checkpoint = backbone
        self.label_smoothing = label_smoothing
        description = assets.file("backbone.json", partial(_describe, backbone, language_code, bool(topic_model)))
        config, family = description["config"], description["config"]["model_type"]
        if topic_model:
            pretrained.check_family(family, "model.topic_model")
        if language_code != (stored := description.get("language_code")):
            reason = f"was trained with the language token {stored}" if stored else "has no language tokens"
            raise SummkitError(f"model.language_code can't be {language_code}, as this model {reason}.")
        generic = family not in pretrained.FAMILIES
        self.backbone = GenericBackbone(description) if generic else Backbone(description)
        window = pretrained.positions(config, "encoder") or (generic and config.get("n_positions")) or 512
        max_source_tokens = max_source_tokens or window
        tokenizer = assets.file("tokenizer.json", partial(stored_tokenizer, backbone, language_code))
        subwords = partial(build_subwords, tokenizer, self.backbone.tokens.end if generic else None)
        search = generation.build()
        if search.max_tokens == "auto":
            most = min(pretrained.positions(config, "decoder") or _MOST_TOKENS, _MOST_TOKENS)
            usual = assets.measured("max_tokens", partial(_usual_summary_tokens, subwords, most))
            search.max_tokens = max(usual, search.min_tokens + 1)
        self.search = cast(BeamSearch, search)
        pretrained.check_positions(backbone, config, max_source_tokens, self.search.max_tokens)
        is_t5 = family in pretrained.T5_FAMILIES
        self._chose_rate = rate_scale == "auto"
        self.rate_scale = (_T5_RATE_SCALE if is_t5 else 1) if rate_scale == "auto" else rate_scale
        self._lacks_prefix = is_t5 and prefix is None and not description["prefix"]
        prefix = description["prefix"] if prefix is None else prefix
        if language_code and language_code.startswith(">>"):  # Marian reads its language's token as text.
            prefix = f"{language_code} {prefix}"
        self.subwords = subwords(prefix, max_source_tokens, self.search.max_tokens)
        self.subwords.reads_focus = self.reads_focus
        self._use_extractor(Part(assets, extractor) if extractor else None, readable)
        self.lora = lora.build() if lora else None
        if self.lora and assets.corpus:
            require_packages("peft", subject="model.lora")
        if freeze_backbone == "encoder":
            self.backbone.network.get_encoder().requires_grad_(False)
        elif freeze_backbone:
            self.backbone.requires_grad_(False)
        if gradient_checkpointing:
            if not self.backbone.network.supports_gradient_checkpointing:
                raise SummkitError(f"transformers has no gradient_checkpointing for {family}, so take that option out.")
            self.backbone.network.activation_checkpointing_enable({"use_reentrant": False})

        self.encoder_fusion = self.decoder_fusion = None
        if topic_model:
            self.topic_model = topic_model.build(assets)
            sizes = FusionSizes(config["d_model"], self.topic_model.topics, len(self.topic_model.vocabulary), 1)
            self.encoder_fusion = encoder_fusion.build(sizes)
            self.decoder_fusion = decoder_fusion.build(replace(sizes, contexts=2))
        self.topic_marks = TopicMarks(config["d_model"]) if self.steered_share else None

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from super().check(options)
        fusing = [side for side in ("encoder_fusion", "decoder_fusion") if options[side].type != "none"]
        if options["topic_model"] is None:
            yield from (f"the {side} '{options[side].type}' needs a topic_model, such as 'flow'." for side in fusing)
        if options["freeze_backbone"] is True and not fusing:
            yield "with a frozen backbone and no fusion, nothing can learn to summarize."
        if options["freeze_backbone"] is True and options["lora"]:
            yield "lora freezes the backbone's own weights already. Take freeze_backbone out, or set it to 'encoder'."

    def place(self, hardware: Hardware) -> None:
        super().place(hardware)
        if hardware.int8:  # At any other precision it may yet be trained.
            pretrained.check_family(self.backbone.network.config.model_type, "The precision int8")
            replace_linear_layers(self.backbone, hardware)

    def initialize(self, corpus: Corpus) -> None:
        self.backbone.network.load_state_dict(self.backbone.fetch_weights(self.checkpoint))

    def begin_training(self) -> None:
        if self.lora and not hasattr(self.backbone.network, "peft_config"):
            self.lora.attach(self.backbone.network)

    def archived_weights(self, weights: dict[str, Tensor]) -> dict[str, Tensor]:
        return self.lora.merged(weights) if self.lora else weights

    def rate_scales(self) -> dict[nn.Parameter, float]:
        scale = self.rate_scale * (self.lora.rate_scale if self.lora else 1)
        # At 1 the optimizer keeps its single group, which is how format 1 stored it.
        return dict.fromkeys(self.backbone.parameters(), scale) if scale != 1 else {}

    def describe_cuts(self, corpus: Corpus) -> Iterator[str]:
        if self._lacks_prefix:
            yield f"{self.checkpoint} stores no instruction, so it trains without one unless you set model.prefix."
        if self._chose_rate and self.rate_scale != 1:
            yield f"A T5 checkpoint trains at {self.rate_scale} times the stage's learning rate (model.rate_scale)."
        dataset = corpus.dataset("train", [self.training_source()])
        for side, texts, limit in (
            ("source", "documents", f"model.max_source_tokens ({self.subwords.max_source:,})"),
            ("target", "summaries", f"model.generation.max_tokens ({self.subwords.max_target:,})"),
        ):
            read, words = np.array([dataset[row][f"{side}_words"] for row in range(len(dataset))], dtype=np.int64).T
            if longer := int((read < words).sum()):
                unread = console.percentage(1 - read.sum() / words.sum())
                yield f"{limit} cuts {longer:,} of the training {texts}, so {unread} of all words go unread."

    def training_source(self) -> Featurizer:
        """Return the featurizer of what the backbone is trained to read and to write."""
        if self.reads_focus and self.parts:  # The opening of a long document would seldom have the answer.
            return ExtractedSource(self.subwords, self.parts[0], self.traits.readable)
        return self.subwords

    def focused(self, featurizers: list[Featurizer]) -> list[Featurizer]:
        return [Focused(featurizers, self.subwords.fill, self.subwords.settings())]

    def featurizers(self) -> list[Featurizer]:
        return self._with_joined([self.training_source(), *([self.topic_model.bags] if self.topic_model else [])])

    def padded_size(self, row: Features) -> int:
        return max(len(row["source_ids"]), len(row.get("joined_source_ids", ()))) + len(row["target_ids"])

    def encode(self, rows: Sequence[Features]) -> tuple[EncoderOutput, TopicOutput | None, Tensor]:
        """Return what the decoder reads, the topic model's output, and the states as they were before the fusion."""
        assert isinstance(self.backbone, Backbone)
        ids, mask = self.backbone.pad(rows, "source_ids")
        states, context = self.backbone.encode(ids, mask)
        output = self.topic_model.read(rows, self.hardware.device) if self.topic_model else None
        topics = output.topics if output else None
        if self.topic_marks:
            states = self.topic_marks(states, self._topic_figures(rows, states))
        fused = self.encoder_fusion(states, topics, context) if self.encoder_fusion else states
        return EncoderOutput(fused, mask, context, topics), output, states

    def _topic_figures(self, rows: Sequence[Features], states: Tensor) -> Tensor:
        """Tell each token how far its sentence is on the wanted topic. A row that wants none gets zeros."""
        figures = np.zeros((*states.shape[:2], TOPIC_FIGURES), dtype=np.float32)
        for table, row in zip(figures, rows, strict=True):
            if WANTED in row:
                pieces = self.subwords.sentences(row["source_ids"])
                document = Candidates.split([self.subwords.decode(piece.tolist()) or "." for piece in pieces])
                shard = Shard.tokenize([document], self.language_rules)
                (words,) = ContentWords(self.topic_model.vocabulary, len(pieces))(shard)
                marks = topic_figures(self.topic_model, words, int(row[WANTED][0]), states.device)
                table[: len(row["source_ids"])] = marks.repeat(list(map(len, pieces)), axis=0)
        return send(figures, states.device)

    def decode(self, memory: EncoderOutput, targets: Tensor) -> tuple[Tensor, Tensor]:
        """Return, by teacher forcing, the state that predicts each target: after the decoder's fusion, and before."""
        assert isinstance(self.backbone, Backbone)
        inputs = functional.pad(targets[:, :-1], (1, 0), value=self.backbone.tokens.start)
        states = self.backbone.decode(inputs, memory.states, memory.mask)
        if not self.decoder_fusion:
            return states, states
        return self.decoder_fusion(states, memory.topics, memory.decoder_contexts(states)), states

    def supervised_terms(self, rows: Sequence[Features], topic_weight: float) -> Terms:
        rows, device, padding = self._steered(rows), self.hardware.device, self.backbone.tokens.padding
        targets, _ = collated(padded_ids, rows, device, "target_ids", padding)
        is_real, real = collated(real_places, rows, device, "target_ids")
        if isinstance(self.backbone, GenericBackbone):
            ids, mask = collated(padded_ids, rows, device, "source_ids", padding)
            logits, output = self.backbone.target_logits(ids, mask, targets).flatten(0, 1)[real].float(), None
        else:
            memory, output, read = self.encode(rows)
            states, written = self.decode(memory, targets)
            logits = self.backbone.logits(states.flatten(0, 1).index_select(0, real)).float()
        smoothing = self.label_smoothing if self.training else 0.0
        loss = functional.cross_entropy(logits, targets.flatten()[real], reduction="sum", label_smoothing=smoothing)
        terms = {"task": Term(loss, len(logits), weight=1)}
        if output and self.encoder_fusion and self.decoder_fusion:
            # Eq. 17 adds two sums, so both are divided by the same count. A fusion's losses are too.
            terms |= output.terms(topic_weight)
            terms["topic"] = replace(terms["topic"], count=len(logits))
            encoded = Fused(read, memory.states, memory.mask.bool(), output.topics, memory.context)
            decoded = Fused(written, states, is_real, output.topics, memory.decoder_contexts(written))
            terms |= fusion_terms(self.encoder_fusion, encoded, "encoder_", is_real.sum(1))
            terms |= fusion_terms(self.decoder_fusion, decoded, "decoder_", is_real.sum(1))
        return terms

    def features(self, documents: Sequence[Candidates]) -> Sequence[Features]:
        if not self.topic_model:
            return super().features(documents)
        return self.featurized(documents, [self.subwords, self.topic_model.bags])

    def hypotheses(self, rows: Sequence[Features], search: BeamSearch) -> list[list[Hypothesis]]:
        with self.inference():
            if isinstance(self.backbone, GenericBackbone):
                return [self.backbone.hypotheses(row, search, self.min_tokens(row)) for row in rows]
            return super().hypotheses(rows, search)

    def decoder(self, rows: Sequence[Features]) -> CachedDecoder:
        assert isinstance(self.backbone, Backbone)
        return CachedDecoder(self.backbone, self.decoder_fusion, self.encode(rows)[0])


def _describe(name: str, language_code: str | None, with_topics: bool) -> dict[str, Any]:
    settings = pretrained.fetch_settings(name)
    # With topics, another family is refused by its configuration, before its weights are downloaded.
    if settings["model_type"] in pretrained.FAMILIES or with_topics:
        return pretrained.fetch_description(name)
    return describe(name, settings, language_code)


def _usual_summary_tokens(build: Callable[[str, int, int], Subwords], most: int, corpus: Corpus) -> int:
    """Return a `max_tokens` that is enough for nearly all of the training summaries, going by a sample of them."""
    subwords, count = build("", most, most), corpus.totals["train"]["documents"]
    sample = corpus.documents("train", range(0, count, max(count // 1000, 1)))
    sizes = [len(subwords.target(each.references[0], each.language)["target_ids"]) for each in sample]
    return min(max(int(np.quantile(sizes, 0.99, method="higher")), 32), most)
