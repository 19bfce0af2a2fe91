"""Win rates and agreement, against published values and other libraries."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import summkit
from summkit.metrics.preferences import cohen, fleiss, win_rate
from tests.helpers import write_rows


def rating(rater, id, preferred, shown="ab", by="person"):
    about = {"rater": rater, "labelled_by": by, "id": id, "criterion": "fluency"}
    return about | {"shown": list(shown), "preferred": preferred, "fingerprint": f"texts {id}"}


def compared(cli, rows, *flags, **options):
    return cli("compare", "--ratings", write_rows(Path("ratings.jsonl"), rows), *flags, **options)


def test_the_interval_is_agresti_coulls_and_copies_of_a_rater_do_not_narrow_it():
    votes = np.array([[1, 0, 0]] * 15 + [[0, 0, 1]] * 5)
    # The centre is (15 + 1.9207) / 23.8415 = 0.7097, and the margin 1.96 * sqrt(0.7097 * 0.2903 / 23.8415) = 0.1822.
    assert win_rate(votes) == win_rate(votes * 5) == pytest.approx((0.75, 0.5275, 0.8919), abs=1e-4)
    assert win_rate(votes[:3])[1] < 0.5


@pytest.mark.parametrize(("documents", "rate"), [(10, 0.5), (30, 0.8), (100, 0.6)])
def test_the_interval_covers_the_truth_when_raters_of_a_document_think_alike(documents, rate):
    generator, covered = np.random.default_rng(0), 0
    for leaning in generator.beta(rate, 1 - rate, (1000, documents)):
        chances = np.column_stack([0.8 * leaning, np.full(documents, 0.2), 0.8 * (1 - leaning)])
        _, low, high = win_rate(generator.multinomial(generator.integers(1, 6, documents), chances))
        covered += low <= 0.8 * rate + 0.1 <= high
    assert 935 <= covered <= 990


def test_the_kappas_equal_those_of_nltk_and_scikit_learn():
    from nltk.metrics.agreement import AnnotationTask

    generator = np.random.default_rng(0)
    labels = np.where(generator.random((4, 50)) < 0.6, generator.choice(3, 50, p=[0.6, 0.1, 0.3]), [[0], [1], [2], [0]])
    task, votes = AnnotationTask([(*place, label) for place, label in np.ndenumerate(labels)]), np.eye(3)[labels]
    assert fleiss(votes.sum(0)) == pytest.approx((task.avg_Ao(), task.pi()))
    assert cohen(*votes[:2]) == pytest.approx((np.mean(labels[0] == labels[1]), cohen_kappa_score(*labels[:2])))
    assert fleiss(np.array([[2, 0, 0], [3, 0, 0]])) == (1, None)


ROWS = [
    *(rating("Ann", id, choice) for id, choice in [(1, "b"), (2, "a"), (3, "tie")]),
    *(rating("Bo", id, choice, "ba") for id, choice in [(1, "a"), (2, "b")]),
    rating("ann", 1, "a"),
    *(rating("Ann", id, choice, "ab", "model") for id, choice in [(1, "b"), (2, "a"), (3, "a"), (4, "a")]),
    *(rating("Ann", id, choice, "ba", "model") for id, choice in [(1, "b"), (2, "a"), (3, "b"), (4, None)]),
]


def test_a_correction_replaces_an_answer_and_a_judge_is_kept_apart(cli):
    result = json.loads(compared(cli, ROWS, "--json").out)
    people, judge = (group["criteria"]["fluency"] for group in (result["people"], *result["judges"]))
    assert [people["systems"]["a"][key] for key in ("wins", "ties", "losses")] == [3, 1, 1]
    assert [each["mean"] for each in people["systems"].values()] == pytest.approx([200 / 3, 100 / 3])
    assert people["agreement"] == {"documents": 2, "percent": 50, "kappa": pytest.approx((0.5 - 0.625) / 0.375)}
    assert list(result["people"]["raters"].values()) == [3, 2]
    assert [judge["systems"]["a"][key] for key in ("wins", "ties", "losses", "mean")] == [1, 1, 1, 50]
    assert [judge[key] for key in ("consistency", "chose_first", "unusable")] == pytest.approx([200 / 3, 500 / 7, 1])
    assert judge["agreement"] == {"documents": 3, "percent": 50, "kappa": pytest.approx(0.25)}
    text = " ".join(compared(cli, ROWS).out.split())
    assert "fluency a 3 3 1 1 66.7%" in text and "the judge Ann, model-labelled" in text


def test_python_and_the_other_formats_give_the_same(cli):
    rows = [row | {"rater": "R&D"} if row["labelled_by"] == "model" else row for row in ROWS]
    assert r"the judge R\&D, model-labelled" in compared(cli, rows, "--format", "latex").out
    assert "people,person,fluency,a,3,3,1,1,66.6667," in compared(cli, rows, "--format", "csv").out
    found = summkit.compare(ratings="ratings.jsonl")
    assert (found.people["a"]["fluency"].mean, found.judges["R&D"]["a"]["fluency"].mean) == pytest.approx((200 / 3, 50))
    assert "| fluency | a | 3 | 3 | 1 | 1 | 66.7% |" in found.to_table("markdown")
    assert "Give --ratings alone" in compared(cli, rows, "heron.jsonl", fails=True).err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no ratings yet"),
        ([*ROWS, rating("Cy", 9, "c", "ac")], "mixes ratings of a, b, c"),
        ([*ROWS, ROWS[0] | {"fingerprint": "other"}], "different texts for '1'"),
        ([ROWS[0], rating("Cy", 1, "c")], "line 2: `shown` must be"),
        ([ROWS[0] | {"labelled_by": None}], "line 1 is no rating: `labelled_by`"),
    ],
)
def test_a_mixed_or_broken_file_is_refused(cli, rows, message):
    assert message in compared(cli, rows, fails=True).err
