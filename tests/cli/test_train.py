import json
import re
import shutil
from pathlib import Path

import pytest
import torch

import summkit
from summkit.api import training
from summkit.config.builtins import KINDS
from summkit.config.experiment_files import bundled_experiments
from summkit.data.readers.files import FilesReader
from summkit.data.sources import BENCHMARKS
from summkit.testing import write_planted_corpus
from summkit.training.reading import load_experiment
from tests.helpers import DOC
from tests.training import ONE_STAGE_FLAGS

PLUGIN = '''
from summkit.fusion import Fusion, FusionSizes

@Fusion.register("doubled")
class Doubled(Fusion):
    """Scales the states."""

    def __init__(self, sizes: FusionSizes, *, factor: float = 2.0):
        super().__init__()
        self.factor = factor

    def forward(self, states, topics, contexts):
        return self.factor * states
'''


def test_training_ends_with_the_table_that_evaluate_confirms(cli, experiment, planted):
    table = cli("train", experiment).out
    rows = {line.rsplit(maxsplit=5)[0]: line.split()[-5:] for line in table.splitlines()[3:]}
    budget = next(filter(None, (re.fullmatch(r"default method, (\d+) words", name) for name in rows)))
    assert list(rows) == ["model", "Lead-3", "Lead, equal length", "default method", budget[0], "oracle"]
    models = {"model": ["runs/tiny"], "Lead-3": ["lead"], "oracle": ["oracle"], "default method": ["coverage"]}
    for row, model in (models | {budget[0]: ["coverage", "--words", budget[1]]}).items():
        assert rows[row][0] == f"{json.loads(cli('evaluate', *model, planted, '--json').out)['rouge1']:.2f}"


def test_an_existing_folder_is_never_overwritten(cli, experiment, trained):
    before = {path: path.stat().st_mtime_ns for path in trained.folder.rglob("*")}
    assert "already holds a run" in cli("train", experiment, "-o", trained.folder, fails=True).err
    assert {path: path.stat().st_mtime_ns for path in trained.folder.rglob("*")} == before
    Path("notes").mkdir()
    Path("notes/a.txt").touch()
    assert "not empty" in cli("train", experiment, "-o", "notes", "--resume", fails=True).err


@pytest.mark.parametrize("data", ['{path: "data"}', '{train: "data/train.jsonl", validation: "data/validation.jsonl"}'])
def test_all_mistakes_come_at_once_before_any_data_is_read(cli, planted, monkeypatch, data):
    shutil.copytree(planted, "data", ignore=shutil.ignore_patterns("validation*"))
    monkeypatch.setattr(FilesReader, "read", lambda *_: pytest.fail("data was read"))
    Path("mine.jsonnet").write_text(
        f"(import 'tae_tr_cnndm.jsonnet') + {{data: {data}, model+: {{document_encoder+: {{hiden_size: 8}}}}}}"
    )
    message = cli("train", "mine.jsonnet", "--set", "stages.supervised.epochs=many", fails=True).err
    assert "3 mistakes" in message
    assert "model.document_encoder.hiden_size: unknown option. Did you mean 'hidden_size'?" in message
    assert "validation.jsonl" in message
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--device", f"cuda:{torch.cuda.device_count()}"], f"has {torch.cuda.device_count()} usable GPU"),
        (["--set", "model.topic_model=null"], "the fusion 'tr' needs a topic_model"),
        (["--set", "model.topic_model=null"], "stages.topics: the model has no topic_model"),
        (["--set", "stages.supervized.epochs=1"], "Did you mean 'supervised'?"),
        (["--set", "stages.again.type=supervised"], "the same 'order'"),
        (["--set", "model=lead"], "nothing to train"),
        (["--data", "absent.csv"], "absent.csv does not exist"),
        (["--from", "absent"], "is not a run folder"),
        (["--plugin", "absent.py"], "can't be imported"),
        (["--encoding", "klingon"], "not a text encoding"),
    ],
)
def test_mistakes_are_explained(cli, experiment, arguments, message):
    assert message in cli("train", experiment, *arguments, fails=True).err


def test_a_broken_or_unknown_experiment(cli):
    assert "Did you mean 'tae_tr_cnndm'?" in cli("train", "tae_tr_cnn", fails=True).err
    Path("broken.jsonnet").write_text("{\n seed: 1 seed }")
    assert "broken.jsonnet:2" in cli("train", "broken.jsonnet", fails=True).err


def test_a_dry_run_describes_the_data_and_writes_no_run(cli):
    Path("mine.csv").write_text(
        "Text;Gist\n" + "".join(f"{DOC} Day {n}.;It stopped.\n" for n in range(10)) + ";Nothing\n"
    )
    out = cli("train", "tae_tr_cnndm", "--data", "mine.csv", "--summary-field", "gist", "--dry-run").out
    assert ["train", "9", "21.0", "5.0", "2.0", "1.0", "1"] in [line.split() for line in out.splitlines()]
    assert not Path("runs").exists()


