"""A run's results as tables, beside the baselines with which it is scored."""

from collections.abc import Mapping
from typing import Any

from summkit.config.overrides import format_overrides
from summkit.metrics.scoring.score_tables import MEASURE_NAMES, against
from summkit.runtime.result_table import Table

BASELINES = {
    "lead_3": "Lead-3",
    "lead_equal_length": "Lead, equal length",
    "default_method": "default method",
    "default_method_words": "default method, {words} words",
    "oracle": "oracle",
}
SHARED_BASELINES = ("lead_3", "oracle")
"""Those that depend neither on the model nor on its training data, so that a study's table needs them once."""
DEFAULT_BASELINES = ("default_method", "default_method_words")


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
