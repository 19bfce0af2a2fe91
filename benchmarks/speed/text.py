"""The systems that need no network of weights: preparing, scoring and starting."""

import json
import subprocess
import sys
import tempfile
from argparse import Namespace
from itertools import islice
from pathlib import Path
from statistics import fmean

from benchmarks.speed.measuring import Job
from summkit.data.sources import open_source
from summkit.documents.example import Example
from summkit.documents.tables.lines import read_lines
from summkit.metrics.rouge import MEASURES
from summkit.runtime.processes import Map, local_map
from summkit.text import Candidates
from summkit.text.splitting.rules import RuleSplitter

_PATENTS = 600
_STARTS = 10


def preparing(options: Namespace, turn: int, map_function: Map = map) -> Job:
    """From a JSON Lines file to a cache of sentences, tokens, vocabularies, ids, bags and labels, on one core."""
    import pandas  # noqa: F401 (pyarrow would import it while timed, and neither side's imports count)
    import pyarrow.acero  # noqa: F401
    import torch

    from summkit.text.tokens import stem
    from summkit.training.reading import load_experiment
    from summkit.training.setup import Setup, prepare_corpus

    torch.set_num_threads(1)
    stem("imported")
    examples, scratch = _patents(options), Path(tempfile.mkdtemp(dir=options.scratch))
    for split, rows in (("train", examples[1:]), ("validation", examples[:1])):
        lines = (json.dumps({"document": row.document, "summary": row.references}) + "\n" for row in rows)
        (scratch / f"{split}.jsonl").write_text("".join(lines))
    experiment = load_experiment("tae_tr_bigpatent", scratch, {"cache": f"{scratch}/cache"}).build()

    def run() -> None:
        setup = Setup.build(experiment, prepare_corpus(experiment, map_function))
        for split in ("train", "validation"):
            setup.corpus.dataset(split, setup.model.featurizers())

    return Job(run, _words(examples))


def preparing_on_all_cores(options: Namespace, turn: int) -> Job:
    """As the commands do it. spaCy still has one."""
    return preparing(options, turn, local_map)


def spacy_preparing(options: Namespace, turn: int) -> Job:
    import spacy

    examples, pipeline = _patents(options), spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    pipeline.max_length = sys.maxsize

    def run() -> None:
        for document in pipeline.pipe(example.document for example in examples):
            list(document.sents)

    return Job(run, _words(examples))


def scoring(options: Namespace, turn: int) -> Job:
    """The whole command, with its start, its sentence splitting and its intervals."""

    def run() -> dict[str, float]:
        scores = json.loads(_summkit("score", *options.summaries, "--json"))
        return {name: scores[name] for name in MEASURES}

    return Job(run, sum(1 for _ in read_lines(options.summaries[0])))


def rouge_score(options: Namespace, turn: int) -> Job:
    """Only the scoring, of texts that already have a sentence a line."""
    from rouge_score.rouge_scorer import RougeScorer

    scorer, splitter = RougeScorer(MEASURES, use_stemmer=True), RuleSplitter(line_breaks="always")
    predictions, references = (
        ["\n".join(Candidates.split(line, splitter).sentences) for line in read_lines(path)]
        for path in options.summaries
    )

    def run() -> dict[str, float]:
        scores = list(map(scorer.score, references, predictions))
        return {name: 100 * fmean(each[name].fmeasure for each in scores) for name in MEASURES}

    return Job(run, len(predictions))


def starting(options: Namespace, turn: int) -> Job:
    def run() -> None:
        for _ in range(_STARTS):
            _summkit("--help")

    _summkit("--help")
    return Job(run, _STARTS)


def _summkit(*arguments: str | Path) -> bytes:
    return subprocess.run([sys.executable, "-m", "summkit", *arguments], check=True, stdout=subprocess.PIPE).stdout


def _patents(options: Namespace) -> list[Example]:
    return list(islice(open_source(options.patents).read("all"), _PATENTS))


def _words(examples: list[Example]) -> int:
    return sum(len(str(example.document).split()) for example in examples)
