"""Whether a model uses its topics: its validation loss and summaries with its own, and with shuffled ones.

    python benchmarks/topic_shuffle.py RUN

Mixtures are shuffled between documents, and words within the topics, which is all that `twd` reads.
The loss is in nats a token for an abstractor, and nats a pick for an extractor. The interval is a paired
bootstrap over documents. The run's prepared data must still be in the cache.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import summkit
from summkit.data.featurizer import Features
from summkit.metrics.bootstrap import mean_intervals
from summkit.runtime.files import read_json
from summkit.topics import TopicOutput
from summkit.training.run_folder import CONFIG_FILE, Run

FIGURES = ("task", "encoder_gate", "decoder_gate")


def measure(model: Any, row: Features) -> dict[str, float]:
    with model.inference():
        terms = model.supervised_terms([row], topic_weight=0)
    return {name: float(term.total / term.count) for name, term in terms.items() if name in FIGURES}


def with_bag(row: Features, donor: Features) -> Features:
    return {**row, "bag_words": donor["bag_words"], "bag_counts": donor["bag_counts"]}


def shuffle_words(module: Any, inputs: Any, output: TopicOutput) -> TopicOutput:
    words = output.topics.topic_words
    order = np.random.default_rng(0).permutation(words.shape[1])
    return replace(output, topics=replace(output.topics, topic_words=words[:, order]))


def shuffle_mixtures(module: Any, inputs: Any, output: TopicOutput) -> TopicOutput:
    """Within a batch."""
    return replace(output, topics=replace(output.topics, mixture=output.topics.mixture.roll(1, 0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=Path)
    run = Run(parser.parse_args().run)
    model: Any = summkit.load(run, plugins=read_json(run.folder / CONFIG_FILE)["plugins"])
    corpus = run.corpus()
    if corpus is None or model.topic_model is None:
        sys.exit("This needs the run folder of a model with topics, and its cache.")
    dataset = corpus.dataset("validation", model.featurizers())
    rows = [dataset[number] for number in np.random.default_rng(0).permutation(len(dataset))]
    own = [measure(model, row) for row in rows]
    # Each takes the bag of the one before it in a random order, so that none keeps its own.
    shuffled = {"mixtures": [measure(model, with_bag(row, rows[index - 1])) for index, row in enumerate(rows)]}
    with model.topic_model.register_forward_hook(shuffle_words):
        shuffled["words"] = [measure(model, row) for row in rows]

    print(f"{len(rows):,} validation documents")
    for name in own[0]:
        print(f"{'loss' if name == 'task' else name}: {np.mean([figures[name] for figures in own]):.4f}")
    for what, others in shuffled.items():
        rises = np.array([[other["task"] - mine["task"]] for mine, other in zip(own, others, strict=True)])
        ((low, high),) = mean_intervals(rises)
        print(f"shuffling {what} adds {rises.mean():+.5f} to the loss (95% interval {low:+.5f} to {high:+.5f})")

    texts = [document.text for document in corpus.documents("validation")]
    before = [summary.text for summary in model.summarize_many(texts)]
    for what, hook in (("mixtures", shuffle_mixtures), ("words", shuffle_words)):
        with model.topic_model.register_forward_hook(hook):
            changed = [old != new.text for old, new in zip(before, model.summarize_many(texts), strict=True)]
        print(f"shuffling {what} changes {np.mean(changed):.0%} of the summaries")


if __name__ == "__main__":
    main()
