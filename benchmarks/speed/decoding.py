"""Timing summkit and its baselines as they write abstracts. Each turn takes other articles that fit the window."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from itertools import islice
from statistics import fmean
from typing import Any

import torch
import transformers

import summkit
from benchmarks.speed.measuring import Job, apart
from summkit.config.validation import resolve
from summkit.data.sources import open_source
from summkit.metrics.rouge import rouge
from summkit.runtime.devices.hardware import Hardware, keep_freed_memory
from summkit.summarizer import Summarizer
from summkit.summarizer.models.assets import Assets
from summkit.text.tokens import tokenize

_TOPIC_WORDS = 10_000


def summarize(options: Namespace, turn: int) -> Job:
    model: Any = summkit.load(options.checkpoint, device=options.device, precision=options.precision)
    return _ours(options, turn, model)


def summarize_int8(options: Namespace, turn: int) -> Job:
    return _ours(options, turn, summkit.load(options.checkpoint, device="cpu", precision="int8"))


def generate(options: Namespace, turn: int) -> Job:
    tokenizer, device = _tokenizer(options), Hardware.choose(options.device).device
    network: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(options.checkpoint, dtype="float32").to(device)

    def write(text: str) -> str:
        ids = network.generate(**tokenizer(text, return_tensors="pt").to(device))
        return tokenizer.decode(ids[0], skip_special_tokens=True)

    return _writing(options, turn, lambda texts: map(write, texts))


def ctranslate2_int8(options: Namespace, turn: int) -> Job:
    """With the checkpoint's own settings, in one batch, which is quicker than one at a time."""
    import ctranslate2

    folder = options.scratch / "ctranslate2"
    if not folder.exists():
        apart("decoding._convert", options.checkpoint, str(folder))
    device, threads = Hardware.choose(options.device).device.type, torch.get_num_threads()
    translator = ctranslate2.Translator(str(folder), device, compute_type="int8", intra_threads=threads)
    tokenizer, settings = _tokenizer(options), transformers.GenerationConfig.from_pretrained(options.checkpoint)

    def write(texts: list[str]) -> list[str]:
        results = translator.translate_batch(
            [tokenizer.convert_ids_to_tokens(tokenizer.encode(text)) for text in texts],
            beam_size=settings.num_beams,
            length_penalty=settings.length_penalty,
            no_repeat_ngram_size=settings.no_repeat_ngram_size,
            min_decoding_length=settings.min_length - 1,
            max_decoding_length=settings.max_length - 1,
        )
        sequences = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
        return tokenizer.batch_decode(sequences, skip_special_tokens=True)

    return _writing(options, turn, write)


def with_gates(options: Namespace, turn: int) -> Job:
    """Untrained gates pass their states through, so this and `without_gates` write the same summaries."""
    gated = {"topic_model": {"type": "flow", "topics": 100}, "encoder_fusion": "gated", "decoder_fusion": "gated"}
    return _ours(options, turn, _abstractor(options, gated))


def without_gates(options: Namespace, turn: int) -> Job:
    return _ours(options, turn, _abstractor(options, {}))


def _abstractor(options: Namespace, more: dict[str, Any]) -> Any:
    published: Any = transformers.GenerationConfig.from_pretrained(options.checkpoint)
    lengths = {"min_tokens": published.min_length - 1, "max_tokens": published.max_length - 1}
    generation = lengths | {"beams": published.num_beams, "length_penalty": published.length_penalty}
    config = {"type": "abstractive", "backbone": options.checkpoint, "generation": generation, **more}
    words = {word: None for row in open_source(options.articles).read("all") for word in tokenize(str(row.document))}
    model = resolve(Summarizer, config).build(Assets({"topics": list(words)[:_TOPIC_WORDS]}))
    model.initialize(None)
    model.place(Hardware.choose(options.device, options.precision))
    return model


def _ours(options: Namespace, turn: int, model: Any) -> Job:
    keep_freed_memory()
    job = _writing(options, turn, lambda texts: (summary.text for summary in model.summarize_many(texts)))
    return Job(job.run, job.units, None if model.hardware.int8 else model.hardware.precision)


def _writing(options: Namespace, turn: int, write: Callable[[list[str]], Iterable[str]]) -> Job:
    tokenizer = _tokenizer(options)
    rows = ((" ".join(str(row.document).split()), row.references) for row in open_source(options.articles).read("all"))
    fitting = (row for row in rows if len(tokenizer.encode(row[0], verbose=False)) <= 1024)
    texts, references = zip(*islice(fitting, turn * options.documents, (turn + 1) * options.documents), strict=True)

    def run() -> dict[str, float]:
        summaries = list(write(list(texts)))
        return {
            "rouge1": 100 * fmean(scores["rouge1"] for scores in map(rouge, summaries, references)),
            "words": fmean(len(summary.split()) for summary in summaries),
        }

    rouge("Imported.", ["Imported."])
    list(write([texts[0][:400]]))
    return Job(run, len(texts))


def _tokenizer(options: Namespace) -> Any:
    return transformers.AutoTokenizer.from_pretrained(options.checkpoint)


def _convert(checkpoint: str, folder: str) -> None:
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(checkpoint).convert(folder, quantization="int8")
