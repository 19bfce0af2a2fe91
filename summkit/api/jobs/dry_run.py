"""A dry run: all that comes before training, on a sample where the corpus is large."""

from summkit.api.jobs.run import check_hardware
from summkit.config import Spec
from summkit.config.options import options_of
from summkit.config.validation import resolve
from summkit.data.identity import open_reader
from summkit.data.parts import Extent
from summkit.data.readers import Reader
from summkit.runtime import console
from summkit.runtime.devices.resources import Resources
from summkit.runtime.processes import local_map
from summkit.training.experiment import Experiment
from summkit.training.forecast import BYTES_A_WORD, LARGE_BYTES, announce, extents, is_prepared
from summkit.training.setup import Setup, prepare_corpus
from summkit.training.statistics import Preview, describe_data

_ROWS = 200
_SUMS = ("documents", "sentences", "tokens", "words", "summary_sentences", "summary_words")


def preview_training(spec: Spec[Experiment], workers: int | None, address: str | None, endpoint: str | None) -> Preview:
    announce(spec.build(), Resources.local(), check_hardware(spec.build(), workers, address), quick=True)
    return preview(spec, endpoint)


def preview(spec: Spec[Experiment], endpoint: str | None = None) -> Preview:
    """Describe a run. If a teacher has summaries left to write, it is not set to work, and the preview is empty."""
    experiment = spec.build()
    found = _large_extents(experiment)
    if found is not None:
        experiment = resolve(Experiment, spec.config(), {"data.limit": _ROWS}).build()
    if experiment.teacher:
        teacher = experiment.teacher.build(experiment.device, endpoint, experiment.cache_folder)
        reader = open_reader(experiment.data, True)
        if left := sum(teacher.unwritten(reader.read(split), experiment.cache_folder) for split in reader.splits()):
            among = "" if found is None else f" among a sample of {_ROWS} rows of each split"
            console.note(f"The configuration is sound, and the teacher has {left:,} summaries to write{among}.")
            return Preview({}, None, [])
    corpus = prepare_corpus(experiment, local_map, endpoint)
    if found is not None and corpus.notes:
        corpus.notes = [
            f"This dry run reads at most {_ROWS} rows of each split. Means, cuts, skipped rows and vocabularies are "
            "those of that sample. The numbers of documents and of steps are the whole source's, as far as its "
            "files' sizes tell them."
        ]
    for split, extent in (found or {}).items():
        totals = corpus.totals[split]
        if totals["documents"]:
            by_words = extent.text_bytes / BYTES_A_WORD / max(totals["words"], 1)
            scale = max(extent.rows / totals["documents"] if extent.rows else by_words, 1)
            totals |= {name: round(totals[name] * scale) for name in _SUMS}
    setup = Setup.build(experiment, corpus)
    describe_data(setup)
    return Preview.of(setup)


def _large_extents(experiment: Experiment) -> dict[str, Extent] | None:
    """Return the splits' sizes, or None if the whole source is quick to read or its reader can't take a sample."""
    reader, data = open_reader(experiment.data, bool(experiment.teacher)), experiment.data
    if options_of(data.cls).get("limit") != options_of(Reader)["limit"] or 0 < (data.options["limit"] or 0) <= _ROWS:
        return None
    if reader.is_on_hub() and is_prepared(experiment):
        return None
    found = extents(reader)
    return None if found and sum(each.text_bytes for each in found.values()) < LARGE_BYTES else found
