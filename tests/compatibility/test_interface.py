"""A program written against a release keeps working, so nothing may leave interface.json."""

import json
from dataclasses import field, make_dataclass

import pytest

from summkit.config.builtins import KINDS
from summkit.config.registry import base_class
from tests.compatibility.surface import RECORD, described, public_objects, surface


def missing(wanted, found):
    return [(owner, fact) for owner, facts in wanted.items() for fact in facts if fact not in found.get(owner, ())]


@pytest.fixture(scope="module")
def current():
    return surface()


def test_nothing_released_is_gone_or_changed(current):
    assert missing(json.loads(RECORD.read_text()), current) == []


def test_nothing_is_public_by_accident(current):
    advice = "If these are meant to be public for good, run: python -m tests.compatibility.surface"
    assert missing(current, json.loads(RECORD.read_text())) == [], advice


def test_every_kind_of_component_has_a_public_base_class():
    public = list(public_objects().values())
    assert [kind for kind in KINDS if base_class(kind) not in public] == []


TEXT, START, SCORE = "text", "start", ("score", float, 0.0)
NOTES = ("notes", list, field(default_factory=list))


@pytest.mark.parametrize(
    ("fields", "breaks"),
    [
        ([TEXT, START, SCORE, NOTES, ("page", int, None)], False),
        ([START, TEXT, SCORE, NOTES], True),
        ([TEXT, START, NOTES, SCORE], True),
        ([TEXT, START, ("page", int, None), SCORE, NOTES], True),
        ([TEXT, START, "page", SCORE, NOTES], True),
        ([TEXT, START, ("score", float, 1.0), NOTES], True),
        ([TEXT, START, SCORE, ("notes", set, field(default_factory=set))], True),
    ],
)
def test_a_dataclass_may_only_gain_optional_fields_at_its_end(fields, breaks):
    def facts(fields):
        return {owner: list(each) for owner, each in described("Row", make_dataclass("Row", fields))}

    assert bool(missing(facts([TEXT, START, SCORE, NOTES]), facts(fields))) == breaks
