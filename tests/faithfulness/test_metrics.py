"""--metric faithfulness and --metric bertscore."""

import json
from pathlib import Path

import pytest
import transformers

from summkit import SummkitError
from summkit.metrics import Case
from summkit.metrics.bertscore import BertScore
from summkit.metrics.entailment import Entailment, load_entailment
from summkit.metrics.style import Faithfulness
from tests.helpers import DOC, write_rows

FILLER = "The harbour was calm all day. " * 3000


def figures(summary, document=DOC):
    return list(Faithfulness()(Case(summary, [], document)).values())


def test_entailment_is_what_the_pipeline_gives_one_by_one(classifier):
    pairs = [(DOC, "The pump failed."), ("A ferry.", "Crews stopped on Monday."), ("The pump.", "A new one.")]
    pipeline = transformers.pipeline("text-classification", classifier, top_k=None, truncation=True, device="cpu")
    results = (pipeline({"text": premise, "text_pair": claim}) for premise, claim in pairs)
    expected = [next(each["score"] for each in result if each["label"] == "ENTAILMENT") for result in results]
    assert Entailment(classifier, "cpu")(pairs) == pytest.approx(expected, abs=1e-5)
    assert max(expected) - min(expected) > 0.01


def test_a_classifier_of_something_else_is_refused():
    transformers.BertConfig().save_pretrained("other")
    with pytest.raises(SummkitError, match="no entailment model"):
        Entailment("other", "cpu")


def test_a_summary_is_as_faithful_as_its_weakest_sentence(judged):
    assert figures("A pump failed. The ferry stopped.") == [95, 100]
    assert figures("A pump failed. The ferry sank.") == [5, 50]
    assert figures("") == figures("A pump failed.", "") == [0, 0]


def test_the_documents_own_sentence_needs_no_model_but_a_piece_of_one_does(judged):
    assert (figures("a pump had failed ."), judged) == ([100, 100], [])
    figures("The pump failed.", "Nobody thinks that the pump failed.")
    assert judged == [("Nobody thinks that the pump failed.", "The pump failed.")]


@pytest.mark.parametrize("filler", [FILLER, FILLER.replace(".", "")], ids=["sentences", "no stops"])
def test_evidence_is_gathered_from_anywhere_in_a_long_document(judged, filler):
    document = f"{filler}A pump had failed. {filler}Crews fitted a spare overnight."
    assert figures("Crews fitted a spare pump.", document) == [95, 100]
    assert len(judged) == 1
    assert len(judged[0][0]) <= 1500


def test_a_doubt_brings_in_the_sentence_that_says_who(judged):
    figures("The captain sold it.", f"{FILLER}Ada Reed owned the ferry. She sold it. {FILLER}")
    assert ["Ada Reed" in premise for premise, _ in judged] == [False, True]


def test_a_number_that_the_document_lacks_lowers_the_odds_tenfold(monkeypatch):
    monkeypatch.setattr("summkit.metrics.entailment.load_entailment", lambda *_: lambda pairs: [0.8] * len(pairs))
    assert [figures(claim)[0] for claim in ("A pump broke.", "In all 7 pumps broke.")] == pytest.approx(
        [80, 100 * 0.4 / 1.4]
    )


def test_bertscore_equals_the_reference_package(classifier):
    import bert_score

    summaries = ["The ferry stopped.", "A new pump failed on Monday", "The pump. " * 20, "Crews."]
    references = [["The pump failed."], ["Crews stopped.", "A pump failed on Monday."], [DOC], ["Crews."]]
    precision, recall, f1 = bert_score.score(
        summaries, references, model_type=classifier, num_layers=2, batch_size=1, device="cpu"
    )
    metric = BertScore(model=classifier)
    for *case, expected in zip(summaries, references, zip(f1, precision, recall, strict=True), strict=True):
        assert list(metric(Case(*case)).values()) == pytest.approx([100 * float(each) for each in expected], abs=1e-3)
    assert set(metric(Case("", [DOC])).values()) == {0}


def test_another_model_gives_figures_of_another_name(cli, classifier):
    rows = write_rows(Path("rows.jsonl"), [{"document": DOC, "summary": "The pump failed."}])
    flags = [f"--metric={name}:{classifier}" for name in ("faithfulness", "bertscore")]
    other = json.loads(cli("score", rows, rows, *flags, "--json").out)["other"]
    assert other[f"bertscore:{classifier}"] == pytest.approx(100)
    assert 0 < other[f"faithfulness:{classifier}"] < 100
    assert "faithfulness" not in other


def test_a_line_break_does_not_cut_a_denial_from_its_claim(judged):
    figures("The captain was drunk.", "It is not true, the court found on Monday, that\nthe captain was drunk.")
    assert judged[0][0].startswith("It is not true")


def test_verifying_and_scoring_share_one_model(classifier):
    assert load_entailment(classifier, "cpu") is load_entailment(classifier, "CPU")
