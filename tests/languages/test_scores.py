import json
from pathlib import Path

import pytest

from tests.helpers import DOC, SENTENCES, write_rows
from tests.languages.samples import SAMPLES, article


@pytest.fixture
def score(cli):
    def run(predictions, references, *options):
        write_rows(Path("p.jsonl"), [{"prediction": each} for each in predictions])
        write_rows(Path("r.jsonl"), [{"summary": each} for each in references])
        result = cli("score", "p.jsonl", "r.jsonl", "--json", *options)
        return json.loads(result.out) | {"err": result.err}

    return run


@pytest.mark.parametrize(
    ("code", "prediction", "reference", "rouge1"),
    [
        ("ru", "Новые мосты", "Новый мост на ремонте", 2 * 2 / 6),
        ("fr", "Les élèves arrivés", "Un élève est arrivé hier à la gare", 2 * 2 / 11),
        ("zh", "居民担心洪水", "居民担心施工会影响交通", 2 * 2 / 9),
        ("th", "เขื่อนใหม่", "เขื่อนจะยาวสามกิโลเมตร", 2 * 1 / 7),
        ("hi", "बाँध टूटा", "बाँध तीन किलोमीटर लंबा होगा।", 2 * 1 / 7),
    ],
)
def test_auto_scores_a_languages_stems_and_says_so(score, code, prediction, reference, rouge1):
    report = score([prediction], [reference])
    assert (report["rouge1"], report["err"]) == (pytest.approx(100 * rouge1), "")
    assert report["settings"]["tokenizer"] == code and f"|tokenizer:{code}|" in report["signature"]
    assert score([prediction], [reference], "--tokenizer", code) == report


def test_english_scores_are_those_of_the_english_tokenizer_even_with_a_welsh_row(score):
    welsh = "Mae angen i'r cyngor ddangos ewyllys gwleidyddol i godi pont newydd dros yr afon, meddai trigolion y dref."
    predictions, references = [*SENTENCES * 3, welsh[:50]], [*[DOC] * 12, welsh]
    assert score(predictions, references) == score(predictions, references, "--tokenizer", "english")


def test_each_row_of_a_mixed_set_has_its_own_tokenizer(score):
    references = [DOC] * 20 + [article("zh")]
    report = score(references, references)
    assert (report["rouge2"], report["settings"]["tokenizer"]) == (100, "english+zh")


def test_a_headline_is_scored_as_its_set_is(score):
    references = [*SAMPLES["ja"]["sentences"], "大桥关闭"]
    assert score(references, references)["settings"]["tokenizer"] == "ja"


def test_only_the_references_choose_the_tokenizer(score):
    report = score([article("de")], [DOC])
    assert report["settings"]["tokenizer"] == "english"


def test_duc2004_multi_is_the_recall_of_100_words_over_all_references(score):
    words = [f"w{number}" for number in range(130)]
    references = [" ".join(words[:40]), " ".join(words[90:130]), " ".join(["x"] * 100 + words[:20])]
    report = score([" ".join(words)], [references], "--protocol", "duc2004_multi")
    assert report["rouge1"] == pytest.approx(100 * (40 + 10 + 0) / (40 + 40 + 100))
    assert report["rouge2"] == pytest.approx(100 * (39 + 9 + 0) / (39 + 39 + 99))
    assert "measure:recall" in report["signature"] and "first_words:100" in report["signature"]
