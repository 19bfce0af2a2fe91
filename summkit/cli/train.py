"""summkit train, and what the other training commands share with it."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import summkit
from summkit.cli import options

_FLAGS: dict[str, Any] = {
    "data": options.Data,
    "assignments": options.Set,
    "plugins": options.Plugin,
    "address": options.Address,
    "device": options.Device,
    "precision": options.Precision,
    "encoding": options.Encoding,
    "document_field": options.DocumentField,
    "summary_field": options.SummaryField,
    "id_field": options.IdField,
    "focus_field": options.FocusField,
    "sources_field": options.SourcesField,
    "language": options.Language,
}


def with_experiment_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that all training commands have. It gets them as the keywords of its function."""

    @wraps(command)
    def run(assignments: list[str] | None, **flags: Any) -> None:
        command(overrides=options.overrides(assignments), **options.given(**flags))

    *own, _ = inspect.signature(command).parameters.values()
    kind = inspect.Parameter.KEYWORD_ONLY
    shared = [inspect.Parameter(name, kind, default=None, annotation=flag) for name, flag in _FLAGS.items()]
    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    return run


@with_experiment_flags
def train(
    experiment: options.Experiment,
    output: options.Output = None,
    start_from: options.From = None,
    teacher: options.Teacher = None,
    endpoint: options.Endpoint = None,
    workers: options.Workers = None,
    resume: options.Resume = False,
    dry_run: options.DryRun = False,
    **shared: Any,
) -> None:
    """Train a summarizer, and score it beside Lead, the default method and the oracle."""
    from summkit.cli.printing import print_run

    shared |= {"start_from": start_from, "teacher": teacher, "endpoint": endpoint, "workers": workers}
    done: Any = summkit.train(experiment, output=output, resume=resume, dry_run=dry_run, **shared)
    if dry_run:
        done.print()
    else:
        print_run(done)
