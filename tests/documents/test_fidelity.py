"""The benchmark of kept words forgives typesetting, and no loss."""

import pytest

from benchmarks.fidelity import compare


@pytest.mark.parametrize(
    ("reference", "ours", "missing"),
    [
        ("The ﬁrst pas-\nsen\ngers, well-\nknown", "the first passengers, well-known", {}),
        ("渡轮周\n一停运", "渡轮周一停运", {}),
        ("خالل المشكالت", "خلال المشكلات", {}),
        ("渡轮停运", "渡轮", {"停": 1, "运": 1}),
        ("no, no, no", "no", {"no": 2}),
        ("ten days", "tendays", {"ten": 1, "days": 1}),
        ("passengers", "passen- gers", {"passengers": 1}),
        ("50 µg", "50 g", {"μg": 1}),
    ],
    ids=range(8),
)
def test_the_missing_words(reference, ours, missing):
    assert compare(reference, ours)[1] == missing
