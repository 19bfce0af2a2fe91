"""--verify and --grounded."""

from pathlib import Path

import numpy as np
import pytest

import summkit
from summkit.abstractive.beam_search import BANNED
from summkit.summarizer.writing.planning import Draft
from tests.abstractive.models import abstractor, random_rows, write_lively_backbone
from tests.abstractive.test_checkpoints import another_family
from tests.helpers import DOC, parse_rows, write_rows
from tests.summarizer.test_planning import Echo


class Scripted(Echo):
    def __init__(self, text="A pump failed. The ferry sank on Monday.", others=()):
        super().__init__()
        self.text, self.others, self.asked = text, list(others), 0

    def write_drafts(self, jobs, length, advance):
        return [Draft(self.text, 1000) for _ in jobs]

    def alternatives(self, body, length):
        self.asked += 1
        return self.others


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr("summkit.api.jobs.predicting.load_summarizer", lambda *_: Scripted())


def test_support_shows_in_every_format(cli, judged, scripted):
    def shown(format):
        return cli("summarize", "--verify", "--format", format, stdin=DOC.encode())

    assert shown("text").out == "[supported 95%] A pump failed.\n[not supported 5%] The ferry sank on Monday.\n"
    assert "support 1 of the 2" in shown("text").err
    assert [each["support"] for each in parse_rows(shown("jsonl").out)[0]["sentences"]] == [0.95, 0.05]
    assert '<span class="place weak">not supported 5%</span>' in shown("html").out
    assert "support" not in cli("summarize", "--format", "jsonl", stdin=DOC.encode()).out


def test_an_extract_is_supported_without_a_model():
    summary = summkit.load().summarize(DOC, words=3, grounded=True, verifier="no/such-model")
    assert [each.support for each in summary.sentences] == [1.0]
    assert summkit.load().summarize("", verify=True).sentences == []
    with pytest.raises(summkit.SummkitError, match="Add one of those"):
        summkit.load().summarize(DOC, verifier="some/model")


@pytest.mark.parametrize(
    ("others", "text", "replacement"),
    [
        (["The ferry exploded.", "Service resumes.", "The ferry stopped."], "The ferry stopped.", "candidate"),
        (["The ferry exploded."], "The ferry stopped on Monday.", "extract"),
    ],
)
def test_an_unsupported_sentence_gives_way(judged, others, text, replacement):
    first, second = Scripted(others=others).summarize(DOC, grounded=True).sentences
    assert (first.text, first.replacement, second.text, second.replacement) == (
        "A pump failed.",
        None,
        text,
        replacement,
    )
    assert (DOC[second.start : second.end], second.support >= 0.5) == ("The ferry stopped on Monday.", True)


def test_nothing_more_is_written_where_all_is_supported(judged):
    model = Scripted("A pump failed.")
    assert (model.summarize(DOC, grounded=True).warnings, model.asked) == ([], 0)


def test_a_missing_name_is_replaced_even_if_the_model_believes_it(monkeypatch):
    monkeypatch.setattr("summkit.metrics.entailment.load_entailment", lambda *_: lambda pairs: [0.999] * len(pairs))
    summary = Scripted("The ferry to Oslo stopped.").summarize(DOC, grounded=True)
    assert summary.text == "The ferry stopped on Monday."
    assert summary.warnings == [
        "Sentences that the document did not seem to support: 1 replaced by the document's own."
    ]


@pytest.mark.parametrize(
    ("written", "words", "expected"),
    [
        ("A pump failed. The pump exploded.", None, "A pump failed."),
        ("A pump failed. Aliens landed.", None, "A pump failed."),
        ("A pump failed. Ferry sank.", 6, "A pump failed."),
        ("Aliens landed.", None, "The ferry stopped on Monday."),
        ("Crews slept.", 3, "Crews fitted a"),
    ],
)
def test_grounding_keeps_the_length_repeats_nothing_and_leaves_something(judged, written, words, expected):
    assert Scripted(written).summarize(DOC, grounded=True, words=words).text == expected


def test_evaluate_counts_what_became_extracts(cli, judged, scripted):
    rows = write_rows(Path("rows.jsonl"), [{"document": DOC, "summary": "The ferry stopped."}] * 2)
    assert "2 supported as written, 2 replaced by the document's own" in cli("evaluate", "m", rows, "--grounded").err


def test_rows_that_were_not_verified_are_not_kept_for_a_job_that_is(cli):
    command = ["summarize", write_rows(Path("rows.jsonl"), [{"document": DOC}]), "-o", "out.jsonl", "--resume"]
    cli(*command)
    cli(*command, "--verify")
    assert parse_rows(Path("out.jsonl").read_text())[0]["sentences"][0]["support"] == 1


@pytest.mark.parametrize("ours", [True, False], ids=["our search", "transformers'"])
def test_a_banned_token_is_in_no_beam(ours):
    model = abstractor(write_lively_backbone(Path("m"), "bart")) if ours else summkit.load(another_family(Path("m")))
    rows = random_rows(2)
    usual = [[token for token in ids if token > 4] for ids in model.generate(rows)]
    barred = [row | {BANNED: np.array(ids)} for row, ids in zip(rows, usual, strict=True)]
    for ids, beams in zip(usual, model.hypotheses(barred, model.search), strict=True):
        assert ids
        assert len(beams) > 1
        assert not any(set(ids) & set(written) for _, written in beams)


def test_a_real_writer_and_verifier_leave_only_what_is_supported(classifier):
    model = abstractor(write_lively_backbone(Path("m"), "bart"))
    summary = model.summarize(DOC, grounded=True, verifier=classifier)
    assert summary.sentences
    assert all(each.support >= 0.5 for each in summary.sentences)
