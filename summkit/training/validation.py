"""Scoring a model on the validation split while it trains."""

from itertools import tee

import numpy as np

from summkit.data.batching import sorted_batches
from summkit.data.dataset import Dataset
from summkit.metrics.rouge import rouge
from summkit.summarizer import Length
from summkit.topics import health
from summkit.training.group import Group
from summkit.training.setup import Setup
from summkit.training.stages import Stage
from summkit.training.tally import Tally

_HEALTH_DOCUMENTS = 256


class Validator:
    """Scores the same rows each time, every row on exactly one worker."""

    def __init__(self, setup: Setup, group: Group) -> None:
        self.corpus = setup.corpus
        self.documents = setup.documents
        self.model = setup.model
        self.group = group
        self.tokenizer = setup.experiment.rouge_tokenizer
        count = setup.corpus.totals["validation"]["documents"]
        # The sample doesn't depend on the run's seed, so that runs can be compared.
        self.sample = np.random.default_rng(0).permutation(count)[: setup.experiment.validation_limit]
        self.rows = self.sample[group.rank :: group.size]
        self.summarized = self.sample[: setup.experiment.rouge_limit][group.rank :: group.size]

    def validate(self, stage: Stage) -> dict[str, float]:
        dataset = self.corpus.dataset("validation", stage.featurizers())
        self.group.align(self.model.buffers())  # Such as batch norm's statistics, which each worker keeps.
        tally = Tally()
        with self.model.inference():
            for batch in sorted_batches(dataset.sizes, stage.micro_batch_size or stage.batch_size, self.rows):
                for name, term in stage.validation_terms([dataset[row] for row in batch]).items():
                    tally.add("loss" if name == "task" else name, float(term.total), float(term.count))
            if self.model.topic_model and self.group.leads:
                self._check_topics(dataset, tally)
        if stage.trains_summaries:
            self._score_summaries(tally)
        merged = Tally.merged(self.group.gather(tally))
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

    def _score_summaries(self, tally: Tally) -> None:
        documents, copies = tee(self.documents("validation", set(self.summarized.tolist())))
        for document, summary in zip(documents, self.model.summarize_documents(copies, Length()), strict=True):
            for name, score in rouge(summary.text, document.references, self.tokenizer).items():
                tally.add(name, 100 * score)
            tally.add("sentences", len(summary.sentences))
            tally.add("words", len(summary.text.split()))
