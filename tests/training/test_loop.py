import json
import math
from pathlib import Path

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import summkit
from summkit.config.validation import resolve
from summkit.summarizer.models.archive import Archive
from summkit.summarizer.terms import Term
from summkit.training.group import Group
from summkit.training.schedules import Linear, Plateau
from summkit.training.stages import Stage, Step
from summkit.training.stages.supervised import Supervised
from summkit.training.update import Updater
from summkit.training.validation import Validator
from tests.helpers import DOC, metrics, tiny_setup, write_rows
from tests.training import QUICK


def script_validation(monkeypatch, scores):
    """Make the summarizing stages validate at `scores`. Returns the weights that each validation saw."""
    seen, validate, remaining = [], Validator.validate, iter(scores)

    def scripted(self, stage):
        if not stage.trains_summaries:
            return validate(self, stage)
        seen.append({name: weights.clone() for name, weights in self.model.state_dict().items()})
        return validate(self, stage) | {"rouge": next(remaining)}

    monkeypatch.setattr(Validator, "validate", scripted)
    return seen


def test_a_run_learns_and_records_itself(trained):
    assert trained.results["scores"]["model"]["rouge2"] > 95 > 60 > trained.results["scores"]["lead_3"]["rouge2"]
    assert list(dict.fromkeys(row["stage"] for row in metrics(trained.folder))) == [
        "topics",
        "supervised",
        "actor_critic",
    ]
    assert {"entropy", "value", "explained_variance", "sentences", "topic_kl"} <= metrics(
        trained.folder, split="train"
    )[-1].keys()
    board = EventAccumulator(str(trained.folder / "tensorboard")).Reload()
    logged = [row["rouge1"] for row in metrics(trained.folder, stage="supervised", split="validation")]
    assert [event.value for event in board.Scalars("supervised/validation/rouge1")] == pytest.approx(logged)


@pytest.mark.parametrize(
    ("scores", "best", "hand_over", "start", "other"),
    [([1, 5, 2, 3, 4, 4], 1, "last", 2, 1), ([1, 5, 2, 3, 6, 4], 4, "best", 1, 2)],
)
def test_the_archive_is_the_best_of_any_stage(experiment, monkeypatch, scores, best, hand_over, start, other):
    seen = script_validation(monkeypatch, scores)
    overrides = {"stages.supervised.validate_every": 1, "stages.actor_critic.validate_every": 1, "keep_best": 2}
    overrides |= {"stages.supervised.hand_over": hand_over, "final_split": None}
    run = summkit.train(experiment, output="run", overrides=overrides)
    torch.testing.assert_close(Archive(run.archive).weights(), seen[best], rtol=0, atol=0)
    assert len(list((run.folder / "checkpoints").iterdir())) == 3
    # Actor-critic's one small step began at the weights that were handed over.
    distances = [
        (seen[3]["fusion.merge.weight"] - seen[index]["fusion.merge.weight"]).abs().max() for index in (start, other)
    ]
    assert distances[0] < 2e-4 < distances[1]


def test_early_stopping_and_the_plateau(experiment, monkeypatch):
    script_validation(monkeypatch, [1, 3, 2, 3, 1, 99])
    stage = {"epochs": 9, "validate_every": 1, "patience": 3}
    run = summkit.train(experiment, output="run", overrides=QUICK | {"stages.supervised": stage})
    rates = [row["lr"] for row in metrics(run.folder, stage="supervised", split="train")]
    assert rates == pytest.approx([1e-3, 1e-3, 1e-3, 5e-4, 2.5e-4])


def test_schedules():
    assert [Linear(warmup=0.4).scale(step, 5, []) for step in range(5)] == pytest.approx([0.5, 1, 1, 2 / 3, 1 / 3])
    assert Plateau(factor=0.1, patience=2).scale(0, 9, [True, False, True, False, False, False]) == 0.1


@pytest.mark.parametrize(("documents", "steps"), [(1000, 320), (32_000, 3000), (1_000_000, 62_500)])
def test_the_plan_follows_the_size_of_the_corpus(documents, steps):
    def planned(**options):
        return resolve(Stage, {"type": "supervised", **options}).build(None).planned_steps(documents)

    assert planned(target_steps=3000, epoch_range=[2, 10]) == steps
    assert planned(epochs=1) == math.ceil(documents / 32)
    assert planned(max_steps=7) == 7


@pytest.mark.parametrize(("every", "intervals"), [(None, [26, 2000]), (0.25, [76, 2000]), (5000, [5000, 5000])])
def test_validations_come_after_so_many_steps_or_a_share_of_them(every, intervals):
    stage = resolve(Stage, {"type": "supervised", "validate_every": every}).build(None)
    assert [stage.validation_interval(steps) for steps in (302, 100_000)] == intervals


