import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from summkit.config.experiment_files import read_experiment, to_jsonnet
from summkit.config.overrides import apply_overrides, parse_overrides
from summkit.runtime.errors import SummkitError

KEYS = st.sampled_from(["a", "b", "c", "type", "local", "two words"])
LEAVES = (
    st.integers(-9, 9) | st.booleans() | st.text("ab =.'\"\\é", max_size=4) | st.lists(st.integers(0, 9), max_size=2)
)
TREES = st.dictionaries(
    KEYS, st.recursive(LEAVES, lambda inner: st.dictionaries(KEYS, inner, min_size=1), max_leaves=5), min_size=1
)


def leaves(tree, prefix=""):
    found = {}
    for key, value in tree.items():
        found |= leaves(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return found


@settings(max_examples=30)
@given(TREES, LEAVES, st.data())
def test_an_override_changes_its_own_value_and_nothing_else(tree, value, data):
    key = data.draw(st.sampled_from(sorted(leaves(tree))))
    original = copy.deepcopy(tree)
    edited = apply_overrides(tree, parse_overrides([f"{key}={json.dumps(value)}"]))
    assert leaves(edited.config) == leaves(original) | {key: value}
    assert tree == original


def test_values_are_json_or_bare_strings():
    assignments = ["a=1e-3", "b=twd", "c=null", "d=[3, 4]", "e=x=y", 'f="7"', "g = true"]
    assert parse_overrides(assignments) == {
        "a": 0.001,
        "b": "twd",
        "c": None,
        "d": [3, 4],
        "e": "x=y",
        "f": "7",
        "g": True,
    }
    with pytest.raises(SummkitError, match="KEY=VALUE"):
        parse_overrides(["seed"])


def test_an_object_merges_into_its_block():
    assert apply_overrides({"a": {"b": 1, "c": 2}}, {"a": {"b": 3}}).config == {"a": {"b": 3, "c": 2}}


def test_written_jsonnet_reads_back(tmp_path):
    tree = {"local": {"two words": [1, "é'\""], "empty": {}}, "plain": None, "rate": 1e-4}
    (tmp_path / "a.jsonnet").write_text(to_jsonnet(tree))
    assert read_experiment(tmp_path / "a.jsonnet") == tree
