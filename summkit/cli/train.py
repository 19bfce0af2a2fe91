"""summkit train"""

from typing import Any

import summkit
from summkit.cli import options

EXPERIMENT = {"data": options.Data, **options.MODEL, "workers": options.Workers, "address": options.Address}
EXPERIMENT |= options.DATA | {"focus_field": options.FocusField, "sources_field": options.SourcesField}
EXPERIMENT |= {"language": options.Language}
EXPERIMENT["trackers"] = options.flag(list[str], "NAME", "tensorboard, mlflow or wandb. Repeatable.", "--tracker")
RUN = {"output": options.Output, "resume": options.Resume, "start_from": options.From}
TEACHER = {"teacher": options.Teacher, "endpoint": options.Endpoint}


@options.add_flags(RUN, EXPERIMENT, TEACHER)
def train(experiment: options.Experiment, dry_run: options.DryRun = False, **keywords: Any) -> None:
    """Train a summarizer, and score it beside Lead, the default method and the oracle."""
    from summkit.cli.printing import print_run

    done: Any = summkit.train(experiment, dry_run=dry_run, **keywords)
    if dry_run:
        done.print()
    else:
        print_run(done)
