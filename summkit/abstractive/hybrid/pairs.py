"""What a sentence rewriter learns from."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard, summary_sentences
from summkit.extractive.labels import F1Labels, RecallLabels
from summkit.extractive.stems import LcsMeasure
from summkit.text.document import MAX_CHARACTERS


class Pairs(Featurizer):
    """Each reference sentence with the source sentence that is its label, laid end to end."""

    name = "pairs"

    def __init__(self, subwords: Subwords, measure: LcsMeasure) -> None:
        self.subwords = subwords
        self.labels = (RecallLabels if measure == "recall" else F1Labels)(MAX_CHARACTERS)

    def settings(self) -> Any:
        return [self.subwords.settings(), self.labels.settings()]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for document, labelled in zip(shard.documents, self.labels(shard), strict=True):
            sentences = summary_sentences(document)
            targets = [each for each in sentences if any(map(str.isalnum, each))] or sentences or [""]
            pairs = [
                self.subwords.source(document.sentences[label], shard.language)
                | self.subwords.target(target, shard.language)
                for label, target in zip(labelled["labels"], targets, strict=False)
            ]
            row: dict[str, Any] = {}
            for side in ("source", "target"):
                row[f"{side}_ids"] = np.concatenate([pair[f"{side}_ids"] for pair in pairs])
                row[f"{side}_lengths"] = np.array([len(pair[f"{side}_ids"]) for pair in pairs], dtype=np.int32)
                row[f"{side}_words"] = np.sum([pair[f"{side}_words"] for pair in pairs], axis=0, dtype=np.int32)
            yield row

    @staticmethod
    def unpack(row: Features) -> list[Features]:
        sides = (np.split(row[f"{side}_ids"], np.cumsum(row[f"{side}_lengths"])[:-1]) for side in ("source", "target"))
        return [{"source_ids": source, "target_ids": target} for source, target in zip(*sides, strict=True)]
