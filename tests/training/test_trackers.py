"""The trackers, with the real libraries and no network."""

import json
import struct
import sys
import threading
from pathlib import Path

import pytest
from registrable import Registrable
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import summkit
from summkit.config.public import public_config
from summkit.training.reading import load_experiment
from summkit.training.run_folder import code_of
from summkit.training.trackers import Tracker, feeding
from tests.helpers import metrics
from tests.training import ONE_STAGE, QUICK
from tests.training.test_resume import interrupt

NINE_STEPS = ONE_STAGE | {"stages.supervised": {"epochs": 3, "validate_every": 4}}
CURVE = "supervised/validation/rouge1"


@pytest.fixture
def offline(monkeypatch, tmp_path):
    settings = {"MLFLOW_DISABLE_TELEMETRY": "true", "WANDB_ERROR_REPORTING": "false", "WANDB_MODE": "offline"}
    settings |= {"MLFLOW_TRACKING_URI": f"sqlite:///{tmp_path}/mlflow.db"}
    settings |= {f"WANDB_{kind}_DIR": str(tmp_path / "home") for kind in ("CACHE", "CONFIG", "DATA")}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    for hook in ("exit", "excepthook"):  # wandb replaces both for good.
        monkeypatch.setattr(sys, hook, getattr(sys, hook))
    yield
    if wandb := sys.modules.get("wandb"):
        wandb.teardown()


@pytest.fixture
def recorder():
    """A tracker that keeps its calls, and does `trouble` before each."""

    @Tracker.register("recorder")
    class Recorder(Tracker):
        calls = []  # noqa: RUF012
        trouble = staticmethod(lambda method: None)

        def start(self, run):
            self.trouble("start")
            self.calls.append(("start", run))
            return "one"

        def log(self, step, figures):
            self.trouble("log")
            self.calls.append(("log", step, figures))

        def finish(self, status, scores):
            self.calls.append(("finish", status, scores))

        @classmethod
        def curve(cls):
            return [(call[1], call[2][CURVE]) for call in cls.calls if call[0] == "log" and CURVE in call[2]]

    yield Recorder
    del Registrable._registry[Tracker]["recorder"]


def logged_curve(run):
    return [(row["global_step"], pytest.approx(row["rouge1"])) for row in metrics(run, split="validation")]


def wandb_records(path):
    """Read the file that `wandb sync` uploads, which is a LevelDB log of protocol buffers."""
    from wandb.proto.wandb_internal_pb2 import Record

    content, place, pending = path.read_bytes(), 7, b""
    while (place := place + (left if (left := -place % 32768) < 7 else 0)) < len(content):
        _, size, kind = struct.unpack_from("<IHB", content, place)
        pending, place = pending + content[place + 7 : place + 7 + size], place + 7 + size
        if kind in (1, 4):  # A whole record, or its last piece.
            yield Record.FromString(pending)
            pending = b""


