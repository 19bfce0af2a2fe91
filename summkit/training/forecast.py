"""What a run will download, and the disk and the time that it will take, said before any of them is spent."""

import shutil
from itertools import islice
from pathlib import Path

from summkit.data.corpus import Corpus
from summkit.data.identity import open_reader
from summkit.data.parts import Extent, extent_of, local_extent
from summkit.data.readers import Reader
from summkit.data.sampling import Sampled
from summkit.documents.example import characters
from summkit.runtime import console
from summkit.runtime.devices.resources import Resources
from summkit.runtime.errors import SummkitError, setting
from summkit.training.experiment import Experiment
from summkit.training.stages.base import count_steps, suited_batch_size

LARGE_BYTES = 100_000_000
"""A corpus with less text is prepared in seconds."""

# These are rough, and from benchmarks/headline.py and benchmarks/speed.
BYTES_A_WORD = 6.5
_WORDS_A_SENTENCE = 28
_CACHE_FOR_TEXT, _WITH_LIGHT_FIGURES = 3.2, 4.6
_DOWNLOAD_BYTES_A_SECOND = 50e6
_PREPARED_WORDS_A_SECOND = 9e5
_RATES = {"topics": (2e6, 2e7, 0.005), "supervised": (35e3, 680e3, 0.02), "actor_critic": (20e3, 400e3, 0.04)}
"""For an extractor: words a second on one core and on one GPU, and the seconds that a step takes however small."""


def extents(reader: Reader) -> dict[str, Extent]:
    """Return the splits' sizes, as far as their files show them. One file that holds all counts as training's."""
    source, limit = (reader.source, reader.limit) if isinstance(reader, Sampled) else (reader, None)
    source.hub_commit()
    files = {split: source.separable_files(split) for split in source.splits()}
    found = {split: extent_of(each, 1 if limit else None) for split, each in files.items() if each}
    if "train" not in found and (paths := list(source.files())):
        found = {"train": local_extent(paths)}
    if limit:
        found = {split: _sampled(reader, split, each, limit) for split, each in found.items()}
    return found


def _sampled(reader: Reader, split: str, whole: Extent, limit: int) -> Extent:
    rows = whole.rows
    if rows is None:
        sizes = list(map(characters, islice(reader.read(split), 50)))
        rows = round(whole.text_bytes * len(sizes) / max(sum(sizes), 1))
    share = min(limit / max(rows, 1), 1)
    return Extent(min(rows, limit), round(share * whole.text_bytes), round(share * whole.download_bytes))


def announce(
    experiment: Experiment, resources: Resources, workers: int | None = None, training: bool = True, quick: bool = False
) -> None:
    """Say what a large or remote corpus will take, unless it is prepared. Refuse one that the disk has no room for.

    If `quick`, it doesn't hash local files to find out whether they are prepared, and so only warns.
    """
    if experiment.teacher:
        return  # It finds the corpus in the cache by its own weights, and its time dwarfs all of this.
    reader = open_reader(experiment.data, False)
    remote, cores = reader.is_on_hub(), resources.cpus
    if is_prepared(experiment) if remote else local_extent(reader.files()).text_bytes < LARGE_BYTES:
        return
    found = extents(reader)
    text, download = (sum(getattr(each, name) for each in found.values()) for name in Extent._fields[1:])
    if not (download or text >= LARGE_BYTES):
        return
    # Hashing a large source takes a while, and only a cache that has something in it can have this.
    possible = any(experiment.cache_folder.glob("*/text"))
    unsure = possible and quick and not remote
    folder = _folder(experiment) if possible and not unsure else None
    if folder and Corpus.find(folder):
        return

    counts = ", ".join(f"{each.rows:,} {split}" for split, each in found.items() if each.rows is not None)
    rows = f"{counts} rows, " if counts else ""
    source = "Reading"
    if download:
        name = experiment.data.options.get("name", "the data")
        least = "at least " * isinstance(reader, Sampled)  # Rows come in groups.
        source = f"Downloading {least}{console.size(download)} of {name} from the Hugging Face Hub:"
    console.note(f"{source} {rows}about {console.size(text)} of text.")
    has_figures = any(each.type == "light" for each in experiment.model.options.get("features") or ())
    _require_disk(
        experiment.cache_folder, (_WITH_LIGHT_FIGURES if has_figures else _CACHE_FOR_TEXT) * text, folder, unsure
    )
    seconds = max(text / BYTES_A_WORD / _PREPARED_WORDS_A_SECOND / cores, download / _DOWNLOAD_BYTES_A_SECOND)
    link = f", if the Hub gives {console.size(_DOWNLOAD_BYTES_A_SECOND)} a second" * bool(download)
    console.note(f"Preparing should take {console.duration(seconds)} on {cores} core(s){link}.")
    if training:
        gpus = (workers or resources.default_workers(experiment.device)) * resources.on_gpus(experiment.device)
        console.note(_training_time(experiment, found.get("train"), cores, gpus))


def is_prepared(experiment: Experiment) -> bool:
    """Tell whether the corpus is in the cache. This hashes a local source."""
    return Corpus.find(_folder(experiment)) is not None


def _folder(experiment: Experiment) -> Path:
    splitter = experiment.model.options["splitter"]
    return Corpus.location(experiment.data, splitter, experiment.cache_folder, experiment.language)


def _require_disk(cache: Path, needed: float, begun: Path | None, unsure: bool) -> None:
    written = sum(path.stat().st_size for path in begun.glob("text/*.arrow")) if begun else 0
    free = shutil.disk_usage(next(filter(Path.exists, [cache, *cache.parents]))).free
    more = f", of which {console.size(written)} are written" * bool(written)
    room = f"The cache {cache} needs about {console.size(needed)}{more}, and its disk has {console.size(free)} free."
    advice = f"Put it elsewhere with SUMMKIT_CACHE=FOLDER, or take a sample: {setting('data.limit', 300)}"
    if needed - written <= free:
        console.note(room)
    elif unsure:
        console.warn(f"{room} That is too little, unless the corpus is prepared already. {advice}")
    else:
        raise SummkitError(f"{room} {advice}")


def _training_time(experiment: Experiment, train: Extent | None, cores: int, gpus: int) -> str:
    later = "A long stage says how much of it is left after its first steps."
    stages = experiment.ordered_stages.values()
    encoder = experiment.model.options.get("sentence_encoder")
    has_rates = experiment.model.type == "extractive" and encoder and encoder.type in ("cnn", "cnn_mean")
    if not (train and train.rows and has_rates and all(stage.type in _RATES for stage in stages)):
        return later
    seconds, totals = 0.0, {"documents": train.rows, "words": round(train.text_bytes / BYTES_A_WORD)}
    most, whole = experiment.model.options["max_sentences"], totals["words"] / train.rows
    for stage in stages:
        options, (on_core, on_gpu, least) = stage.options, _RATES[str(stage.type)]
        size = suited_batch_size(totals) if options["batch_size"] == "auto" else options["batch_size"]
        epochs = (options["epochs"],) * 2 if options["epochs"] else options["epoch_range"]
        steps = count_steps(train.rows, size, options["target_steps"], epochs, options["max_steps"])
        words = whole if most == "auto" or stage.type == "topics" else min(whole, most * _WORDS_A_SENTENCE)
        seconds += steps * max(size * words / (on_gpu * gpus if gpus else on_core * cores), least)
    hardware = f"{gpus} GPU(s) like an H100" if gpus else f"{cores} core(s)"
    return f"Training may take {console.duration(seconds)} on {hardware}, unless it stops early. {later}"
