"""Scoring a model on the validation split while it trains."""

from collections.abc import Hashable
from functools import partial
from itertools import chain

import numpy as np

from summkit.data.featurizer import Features
from summkit.runtime.batching import sorted_batches
from summkit.summarizer import Length
from summkit.summarizer.batches import shared_out
from summkit.summarizer.models.trainable import Audit
from summkit.summarizer.terms import Terms
from summkit.text import Candidates
from summkit.topics import health
from summkit.training.group import Group
from summkit.training.metrics_log import Figure, means
from summkit.training.monitor import Monitor, Silent
from summkit.training.setup import Setup
from summkit.training.stages import Stage

_MOST_REMEMBERED_BYTES = 256 << 20


class Validator:
    """Scores the same rows each time, every row on exactly one worker."""

    def __init__(self, setup: Setup, group: Group, monitor: Monitor | None = None) -> None:
        self.setup, self.model, self.group, self.monitor = setup, setup.model, group, monitor or Silent()
        self.tokenizer = setup.tokenizer("validation")
        count = setup.corpus.totals["validation"]["documents"]
        # The sample doesn't depend on the run's seed, so that runs can be compared.
        self.sample = np.random.default_rng(0).permutation(count)[: setup.experiment.validation_limit]
        self.rows = self.sample[group.rank :: group.size]
        self.summarized = self.sample[: setup.experiment.rouge_limit][group.rank :: group.size]
        self._features: dict[Hashable, Features] = {}
        self._remembered_bytes = 0

    def validate(self, stage: Stage) -> dict[str, float]:
        dataset = self.setup.corpus.dataset("validation", stage.read_featurizers())
        self.group.align(self.model.buffers())  # A plugin's may differ between workers.
        # The loss of the summarizing pass is that of uncut sentences and without headings. Where the loss decides
        # anything, it must be the one that earlier checkpoints were judged by.
        usual = stage.trains_summaries and type(stage).validation_terms is Stage.validation_terms
        one_pass = usual and "loss" not in (stage.monitor, self.setup.experiment.metric) and self.model.can_be_audited()
        rows = self.rows[len(self.summarized) :] if one_pass else self.rows
        figures: list[Figure] = [("loss", 0, 0)]
        with self.model.inference(), self.monitor.progress("Validation loss", len(rows), 0) as advance:
            for batch in sorted_batches(dataset.sizes, stage.micro_batch_size or stage.batch_size, rows):
                figures += _figures(stage.validation_terms([dataset[row] for row in batch]))
                advance(len(batch))
            if self.model.topic_model and self.group.leads:
                sample = [dataset[row] for row in self.sample[:256]]
                topics = self.model.topic_model.read(sample, self.model.hardware.device).topics
                figures.append(("topic_diversity", health.diversity(topics), 1))
                if len(sample) > 1:
                    figures.append(("topic_spread", health.spread(topics), 1))
        if stage.trains_summaries:
            figures += self._summarize(one_pass)
        figures = list(chain(*self.group.gather(figures)))
        metrics = means(figures)
        if stage.trains_summaries:
            metrics["rouge"] = (metrics["rouge1"] + metrics["rouge2"] + metrics["rougeLsum"]) / 3
            metrics["documents"] = _documents(figures)
        return metrics

    def _summarize(self, one_pass: bool) -> list[Figure]:
        figures, score = list[Figure](), partial(self._score, one_pass)
        documents = self.setup.documents("validation", set(self.summarized.tolist()))
        with self.monitor.progress("Validation summaries", len(self.summarized), 0) as advance:
            for scores, made in shared_out(self.model, score, documents, lambda each: len(each.text)):
                figures += scores
                advance(_documents(scores))
                if self._remembered_bytes < _MOST_REMEMBERED_BYTES:
                    self._features |= made
                    self._remembered_bytes += sum(values.nbytes for row in made.values() for values in row.values())
        return figures

    def _score(self, one_pass: bool, documents: list[Candidates]) -> tuple[list[Figure], dict[Hashable, Features]]:
        """Summarize and score. This may run in a copy of the process, so it returns the features that it made too."""
        audit = Audit(self._features, one_pass)
        self.model.audit = audit if self.model.can_be_audited() else None
        try:
            summaries = list(self.model.summarize_documents(documents, Length()))
        finally:
            self.model.audit = None
        figures = [figure for terms in audit.terms for figure in _figures(terms)]
        for document, summary in zip(documents, summaries, strict=True):
            rouge = self.tokenizer.rouge(summary.text, document.references)
            words = document.language.count_words(summary.text)
            figures += [(name, 100 * score, 1) for name, score in rouge.items()]
            figures += [("sentences", len(summary.sentences), 1), ("words", words, 1)]
        return figures, audit.made


def _documents(figures: list[Figure]) -> int:
    return sum(name == "rouge1" for name, _, _ in figures)


def _figures(terms: Terms) -> list[Figure]:
    return [("loss" if name == "task" else name, float(term.total), float(term.count)) for name, term in terms.items()]
