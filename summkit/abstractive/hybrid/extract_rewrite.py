"""An extractor whose picks are rewritten, and the reward that trains it for that (Chen and Bansal 2018)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from summkit.abstractive.hybrid.rewriter import Rewriter
from summkit.config.options import NameOrFolder
from summkit.data.featurizer import Features, Featurizer, OpeningFeaturizer
from summkit.data.shard import Shard
from summkit.extractive.model import NeuralExtractive
from summkit.extractive.rewards import Reward, StepwiseRouge
from summkit.extractive.stems import Stems
from summkit.runtime.errors import SummkitError
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.parts import Part
from summkit.text import Candidates


@Summarizer.register("extract_rewrite")
class ExtractRewrite(NeuralExtractive):
    """The `extractive` model, with its picks rewritten by a trained and frozen `rewriter`."""

    honours = NeuralExtractive.honours
    part_options = ("rewriter",)

    def __init__(self, assets: Assets, *, rewriter: NameOrFolder, **common: Any) -> None:
        super().__init__(assets, **common)
        self.parts = [Part(assets, rewriter)]
        if not isinstance(self.parts[0].summarizer, Rewriter):
            raise SummkitError(f"model.rewriter: '{rewriter}' is no rewriter. Train one with rewriter_cnndm.")

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        return self.parts[0].summarizer.rewrite(documents, self.rank(documents, length), length)


class Texts(OpeningFeaturizer):
    """The first sentences and the first reference, as UTF-8."""

    name = "texts"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for document in shard.documents:
            texts = [text.encode() for text in (*document.sentences[: self.max_sentences], document.references[0])]
            ends = np.cumsum([len(text) for text in texts], dtype=np.int32)
            yield {"texts": np.frombuffer(b"".join(texts), dtype=np.uint8), "text_ends": ends}


@Reward.register("rewritten")
class RewrittenRouge(StepwiseRouge):
    """`stepwise`, of the picks as the model's rewriter writes them with greedy decoding."""

    model_type = "extract_rewrite"

    def attach(self, model: Any) -> None:
        self.rewriter: Rewriter = model.parts[0].summarizer

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [Texts(max_sentences)]

    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        *sentences, reference = (text.tobytes().decode() for text in np.split(row["texts"], row["text_ends"][:-1]))
        picked = sorted({pick for picks in extracts for pick in picks})
        rewrites = self.rewriter.rewrites([sentences[pick] for pick in picked], replace(self.rewriter.search, beams=1))
        texts, language = [best[0][1] for best in rewrites], self.rewriter.language_rules
        document = Candidates.split(texts, self.rewriter.splitter, [reference], language=language)
        (stems,) = Stems(len(picked))(Shard.tokenize([document], language))
        return super().__call__(stems, [[picked.index(pick) for pick in picks] for picks in extracts])
