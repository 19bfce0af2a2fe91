"""Scoring a model on the validation split while it trains."""

from collections.abc import Hashable
from functools import partial

import numpy as np

from summkit.data.dataset import Dataset
from summkit.data.featurizer import Features
from summkit.runtime.batching import sorted_batches
from summkit.summarizer import Length
from summkit.summarizer.batches import shared_out
from summkit.summarizer.models.audit import Audit
from summkit.summarizer.terms import Terms
from summkit.text import Candidates
from summkit.topics import health
from summkit.training.group import Group
from summkit.training.setup import Setup
from summkit.training.stages import Stage
from summkit.training.tally import Tally

_HEALTH_DOCUMENTS = 256
_MOST_REMEMBERED_BYTES = 256 << 20


class Validator:
    """Scores the same rows each time, every row on exactly one worker."""

    def __init__(self, setup: Setup, group: Group) -> None:
        self.corpus = setup.corpus
        self.documents = setup.documents
        self.model = setup.model
        self.group = group
        self.metric = setup.experiment.metric
        self.tokenizer = setup.tokenizer("validation")
        count = setup.corpus.totals["validation"]["documents"]
        # The sample doesn't depend on the run's seed, so that runs can be compared.
        self.sample = np.random.default_rng(0).permutation(count)[: setup.experiment.validation_limit]
        self.rows = self.sample[group.rank :: group.size]
        self.summarized = self.sample[: setup.experiment.rouge_limit][group.rank :: group.size]
        self._features: dict[Hashable, Features] = {}
        self._remembered_bytes = 0

    def validate(self, stage: Stage) -> dict[str, float]:
        dataset = self.corpus.dataset("validation", stage.featurizers())
        self.group.align(self.model.buffers())  # Such as batch norm's statistics, which each worker keeps.
        # The loss of the summarizing pass is that of uncut sentences and of the body alone. Where the loss decides
        # anything, it must be the one that earlier checkpoints were judged by.
        usual = stage.trains_summaries and type(stage).validation_terms is Stage.validation_terms
        one_pass = usual and "loss" not in (stage.monitor, self.metric) and self.model.can_be_audited()
        rows = self.rows[len(self.summarized) :] if one_pass else self.rows
        tallies = [Tally()]
        tallies[0].add("loss", 0, 0)
        with self.model.inference():
            for batch in sorted_batches(dataset.sizes, stage.micro_batch_size or stage.batch_size, rows):
                _add(tallies[0], stage.validation_terms([dataset[row] for row in batch]))
            if self.model.topic_model and self.group.leads:
                self._check_topics(dataset, tallies[0])
        if stage.trains_summaries:
            documents = self.documents("validation", set(self.summarized.tolist()))
            for tally, made in shared_out(self.model, partial(self._score, one_pass), documents, lambda d: len(d.text)):
                tallies.append(tally)
                self._remember(made)
        merged = Tally.merged(self.group.gather(Tally.merged(tallies)))
        metrics = merged.means()
        if stage.trains_summaries:
            metrics["rouge"] = (metrics["rouge1"] + metrics["rouge2"] + metrics["rougeLsum"]) / 3
            metrics["documents"] = int(merged.counts["rouge1"])
        return metrics

    def _check_topics(self, dataset: Dataset, tally: Tally) -> None:
        rows = [dataset[row] for row in self.sample[:_HEALTH_DOCUMENTS]]
        topics = self.model.topic_model.read(rows, self.model.hardware.device).topics
        tally.add("topic_diversity", health.diversity(topics))
        if len(rows) > 1:
            tally.add("topic_spread", health.spread(topics))

    def _score(self, one_pass: bool, documents: list[Candidates]) -> tuple[Tally, dict[Hashable, Features]]:
        """It may run in a copy of this process, and so returns the features that it made."""
        tally, audit = Tally(), Audit(self._features, one_pass)
        self.model.audit = audit if self.model.can_be_audited() else None
        try:
            summaries = list(self.model.summarize_documents(documents, Length()))
        finally:
            self.model.audit = None
        for terms in audit.terms:
            _add(tally, terms)
        for document, summary in zip(documents, summaries, strict=True):
            for name, score in self.tokenizer.rouge(summary.text, document.references).items():
                tally.add(name, 100 * score)
            tally.add("sentences", len(summary.sentences))
            tally.add("words", document.language.count_words(summary.text))
        return tally, audit.made

    def _remember(self, made: dict[Hashable, Features]) -> None:
        if self._remembered_bytes < _MOST_REMEMBERED_BYTES:
            self._features |= made
            self._remembered_bytes += sum(values.nbytes for row in made.values() for values in row.values())


def _add(tally: Tally, terms: Terms) -> None:
    for name, term in terms.items():
        tally.add("loss" if name == "task" else name, float(term.total), float(term.count))
