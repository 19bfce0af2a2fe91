"""summkit prepare"""

from summkit.cli import options


def prepare(
    experiment: options.Experiment,
    data: options.Data = None,
    assignments: options.Set = None,
    plugins: options.Plugin = None,
    start_from: options.From = None,
    teacher: options.Teacher = None,
    endpoint: options.Endpoint = None,
    workers: options.Workers = None,
    address: options.Address = None,
    device: options.Device = None,
    precision: options.Precision = None,
    encoding: options.Encoding = None,
    document_field: options.DocumentField = None,
    summary_field: options.SummaryField = None,
    id_field: options.IdField = None,
    focus_field: options.FocusField = None,
    sources_field: options.SourcesField = None,
    language: options.Language = None,
) -> None:
    """Fill the cache ahead of training."""
    from summkit.api.jobs.run import launch_preparation
    from summkit.cli import printing as tables
    from summkit.data.sources import data_options
    from summkit.training.experiment import load_experiment

    source = data_options(encoding, document_field, summary_field, id_field, focus_field, sources_field)
    overrides = options.overrides(
        assignments, source, device=device, precision=precision, start_from=start_from, language=language
    )
    overrides |= options.given(**{"teacher.model": teacher})
    spec = load_experiment(experiment, data, overrides, plugins or ())
    tables.print_setup(launch_preparation(spec, workers, address, endpoint))