def test_the_topic_model_is_clipped_apart(planted):
    setup = tiny_setup(planted, {"stages.supervised": {"topic_weight": 1e6, "clip_norm": 0.01}})
    stage = setup.stages["supervised"]
    updater, norms = Updater(stage), []
    updater.optimizer.register_step_pre_hook(
        lambda *_: norms.extend(torch.cat([each.grad.flatten() for each in group]).norm() for group in updater.groups)
    )
    updater.update(updater.collate([setup.corpus.dataset("train", stage.featurizers())[0]]), Step(Group(), 0), 1)
    assert norms == pytest.approx([0.01, 0.01], rel=1e-3)


@pytest.mark.parametrize(
    ("fault", "message"), [(lambda x: x * math.nan, "'task' is nan"), (lambda x: (0 * x).sqrt(), "gradient")]
)
def test_a_non_finite_loss_stops_the_run_and_keeps_the_best_model(experiment, monkeypatch, fault, message):
    terms = Supervised.terms

    def diverging(self, rows, step):
        task = terms(self, rows, step)["task"]
        return {"task": Term(fault(task.total), task.count, 1) if step.progress > 0.5 else task}

    monkeypatch.setattr(Supervised, "terms", diverging)
    with pytest.raises(summkit.SummkitError, match=f"step 3 of stage supervised: .*{message}.*optimizer.lr"):
        summkit.train(experiment, output="run", overrides=QUICK | {"stages.supervised.validate_every": 1})
    assert all(weights.isfinite().all() for weights in summkit.load("run").parameters())


def test_a_divergence_between_logs_is_traced_to_its_step(experiment, monkeypatch):
    terms = Supervised.terms

    def diverging(self, rows, step):
        return terms(self, rows, step) | {"odd": Term(math.nan if step.progress > 0.3 else 0.0, 1)}

    monkeypatch.setattr(Supervised, "terms", diverging)
    with pytest.raises(summkit.SummkitError, match="step 4 of stage supervised: the loss term 'odd'"):
        summkit.train(experiment, output="run", overrides=QUICK | {"stages.supervised.epochs": 3})


def test_odd_rows_and_a_last_batch_of_one(experiment, capsys):
    rows = [
        {"document": text, "summary": "A pump failed."}
        for text in ["", "Yes.", DOC, "It is the one of them.", "?!", DOC * 2]
    ]
    for split in ("train", "validation"):
        write_rows(Path(f"data/{split}.jsonl"), rows)
    overrides = {f"stages.{name}.batch_size": 2 for name in ("topics", "supervised", "actor_critic")}
    run = summkit.train(experiment, data="data", output="run", overrides=overrides | {"model.word2vec": {}})
    assert "Skipped 1 train row(s) with an empty document" in capsys.readouterr().err
    assert all(math.isfinite(row["loss"]) and math.isfinite(row["topic_kl"]) for row in metrics(run.folder))
    assert (run.results["split"], run.results["scores"]["model"]["count"]) == ("validation", 5)


def test_the_resolved_config_repeats_the_run_and_its_seed_alone_decides_the_weights(experiment):
    first = summkit.train(experiment, output="first", overrides={"model.word2vec": {}, "model.dropout": 0.1})
    again = summkit.train("first/config.json", output="again", overrides={"cache": "empty"})
    other = summkit.train("first/config.json", output="other", overrides={"seed": 2, "final_split": None})
    weights = [(run.archive / "weights.safetensors").read_bytes() for run in (first, again, other)]
    assert weights[0] == weights[1] != weights[2]
    assert again.results["scores"] == first.results["scores"]
    configs = [json.loads((run.folder / "config.json").read_text()) | {"cache": None} for run in (first, again)]
    assert configs[0] == configs[1]


def test_fine_tuning_starts_from_the_weights_and_vocabularies(experiment, trained):
    data = write_rows(
        Path("new.jsonl"), [{"document": f"{DOC} It was day {n}.", "summary": "A pump failed."} for n in range(9)]
    )
    gentle = QUICK | {"stages.supervised.optimizer.lr": 1e-7}
    tuned = Archive(summkit.train(experiment, data=data, output="tuned", start_from=trained, overrides=gentle).archive)
    assert tuned.vocabularies() == Archive(trained.archive).vocabularies()
    torch.testing.assert_close(tuned.weights(), Archive(trained.archive).weights(), atol=1e-5, rtol=0)
    assert metrics(Path("tuned"))[0]["stage"] == "start"
    with pytest.raises(summkit.SummkitError, match="another shape"):
        summkit.train(experiment, output="wider", start_from=trained, overrides={"model.embedding_size": 20})


def test_fine_tuning_never_archives_a_worse_model(experiment, trained, monkeypatch):
    script_validation(monkeypatch, [9, 1, 1])
    run = summkit.train(experiment, output="run", start_from=trained, overrides={"final_split": None})
    torch.testing.assert_close(Archive(run.archive).weights(), Archive(trained.archive).weights(), atol=0, rtol=0)
