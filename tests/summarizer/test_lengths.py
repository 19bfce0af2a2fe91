"""The length rules, for a training-free method and a trained model alike."""

import itertools
import math
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summkit
from summkit.summarizer import Length, Ranker
from summkit.text import Candidates, Document
from summkit.text.run_on import in_pieces
from tests.helpers import DOC, SENTENCES


@pytest.fixture(scope="module", params=["lead", "coverage", "lexrank", "trained"])
def summarizer(request, trained):
    return summkit.load(trained if request.param == "trained" else request.param)


@pytest.mark.parametrize(("asked", "expected"), [(1, 1), (2, 2), (3, 3), (10, 4)])
def test_an_exact_count_verbatim_and_in_order(summarizer, asked, expected):
    sentences = summarizer.summarize(DOC, sentences=asked).sentences
    texts = [sentence.text for sentence in sentences]
    assert len(texts) == expected
    assert texts == [sentence for sentence in SENTENCES if sentence in texts]
    assert all(DOC[each.start : each.end] == each.text and math.isfinite(each.score) for each in sentences)


def test_a_count_past_what_the_model_reads_or_picks(summarizer):
    assert len(summarizer.summarize("The tide rose. " * 100, sentences=90).sentences) == 90


def test_a_small_ratio_gives_one_whole_sentence(summarizer):
    assert summarizer.summarize(DOC, ratio=0.1).text in SENTENCES
    assert summarizer.summarize(DOC, ratio=1).text.splitlines() == SENTENCES


@pytest.mark.parametrize("words", range(4, 21))
def test_words_are_a_ceiling_filled_with_whole_sentences(summarizer, words):
    summary = summarizer.summarize(DOC, words=words)
    assert words / 2 - 1 < len(summary.text.split()) <= words
    assert set(summary.text.splitlines()) <= set(SENTENCES)
    assert not summary.warnings


def test_a_sentence_is_cut_only_if_none_fits(summarizer):
    text = "  " + " ".join(f"w{index}" for index in range(400))
    summary = summarizer.summarize(text, words=30)
    (sentence,) = summary.sentences
    assert sentence.text == text[sentence.start : sentence.end] == " ".join(text.split()[:30])
    assert "cut" in summary.warnings[0]


def test_a_heading_that_fits_is_no_summary(summarizer):
    words = [f"w{index}" for index in range(400)]
    text = f"Transcript\n\n{' '.join(words)}"
    summary = summarizer.summarize(text, words=30)
    assert summary.text.split() == words[:30]
    assert "cut" in summary.warnings[0]
    assert summarizer.summarize(f"Introduction\n\n{DOC}", ratio=0.1).text in SENTENCES


@pytest.mark.parametrize("text", [None, math.nan, DOC.encode(), {"document": DOC}, [DOC, None]])
def test_only_text_is_summarized(text):
    with pytest.raises(summkit.SummkitError, match="text or a list of sentences"):
        summkit.load().summarize(text)


def test_a_million_characters(summarizer):
    assert summarizer.summarize("The tide rose. " * 70_000, sentences=1).text == "The tide rose."


def test_many_is_lazy_and_keeps_order_and_empty_texts(summarizer):
    texts = itertools.cycle([DOC, " ", "Yes.", ["Given. As one."]])
    summaries = list(itertools.islice(summarizer.summarize_many(texts, sentences=4), 4))
    assert [summary.text for summary in summaries] == ["\n".join(SENTENCES), "", "Yes.", "Given. As one."]
    assert [bool(summary.warnings) for summary in summaries] == [False, True, False, False]


@pytest.mark.parametrize(
    "limits", [{"sentences": 0}, {"words": -1}, {"ratio": 20}, {"sentences": 1.5}, {"sentences": 1, "words": 9}]
)
def test_impossible_limits(summarizer, limits):
    with pytest.raises(summkit.SummkitError):
        summarizer.summarize(DOC, **limits)


def test_the_unread_end_is_reported_and_can_be_reached(trained):
    text = "The tide dock. " * 5 + "Notably ferry crane."
    cut = summkit.load(trained, overrides={"model.max_sentences": 4}).summarize(text, sentences=1)
    assert "first 4 of 6 sentences" in cut.warnings[0]
    whole = summkit.load(trained, overrides={"model.max_sentences": 6}).summarize(text, sentences=1)
    assert (whole.text, whole.warnings) == ("Notably ferry crane.", [])


def test_lead_takes_three_and_skips_what_would_pass_a_budget():
    lead = summkit.load("lead")
    assert lead.summarize(DOC).text.splitlines() == SENTENCES[:3]
    assert lead.summarize(DOC, words=13).text.splitlines() == [*SENTENCES[:2], SENTENCES[3]]


def test_the_oracle_finds_the_reference_and_needs_one():
    oracle = summkit.load("oracle")
    document = Candidates.split(DOC, oracle.splitter, ["Service resumed Friday after a pump failed."])
    for length, expected in [(Length(), [1, 3]), (Length(sentences=1), [1]), (Length(words=8), [1, 3])]:
        (summary,) = oracle.summarize_documents([document], length)
        assert summary.text.splitlines() == [SENTENCES[index] for index in expected]
    with pytest.raises(summkit.SummkitError, match="only in evaluate"):
        oracle.summarize(DOC)


@pytest.mark.parametrize(("count", "gap"), [(400, " "), (18_000, " "), (5000, "")])
@pytest.mark.parametrize("limit", [{}, {"sentences": 2}, {"ratio": 0.005}])
def test_a_text_without_stops_gives_a_summary_of_ordinary_length(summarizer, count, gap, limit):
    text = gap.join(f"w{index % 900}" for index in range(count))
    summary = summarizer.summarize(text, **limit)
    assert 0 < len(summary.text) < 800 and "without a sentence end" in summary.warnings[0]
    assert all(text[each.start : each.end] == each.text for each in summary.sentences)
    assert not gap or set(summary.text.split()) <= set(text.split())


RUN_ON = " ".join(f"w{index}" for index in range(900))


@pytest.mark.parametrize("text", ["\n\n".join([RUN_ON] * 20), [f"{RUN_ON}. And {RUN_ON}"]], ids=["paragraphs", "item"])
def test_other_shapes_of_text_without_stops(summarizer, text):
    summary = summarizer.summarize(text, sentences=3)
    assert 0 < len(summary.text) < 800 and any("without a sentence end" in each for each in summary.warnings)


@given(st.lists(st.sampled_from(["a", "bc", "茶" * 200, " ", "\n", " " * 190]), max_size=30))
def test_pieces_lose_no_character(parts):
    text = "word " * 300 + "".join(parts)
    document = Candidates(Document(text), [(0, len(text.rstrip()))])
    pieces = in_pieces(document, mock.Mock(split=lambda text: [(0, len(text))])).sentences
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= 180 and piece == piece.strip() for piece in pieces)


@pytest.mark.parametrize(("text", "marks"), [(" ", ""), ("* * *", "* * *"), (["", "..."], "...")])
def test_a_document_without_words(summarizer, text, marks):
    summary = summarizer.summarize(text)
    assert summary.text == (marks if isinstance(summarizer, Ranker) else "")
    assert len(summary.warnings) == 1
