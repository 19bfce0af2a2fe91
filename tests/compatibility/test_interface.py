"""A program written against a release keeps working, so nothing may leave interface.json."""

import json

import pytest

from tests.compatibility.surface import RECORD, surface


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
