"""Sentence rewriting (Chen and Bansal 2018)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import pairwise
from typing import Any

import numpy as np

from summkit.abstractive.beam_search import BeamSearch
from summkit.abstractive.model import Abstractive
from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard, summary_sentences
from summkit.extractive.labels import F1Labels, RecallLabels
from summkit.extractive.stems import LcsMeasure
from summkit.runtime.devices.collating import Unpacked
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.narrowing import passages_to_rank
from summkit.summarizer.selection import Ranking, choose, extract
from summkit.summarizer.terms import Terms
from summkit.summarizer.writing.finishing import checked, shown_limit
from summkit.text import Candidates, Language
from summkit.text.document import MAX_CHARACTERS

Rewrites = Sequence[tuple[float, str]]
"""One sentence's rewrites with their scores, the best first."""


@Summarizer.register("rewriter")
class Rewriter(Abstractive):
    """Learns to turn a source sentence into a reference sentence, and rewrites what its `extractor` picks."""

    honours = frozenset({"focus", "sources"})
    can_learn_focus = False  # It reads single sentences, which its extractor chooses by the focus.

    def __init__(self, assets: Assets, *, labels: LcsMeasure = "recall", rerank: bool = True, **common: Any) -> None:
        super().__init__(assets, **common)
        self.pairs = SentencePairs(self.subwords, labels)
        self.rerank = rerank

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from super().check(options)
        if options["topic_model"] is not None:
            yield "a rewriter reads single sentences, so it takes no topic_model."
        if options["extractor"] is None:
            yield "a rewriter needs an extractor: a method such as 'lead', or a trained model's folder."

    def training_source(self) -> Featurizer:
        return self.pairs

    def supervised_terms(self, rows: Sequence[Features], topic_weight: float) -> Terms:
        return super().supervised_terms(Unpacked(rows, self.pairs.unpack), topic_weight)

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        return passages_to_rank(candidates, length)

    def alternatives(self, candidates: Candidates, length: Length) -> list[str]:
        return []  # A rewrite that is not supported gives way to its own source.

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        return self.rewrite(documents, self.parts[0].summarizer.rank(documents, length), length)

    def rewrites(self, sentences: Sequence[str], search: BeamSearch) -> Iterator[Rewrites]:
        """Yield each sentence's rewrites. One that gets no finished rewrite stays as it is."""
        found = self.hypotheses([self.subwords.source(sentence) for sentence in sentences], search)
        for sentence, hypotheses in zip(sentences, found, strict=True):
            texts = ((score, self.subwords.decode(ids)) for score, ids in hypotheses if len(ids) < search.max_tokens)
            yield [(score, text) for score, text in texts if text] or [(0.0, sentence)]

    def rewrite(self, documents: Sequence[Candidates], rankings: Sequence[Ranking], length: Length) -> list[Summary]:
        """Make each document's summary of its best sentences, rewritten."""
        picks = [_picks(document, ranking, length) for document, ranking in zip(documents, rankings, strict=True)]
        sentences = [document.labelled(n) for document, chosen in zip(documents, picks, strict=True) for n in chosen]
        rewrites, summaries = self.rewrites(sentences, self.search), []
        for document, ranking, chosen in zip(documents, rankings, picks, strict=True):
            options = [next(rewrites)[: None if self.rerank else 1] for _ in chosen]
            texts = dict(zip(chosen, least_repetitive(options, document.language), strict=True))
            summaries.append(self._assemble(document, ranking, texts, length))
        return summaries

    def _assemble(self, document: Candidates, ranking: Ranking, texts: dict[int, str], length: Length) -> Summary:
        """Cut the rewrites to the length. `texts` has them by their sources' numbers, the best first."""
        sources, warnings = sorted(texts), list(ranking.warnings)
        if cut := sum(self.subwords.count(document.sentences[index]) > self.subwords.room() for index in sources):
            limit = shown_limit("model.max_source_tokens")
            warnings.append(f"{cut} sentence(s) passed {limit}, and were rewritten from their starts.")
        draft = Candidates.split([texts[index] for index in sources], self.splitter, language=document.language)
        places = {index: place for place, index in enumerate(sources)}
        kept = Ranking([places[index] for index in texts], [ranking.scores[n] for n in sources], len(texts), warnings)
        summary = extract(draft, kept, length, source=document)
        origins = {span[0]: document.spans[index] for span, index in zip(draft.spans, sources, strict=True)}
        sentences = [replace(s, start=origins[s.start][0], end=origins[s.start][1]) for s in summary.sentences]
        return checked(Summary(sentences, summary.warnings, ranking.scores), document)


def _picks(document: Candidates, ranking: Ranking, length: Length) -> list[int]:
    budget, count = length.budget(document), length.sentences or ranking.count
    budget = budget and 2 * budget  # Rewrites are shorter than their sources.
    if picks := choose(document, ranking.order, count, budget, exact=bool(length.sentences)):
        return picks
    order = document.without_fragments(ranking.order)
    if budget is not None:
        count = int(np.cumsum([document.word_count(index) for index in order]).searchsorted(budget)) + 1
    return list(order[:count])


def least_repetitive(sentences: Sequence[Rewrites], language: Language) -> list[str]:
    """Choose one rewrite of each sentence, for the fewest repeated bigrams and then the highest total score."""
    partial: list[tuple[int, float, tuple[str, ...], frozenset[tuple[str, str]]]] = [(0, 0.0, (), frozenset())]
    for options in sentences:
        bigrams = [list(pairwise(language.words(text))) for _, text in options]
        extended = (
            (repeats + len(grams) - len(set(grams) - seen), cost - score, (*texts, text), seen, grams)
            for repeats, cost, texts, seen in partial
            for (score, text), grams in zip(options, bigrams, strict=True)
        )
        best = nsmallest(5**4, extended, key=lambda each: each[:2])  # Exact for five sentences of five rewrites each.
        partial = [(repeats, cost, texts, seen.union(grams)) for repeats, cost, texts, seen, grams in best]
    return list(partial[0][2])


class SentencePairs(Featurizer):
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
