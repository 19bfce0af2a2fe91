"""An archive's model card, which is its page on the Hugging Face Hub. It has no training text and no local path."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from summkit.config.public import public_config
from summkit.config.spec import to_json
from summkit.metrics.scoring.score_tables import MEASURE_NAMES
from summkit.runtime.console import printable
from summkit.runtime.files import read_json, replacing
from summkit.runtime.version import __version__
from summkit.summarizer.models.locations import ARCHIVE_FOLDER, CARD_FILE, NETWORK_FOLDER
from summkit.text.languages.codes import JOINER, UNKNOWN, name_of
from summkit.training.base import BaseSetup
from summkit.training.run_folder import RESULTS_FILE
from summkit.training.run_tables import choice_sentence, final_table

_COPIES = "It copies whole sentences, which can mislead outside their context."
_WRITES = "It writes new sentences, and can state what the document does not. Check them, for example with `--verify`."
_KINDS = {
    "extractive": ("A neural summarizer that picks sentences", _COPIES),
    "light": ("A light summarizer that picks sentences, and needs no torch", _COPIES),
    "abstractive": ("A summarizer that writes new sentences", _WRITES),
    "hybrid": ("A summarizer that picks passages and writes from them", _WRITES),
    "extract_rewrite": ("A summarizer that picks sentences and rewrites them", _WRITES),
    "rewriter": ("A model that rewrites single sentences", _WRITES),
    "topics": ("A topic model", "It finds topics, and writes no summaries."),
}
_USAGE = """```sh
summkit summarize report.txt -m owner/name
```

```python
import summkit

print(summkit.load("owner/name").summarize("The text of your document.").text)
```"""


def write_final_cards(
    setup: BaseSetup, run: Path, origin: Mapping[str, Any] | None = None, stopped: bool = False
) -> None:
    """Write the cards of a run that has its results. `stopped` says that a search cut it short.

    `origin` is the last stage and step, for a model that no validation chose.
    """
    results = read_json(run / RESULTS_FILE)
    choice, best = results.get("choice"), results["best"] or origin
    trials = results.get("trials")
    stopped = stopped or bool(trials and trials[0]["status"] == "stopped")
    ending = "Its run did not finish: a search stopped it early." if stopped else "Its run finished."
    if trials:
        ending += f" It is trial {trials[0]['trial']}, the best of a search of {len(trials)}."
    if choice:
        ending += f" {choice_sentence(choice)}"
    is_simpler = choice and choice["kept"] != "network"
    write_card(setup, run / ARCHIVE_FOLDER, choice if is_simpler else best, ending, results)
    if is_simpler and best:
        write_card(setup, run / NETWORK_FOLDER, best, f"{ending} This is the neural model, which it set aside.", {})


def write_card(
    setup: BaseSetup,
    archive: Path,
    origin: Mapping[str, Any] | None,
    ending: str = "**Its run had not finished** when this was written.",
    results: Mapping[str, Any] | None = None,
) -> None:
    """Write a card. `origin` is a network's `stage`, `step` and `metrics`, or else the report of a run's choice."""
    origin, results = origin or {}, results or {}
    config = public_config(to_json(vars(setup.experiment)))
    model = {"type": "light"} if "kept" in origin else config["model"]
    kind, caveat = _KINDS.get(model["type"], (f"A model of the type {_text(model['type'])}", None))
    usage = "```sh\nsummkit topics owner/name\n```" if model["type"] == "topics" else _USAGE
    if plugins := config["plugins"]:
        usage += (
            f"\n\nIt was trained with the plugins {_text(', '.join(plugins))}, which it may need and does not include."
        )
    blocks = [
        _front_matter(setup, config["data"], _base_model(model), results),
        f"# {kind}",
        f"It was trained with summkit {__version__}. {' '.join(_sources(config, model, origin))} {ending}",
        "## Usage",
        "Replace `owner/name` with this model's name on the Hugging Face Hub, or with its folder.",
        usage,
        "## Data",
        *_data(setup, config["data"]),
        "## Scores",
        *(list(_scores(setup, origin, results)) or ["It has no scores of summaries."]),
        "## Limits",
        "\n".join(f"- {limit}" for limit in [caveat, *_limits(setup, model, results)] if limit),
    ]
    with replacing(archive / CARD_FILE) as scratch:
        scratch.write_text("\n\n".join(blocks) + "\n", encoding="utf-8", errors="replace")


def _front_matter(setup: BaseSetup, data: Mapping[str, Any], base: str | None, results: Mapping[str, Any]) -> str:
    """Write each value as JSON, which is YAML too. The Hub refuses a card with a code or a name that it can't know."""
    codes = [code for code in (setup.corpus.language or "").split(JOINER) if re.fullmatch("[a-z]{2,3}", code)]
    dataset = data["name"] if data["type"] == "hub" and _is_on_hub(data["name"]) else None
    about: dict[str, Any] = {"library_name": "summkit", "tags": ["summkit"]}
    about["pipeline_tag"] = setup.experiment.model.type != "topics" and "summarization"
    about |= {"language": [code for code in codes if code != UNKNOWN], "datasets": dataset and [dataset]}
    about["base_model"] = base and _is_on_hub(base) and base
    if dataset and (scores := results.get("scores")) and not setup.experiment.teacher:
        metrics = [
            {"type": "rouge", "name": name, "value": round(scores["model"][key], 2)}
            for key, name in MEASURE_NAMES.items()
        ]
        source = {"type": dataset, "name": dataset, "split": results["split"]}
        result = {"task": {"type": "summarization"}, "dataset": source, "metrics": metrics}
        about["model-index"] = [{"name": "summkit", "results": [result]}]
    return "\n".join(["---", *(f"{key}: {json.dumps(value)}" for key, value in about.items() if value), "---"])