def values(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def test_each_tool_has_one_run_after_a_resume(offline, cli, experiment, planted, monkeypatch, tmp_path):
    options = {"output": "mine", "overrides": NINE_STEPS, "trackers": ["tensorboard", "mlflow", "wandb"]}
    monkeypatch.setattr(sys, "argv", ["summkit", "--endpoint", "http://ann:hunter2@127.0.0.1/v1"])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt(patch, 6)
        summkit.train(experiment, **options)
    from mlflow import MlflowClient

    client = MlflowClient()
    lab = [client.get_experiment_by_name("summkit").experiment_id]
    assert [each.info.status for each in client.search_runs(lab)] == ["KILLED"]
    run = summkit.train(experiment, **options, resume=True, precision="auto")
    curve, score = logged_curve(run.folder), run.results["scores"]["model"]["rouge1"]
    assert [step for step, _ in curve] == [4, 8, 9]

    board = EventAccumulator("mine/tensorboard").Reload()
    assert [(each.step, each.value) for each in board.Scalars(CURVE)] == curve
    assert board.Scalars("test/model/rouge1")[-1].value == pytest.approx(score)
    assert json.loads(board.Tensors("config/text_summary")[-1].tensor_proto.string_val[0])["seed"] == 1

    (stored,) = client.search_runs(lab)
    assert (stored.info.run_name, stored.info.status) == ("mine", "FINISHED")
    assert [(each.step, each.value) for each in client.get_metric_history(stored.info.run_id, CURVE)] == curve
    assert stored.data.metrics["test/model/rouge1"] == pytest.approx(score)
    assert (stored.data.params["model.embedding_size"], stored.data.params["data.path"]) == ("16", planted.name)

    files = sorted(Path("mine/wandb").glob("offline-run-*/*.wandb"), key=lambda path: path.stat().st_mtime_ns)
    records = [record for path in files for record in wandb_records(path)]
    starts = [record.run for record in records if record.HasField("run")]
    assert len(files) == 2 and len({(each.run_id, each.project, each.display_name) for each in starts}) == 1
    assert values(starts[0].config.update)["model"]["embedding_size"] == 16
    rows = [values(record.history.item) for record in records if record.HasField("history")]
    assert [(row["global_step"], row[CURVE]) for row in rows if CURVE in row] == curve
    assert [row["_step"] for row in rows] == list(range(len(rows)))
    assert values(each for record in records for each in record.summary.update)["test/model/rouge1"] == score

    sent = b"".join(path.read_bytes() for path in [*files, Path("mlflow.db"), *Path("mine/tensorboard").iterdir()])
    sentence = json.loads((planted / "test.jsonl").read_text().splitlines()[0])["summary"]
    assert not [each for each in ("hunter2", str(planted), sentence) if each.encode() in sent]

    client.delete_run(stored.info.run_id)
    summkit.train(experiment, **options | {"trackers": ["mlflow"]}, resume=True)
    (anew,) = client.search_runs(lab)
    assert [(each.step, each.value) for each in client.get_metric_history(anew.info.run_id, CURVE)] == curve


@pytest.mark.parametrize("method", ["start", "log"])
def test_a_failing_tracker_costs_nothing_and_catches_up(recorder, experiment, capsys, method):
    def trouble(called):
        if called == method:
            raise ConnectionError("no answer from http://ann:hunter2@127.0.0.1/api?key=hunter2")

    recorder.trouble = staticmethod(trouble)
    options = {"output": "run", "overrides": NINE_STEPS | QUICK, "trackers": ["recorder", "tensorboard"]}
    run = summkit.train(experiment, **options)
    assert "The tracker recorder failed: no answer from http://127.0.0.1/api. " in capsys.readouterr().err
    assert len(EventAccumulator("run/tensorboard").Reload().Scalars(CURVE)) == 3
    recorder.trouble = staticmethod(lambda _: None)
    summkit.train(experiment, **options, resume=True)
    assert recorder.curve() == logged_curve(run.folder)
    assert recorder.calls[-1][:2] == ("finish", "finished")
    assert recorder.calls[-1][2]["best/step"] == run.results["best"]["step"]


def test_a_tracker_that_hangs_is_left_behind(recorder, experiment, capsys, monkeypatch):
    monkeypatch.setattr(feeding, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(feeding, "PATIENCE_SECONDS", 0.05)
    recorder.trouble = staticmethod(lambda called: called == "log" and threading.Event().wait())
    assert summkit.train(experiment, overrides=QUICK, trackers="recorder").results["best"]
    assert "The tracker recorder failed: it does not answer." in capsys.readouterr().err


def test_rows_are_sent_as_they_come_and_once_when_the_log_is_cut_back(recorder, experiment, monkeypatch):
    def rows(*steps, loss):
        return "".join(
            json.dumps({"stage": "a", "split": "train", "global_step": n, "loss": loss}) + "\n" for n in steps
        )

    monkeypatch.setattr(feeding, "POLL_SECONDS", 0.01)
    logged = threading.Semaphore(0)
    recorder.trouble = staticmethod(lambda called: called == "log" and logged.release())
    spec = load_experiment(experiment, overrides={"trackers": ["recorder"]})
    with pytest.raises(OSError), feeding.tracking(spec.options["trackers"], spec, Path()):
        Path("metrics.jsonl").write_text(rows(1, 2, loss=1) + '{"stage": "a", "spl')
        assert logged.acquire(timeout=20) and logged.acquire(timeout=20)
        Path("metrics.jsonl").write_text(rows(1, loss=1) + rows(2, 3, loss=0.125))
        raise OSError
    expected = [("log", step, {"a/train/loss": loss}) for step, loss in [(1, 1), (2, 1), (3, 0.125)]]
    assert recorder.calls[1:] == [*expected, ("finish", "failed", {})]


@pytest.mark.parametrize(("buffers", "steps"), [(False, [1]), (True, [1, 1])])
def test_only_a_tracker_that_buffers_gets_its_rows_again_if_it_was_never_closed(recorder, experiment, buffers, steps):
    recorder.buffers, recorder.finish = buffers, lambda *_: sys.exit()
    Path("metrics.jsonl").write_text('{"stage": "a", "split": "train", "global_step": 1, "loss": 1}\n')
    trackers = load_experiment(experiment, overrides={"trackers": ["recorder"]}).options["trackers"]
    for _ in range(2):
        feeding.Feeds(trackers, {}, Path(), "run").end("failed")
    assert [call[1] for call in recorder.calls if call[0] == "log"] == steps


def test_a_study_of_light_runs_keeps_its_identity_when_the_trackers_change(recorder, cli, planted):
    study = ["study", "light", "--data", planted, "--set", "data.limit=12"]
    cli(*study, "--seeds", 1)
    assert not list(Path("study").rglob("tensorboard"))
    cli(*study, "--seeds", 2, "--tracker", "recorder")
    (_, run), (_, _, scores) = recorder.calls
    assert (run.name, run.config["seed"]) == ("light.seed2", 2)
    results = json.loads(Path("study/runs/light.seed2/results.json").read_text())
    assert scores["test/default_method/rouge2"] == results["scores"]["default_method"]["rouge2"]
    assert {each["name"]: each["runs"] for each in json.loads(cli("compare", "study", "--json").out)["systems"]}[
        "light"
    ] == 2


def test_a_trackers_code_is_no_part_of_a_runs_identity(recorder, experiment):
    plain, tracked = (load_experiment(experiment, overrides={"trackers": names}) for names in ([], ["recorder"]))
    assert code_of(plain) == code_of(tracked)


@pytest.mark.parametrize(("name", "package"), [("mlflow", "mlflow-skinny"), ("wandb", "wandb")])
def test_a_missing_library_is_named_before_any_work(cli, experiment, monkeypatch, name, package):
    monkeypatch.setitem(sys.modules, name, None)
    message = cli("train", experiment, "--tracker", name, fails=True).err
    assert f"summkit[{name}]" in message and package in message.splitlines()[-1].partition(" install ")[2]
    assert not list(Path().iterdir())


def test_a_public_config_has_no_secret_prompt_or_local_path():
    config = {
        "data": {"path": "/home/ann/my.csv", "test": r"C:\Users\ann\t.csv", "dsn": "postgres://ann:p@ss@db/x?pw=1"},
        "teacher": {"settings": {"prompt": "Like this: The pump failed."}, "api_key": "sk-1"},
        "plugins": ["/home/ann/mine.py", "~/other.py"],
        "model": {"backbone": "google-t5/t5-small", "max_tokens": 5, "token": None},
    }
    assert public_config(config) == {
        "data": {"path": "my.csv", "test": "t.csv", "dsn": "postgres://db/x"},
        "teacher": {"settings": {"prompt": "(hidden)"}, "api_key": "(hidden)"},
        "plugins": ["mine.py", "other.py"],
        "model": config["model"],
    }
