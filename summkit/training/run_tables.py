"""A run's results as tables, beside the baselines with which it is scored."""

from collections.abc import Mapping
from typing import Any

from summkit.config.overrides import format_overrides
from summkit.metrics.scoring.score_tables import MEASURE_NAMES, against
from summkit.metrics.scoring.systems import BASELINES
from summkit.runtime.result_table import Table

DEFAULT_BASELINES = ("default_method", "default_method_words")
CHOICES = {"default": "the default method", "light": "the light model", "network": "the neural model"}


def baseline_name(key: str, report: Mapping[str, Any]) -> str:
    return BASELINES[key].format(**report["settings"]) if key in BASELINES else key


def final_table(results: Mapping[str, Any]) -> Table | None:
    """Tabulate the model beside its baselines, or return None if the run scored no split."""
    if not (systems := results["scores"]):
        return None
    model = systems["model"]
    if mean := results.get("checkpoint_mean"):
        systems = {"model": None, f"mean of the best {len(results['checkpoints'])}": mean} | systems
    rows = [
        [baseline_name(name, scores), *(f"{scores[key]:.2f}" for key in MEASURE_NAMES), f"{scores['words']:.1f}"]
        for name, scores in systems.items()
    ]
    title = f"The {results['split']} split, {model['count']:,} documents{against(model['settings'].get('teacher'))}"
    if (tokenizer := model["settings"]["tokenizer"]) != "english":
        title += f", ROUGE's tokenizer {tokenizer}"
    return Table(title, ["system", *MEASURE_NAMES.values(), "words"], rows)


def choice_sentence(choice: Mapping[str, Any]) -> str:
    """Say which model a run kept, and by how much that led each of the others on documents that none had seen."""
    kept = CHOICES[choice["kept"]]
    if choice["kept"] == "default" and choice["words"]:
        kept += f", at up to {choice['words']} words"
    if not choice["leads"]:
        return f"The run kept {kept}: to learn more, it needs at least ten pairs of a single document and its summary."
    leads = (
        f"{lead['mean']:+.2f} ± {lead['margin']:.2f} against {CHOICES[name]}" for name, lead in choice["leads"].items()
    )
    source = "By cross-validation on" if choice["folds"] else "On the validation split's"
    close = any(lead["mean"] < 0 for lead in choice["leads"].values())
    return (
        f"The run kept {kept}. {source} {choice['documents']:,} documents, its ROUGE-1 is {choice['rouge1']:.2f}: "
        f"{', and '.join(leads)}.{' The neural model is not clearly better than the default method.' * close}"
    )


def trials_table(results: Mapping[str, Any]) -> Table:
    keys = list(dict.fromkeys([results["metric"], "rouge1", "rouge2", "rougeLsum"]))
    rows = [
        [
            format_overrides(trial["settings"]),
            str(trial["trial"]),
            trial["status"],
            *(f"{trial['metrics'][key]:.2f}" if trial["metrics"] else "-" for key in keys),
        ]
        for trial in results["trials"]
    ]
    title = f"Trials on the validation split{against(results.get('validation_teacher'))}, the best first"
    return Table(title, ["settings", "trial", "status", *keys], rows)