def _is_on_hub(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name, re.ASCII)) and not Path(name).exists()


def _base_model(model: Mapping[str, Any]) -> str | None:
    encoders = (each.get("checkpoint") for each in model.values() if isinstance(each, Mapping))
    return model.get("backbone") or model.get("checkpoint") or next(filter(None, encoders), None)


def _sources(config: Mapping[str, Any], model: Mapping[str, Any], origin: Mapping[str, Any]) -> Iterator[str]:
    if base := _base_model(model):
        yield f"It builds on {_text(base)}."
    if config.get("start_from"):
        yield f"It started from the model {_text(config['start_from'])}, whose data this card does not describe."
    if origin.get("kept") == "default":
        yield "It has no weights, stage or step: it is the default method, which the run found best."
    elif "kept" in origin:
        yield "It was fitted in one go, so it has no stage or step."
    elif origin:
        yield f"Its weights are those of stage {_text(origin['stage'])}, step {origin['step']:,}."
    else:
        yield "Its weights are those at the end of the last stage."


def _data(setup: BaseSetup, data: Mapping[str, Any]) -> Iterator[str]:
    names = dict.fromkeys(str(data[key]) for key in ("name", "config", "path", "train") if data.get(key))
    if data["type"] == "hub":
        names.pop(data["train"], None)  # That is a split's name.
    language = f" Its language is {name_of(setup.corpus.language)}." if setup.corpus.language else ""
    yield _text(f"The source is {', '.join(names) or data['type']}, read by the reader '{data['type']}'.{language}")
    rows = [
        [split, f"{count:,}", *(f"{totals[key] / count:,.0f}" for key in ("words", "summary_words"))]
        for split, totals in setup.corpus.totals.items()
        if (count := totals["documents"])
    ]
    yield _table(["split", "documents", "words in a document", "words in a summary"], rows)
    if teacher := setup.teacher_of("train"):
        count = setup.corpus.totals["train"]["taught"]
        yield _without_path(setup, f"The model {teacher} wrote {count:,} of the training summaries.")


def _scores(setup: BaseSetup, origin: Mapping[str, Any], results: Mapping[str, Any]) -> Iterator[str]:
    if results and (table := final_table(results)):
        yield _without_path(setup, f"{table.title}. The scores are F1, from 0 to 100.")
        yield _table(table.header, table.rows)
    metrics = origin.get("metrics", {})
    if figures := [f"{name} {metrics[key]:.2f}" for key, name in MEASURE_NAMES.items() if key in metrics]:
        yield f"The validation that chose these weights gave {', '.join(figures)}."


def _limits(setup: BaseSetup, model: Mapping[str, Any], results: Mapping[str, Any]) -> Iterator[str]:
    yield "It has been measured only on the data above. Expect less on text of another kind, length or language."
    yield "ROUGE counts the words that a summary shares with a reference. It does not tell whether the summary is true."
    for key, unit in (("max_sentences", "sentences"), ("max_source_tokens", "tokens")):
        if isinstance(model.get(key), int):
            yield f"Its network reads at most {model[key]:,} {unit} at once."
    yield "What it has learned comes from the training data, and can reveal some of that."
    yield from (_without_path(setup, warning) for warning in results.get("warnings", ()))


def _without_path(setup: BaseSetup, sentence: str) -> str:
    """Escape a sentence that may name the teacher by its folder."""
    teacher = setup.experiment.teacher.options["model"] if setup.experiment.teacher else ""
    return _text(sentence.replace(teacher, public_config(teacher)))


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(map(_text, row))} |" for row in (header, rule, *rows))


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", printable(" ".join(text.split())))
