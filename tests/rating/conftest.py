"""A small study. Its texts are model-written, and its ratings are test data that no person made."""

from pathlib import Path

import pytest

from tests.chat.conftest import server
from tests.helpers import parse_rows, write_rows

__all__ = ["server"]
STUDY = ["walrus.jsonl", "heron.jsonl", "--data", "docs.jsonl"]


def write_study(count=4):
    """The walrus says that each pump failed, and the heron that it was mended. The heron's rows are in reverse."""
    ids = [f"log-{number}" for number in range(count)]
    write_rows(Path("docs.jsonl"), [{"id": id, "document": f"Pump {id} failed. It was mended."} for id in ids])
    write_rows(Path("walrus.jsonl"), [{"id": id, "summary": f"Pump {id} failed.\nOh dear."} for id in ids])
    write_rows(Path("heron.jsonl"), [{"id": id, "summary": f"Pump {id} was mended."} for id in reversed(ids)])


def study_app(systems=("walrus.jsonl", "heron.jsonl"), output="ratings.jsonl", token=None):
    from summkit.api.ratings.file import RatingsFile
    from summkit.api.ratings.pairs import read_pairs
    from summkit.server.rating_routes import rating_app

    pairs = read_pairs(systems, "docs.jsonl", None, None, {})
    return rating_app(pairs, RatingsFile(Path(output), pairs), token, False, ())


def saved():
    return parse_rows(Path("ratings.jsonl").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def study(in_scratch_folder):
    write_study()