def test_the_functions_behind_prepare_dry_runs_init_and_list(experiment):
    dry = summkit.train(experiment, dry_run=True)
    assert dry == training.prepare(experiment) and dry.totals["train"]["documents"] == 48
    search = {"search.space.seed.grid": [5, 6], "search.method": "grid"}
    plan = summkit.tune(experiment, overrides=search, dry_run=True).plan
    assert plan == [*dry.plan, "Trial 1: seed=5", "Trial 2: seed=6"]
    assert summkit.study(experiment, seeds=2, dry_run=True) == ["tiny.seed1", "tiny.seed2"]
    assert list(Path().iterdir()) == []
    assert training.init("recommended", "mine.jsonnet").read_text().startswith("// The best extractor")
    with pytest.raises(summkit.SummkitError, match="another name with output="):
        training.init("recommended", "mine.jsonnet")
    assert training.components("optimizers")["optimizer"]["sgd"].options["lr"] == "float = 0.1"


@pytest.mark.parametrize("name", bundled_experiments())
def test_init_writes_an_equal_experiment_and_overwrites_nothing(cli, name):
    cli("init", name)
    Path("tifu_all_tokenized_and_filtered.json").write_text('{"selftext_without_tldr": "", "tldr": ""}')
    Path("runs/rewriter_cnndm").mkdir(parents=True)
    Path("runs/rewriter_cnndm/archive.json").touch()
    has_no_source = name in ("recommended", "light", "finetune", "steered", "flow_t5_steered", "bertsum_small")
    data = "cnndm" if has_no_source else None
    assert load_experiment(f"{name}.jsonnet", data).config() == load_experiment(name, data).config()
    assert "already exists" in cli("init", name, fails=True).err


@pytest.mark.parametrize(
    ("name", "encoder", "fusion", "corpus"),
    [
        ("tae_basic", "cnn_mean", "none", "cnndm"),
        ("tae_tr", "cnn_mean", "tr", "bigpatent"),
        ("tae_twd", "cnn_mean", "twd", "cnndm"),
        ("rnn_ext_rl", "cnn", "none", "bigpatent"),
    ],
)
def test_the_papers_experiments_train(cli, corpus, name, encoder, fusion):
    for each in ("cnndm", "bigpatent"):
        config = load_experiment(f"{name}_{each}").config()
        assert BENCHMARKS[each].items() <= config["data"].items()
        assert (config["model"]["sentence_encoder"]["type"], config["model"]["fusion"]["type"]) == (encoder, fusion)
    short = [word for stage in config["stages"] for word in ("--set", f"stages.{stage}.max_steps=1")]
    data = write_planted_corpus(Path("data"), train=12, validation=3, test=3)
    assert "oracle" in cli("train", f"experiments/{name}_{corpus}.jsonnet", "--data", data, *short).out


def test_a_plugin_is_listed_trained_and_loaded(cli, experiment):
    Path("doubled.py").write_text(PLUGIN)
    assert (
        "doubled: Scales the states.\n      factor: float = 2.0" in cli("list", "fusions", "--plugin", "doubled.py").out
    )
    doubled = ["--set", "model.fusion.type=doubled", "--set", "model.fusion.factor=3"]
    cli("train", experiment, "--plugin", "doubled.py", *doubled, *ONE_STAGE_FLAGS)
    assert json.loads(Path("runs/tiny/config.json").read_text())["model"]["fusion"] == {"type": "doubled", "factor": 3}
    assert cli("summarize", "-m", "runs/tiny", "--plugin", "doubled.py", stdin=b"Yes.").out == "Yes.\n"


def test_list(cli):
    out = cli("list").out
    assert all(f"\n  {name}" in out for name in ["hub:", "gsm:", "twd:", "actor_critic:", "plateau:", "quickstart "])
    assert "Did you mean 'fusion'?" in cli("list", "fuson", fails=True).err
    for kind in KINDS:
        assert cli("list", kind).out.startswith(f"{kind}\n  ")


@pytest.mark.parametrize("depth", [400, 3000])
def test_deep_json_anywhere_is_a_message(cli, experiment, depth):
    deep = "[" * depth + "]" * depth
    Path("model").mkdir()
    for name in ("deep.json", "deep.jsonnet", "model/archive.json"):
        Path(name).write_text(f'{{"seed": {deep}}}')
    assert "can't be read as an experiment" in cli("train", "deep.jsonnet", fails=True).err
    for arguments in (["train", "deep.json"], ["train", experiment, "--set", f"seed={deep}"], ["topics", "model"]):
        assert "levels deep" in cli(*arguments, fails=True).err
