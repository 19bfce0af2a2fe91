"""A run's results as tables."""

from collections.abc import Mapping
from typing import Any

from summkit.config.overrides import format_overrides
from summkit.metrics.scoring.score_tables import MEASURE_NAMES, against
from summkit.runtime.result_table import Table
from summkit.training.results.baselines import baseline_name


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
