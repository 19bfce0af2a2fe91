import textwrap
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import summkit
from summkit.documents import example
from summkit.summarizer.ranking import Ranking, RankingSummarizer
from summkit.text.splitting.rules import RuleSplitter
from tests.digests.reports import BRIDGE, OWN, REPORTS
from tests.helpers import DOC
from tests.languages.samples import SAMPLES, article

METHOD = summkit.load()
LENGTHS = [{}, {"sentences": 1}, {"sentences": 6}, {"words": 30}, {"words": 75}, {"ratio": 0.3}]


def texts_of(summary):
    return [each.text for each in summary.sentences]


def test_what_all_say_comes_first_and_is_said_once():
    assert METHOD.summarize_together(REPORTS, sentences=1).text in BRIDGE
    for length in ({"sentences": 5}, {"sentences": 100}, {"words": 1000}):
        assert sum(each in BRIDGE for each in texts_of(METHOD.summarize_together(REPORTS, **length))) == 1


def test_agreement_outweighs_one_source_that_insists():
    insisting = " ".join(
        f"The {each} zebra escaped from the Dunmore zoo again." for each in "old lame grey tall".split()
    )
    assert METHOD.summarize_together([insisting, *REPORTS], sentences=1).text in BRIDGE


@pytest.mark.parametrize("name", ["coverage", "lead"])
def test_each_sources_opening_is_an_opening(name):
    unrelated = [" ".join(own) for own in OWN]
    assert set(texts_of(summkit.load(name).summarize_together(unrelated, sentences=4))) == {own[0] for own in OWN}


def test_an_opening_leans_on_no_other_source():
    opening = "However, the Harwick bridge was closed to traffic by the storm on Tuesday."
    summary = summkit.load("lead").summarize_together([f"{opening} {OWN[0][0]}", REPORTS[1]], sentences=2)
    assert set(texts_of(summary)) == {opening, OWN[1][0]}


@settings(max_examples=40)
@given(
    st.permutations(REPORTS),
    st.lists(st.integers(0, 3), max_size=3),
    st.sampled_from(LENGTHS),
    st.sampled_from(["coverage", "lexrank", "lead"]),
)
def test_neither_order_nor_copies_change_it_and_its_offsets_are_true(order, copied, length, name):
    method, texts = summkit.load(name), [*(order[index] for index in copied), *order]
    summary = method.summarize_together(texts, **length)
    assert summary.text == method.summarize_together(REPORTS, **length).text != ""
    assert all(texts[each.source][each.start : each.end] == each.text for each in summary.sentences)
    assert len(summary.text.split()) <= length.get("words", 1000) and summary.warnings == []


def test_a_copy_counts_once_though_it_is_wrapped_or_has_a_headline():
    expected = METHOD.summarize_together(REPORTS, words=60).text
    wrapped = "\ufeff" + "\r\n".join(textwrap.wrap(REPORTS[0], 60))
    assert METHOD.summarize_together([wrapped, *REPORTS], words=60).text == expected
    headed = METHOD.summarize_together([*REPORTS, *(f"Storm {n}\n\n{REPORTS[0]}" for n in range(5))], sentences=1)
    assert headed.text in BRIDGE and headed.warnings[0].startswith(
        "Left out as nearly the same as a longer one: source 0, "
    )


def test_it_reads_source_by_source_from_an_opening():
    summary = METHOD.summarize_together(REPORTS, words=110)
    order = [each.source for each in summary.sentences]
    assert summary.sentences[0].start == 0 and order == sorted(order, key=order.index) and len(set(order)) > 2
    for source in order:
        starts = [each.start for each in summary.sentences if each.source == source]
        assert starts == sorted(starts)


def test_a_sentence_comes_after_the_one_that_it_leans_on():
    dangling = "It had carried twenty thousand commuters a day since the ferry closed."
    texts = [f"{OWN[0][0]} {BRIDGE[0]} {dangling}", f"{OWN[1][0]} Twenty thousand commuters a day need a way to work."]
    for count in range(1, 6):
        chosen = texts_of(METHOD.summarize_together(texts, sentences=count))
        assert dangling not in chosen or chosen[chosen.index(dangling) - 1] == BRIDGE[0]
    assert dangling in texts_of(METHOD.summarize_together(texts, focus="ferry", sentences=2))


@pytest.mark.parametrize("name", ["coverage", "lexrank", "lead"])
def test_a_focus_finds_what_only_one_source_says(name):
    (sentence,) = summkit.load(name).summarize_together(REPORTS, sentences=1, focus="pharmacists").sentences
    assert (sentence.text, sentence.source) == (OWN[2][1], 2)
    assert "does not mention 'volcano'" in METHOD.summarize_together(REPORTS, focus="volcano").warnings[0]


def test_one_document_is_summarized_as_it_is_alone():
    summary = METHOD.summarize_together(["", DOC, DOC], sentences=2)
    assert summary.text == METHOD.summarize(DOC, sentences=2).text
    assert ({each.source for each in summary.sentences}, summary.warnings) == (
        {1},
        ["Left out for having no words: source 0."],
    )


@pytest.mark.parametrize("texts", [[], ["", " * "]])
def test_a_set_without_words_is_empty(texts):
    summary = METHOD.summarize_together(texts)
    assert (summary.text, summary.warnings) == ("", ["The document is empty."])


def test_phrases_lists_and_run_on_text_have_a_digest():
    assert METHOD.summarize_together(["ferry times", "pump repairs"]).text
    assert texts_of(METHOD.summarize_together(REPORTS, words=3))[0].count(" ") == 2
    split = METHOD.summarize_together([OWN[0], OWN[1]], sentences=2)
    assert all("\n".join(OWN[each.source])[each.start : each.end] == each.text for each in split.sentences)
    endless = METHOD.summarize_together(["we went to the shop and " * 400, DOC])
    assert len(endless.text) < 600 and "runs on" in endless.warnings[0]


@pytest.mark.parametrize("code", ["de", "zh", "th", "ar"])
def test_other_languages(code):
    sentences = SAMPLES[code]["sentences"]
    texts = ["\n".join(sentences[n] for n in each) for each in ([1, 0, 5], [6, 0, 7], [4, 0, 2])]
    summary = METHOD.summarize_together(texts, sentences=3)
    assert summary.language == code and texts_of(summary).count(sentences[0]) == 1


def test_several_languages_are_each_read_by_their_own_rules():
    summary = METHOD.summarize_together([article("de"), article("zh"), REPORTS[0]], sentences=30)
    assert "found only within a language" in summary.warnings[0]
    assert set(texts_of(summary)) <= {*SAMPLES["de"]["sentences"], *SAMPLES["zh"]["sentences"], *OWN[0], BRIDGE[0]}


def test_what_is_no_set_or_too_large_is_refused(monkeypatch):
    for wrong in (DOC, {"a": DOC}, 7):
        with pytest.raises(summkit.SummkitError, match="takes a list of texts"):
            METHOD.summarize_together(wrong)
    with pytest.raises(summkit.SummkitError, match="not 7"):
        METHOD.summarize_together([DOC, 7])
    monkeypatch.setattr(example, "MAX_SET_CHARACTERS", 1000)
    with pytest.raises(summkit.SummkitError, match=r"The first 10 documents .* the limit for one digest is 1,000"):
        METHOD.summarize_together(iter(lambda: DOC, None))


def test_a_plugin_must_say_that_it_takes_several():
    class Last(RankingSummarizer):
        splitter = RuleSplitter()

        def rank(self, documents, length):
            return [Ranking(range(len(each.spans))[::-1], [1.0] * len(each.spans)) for each in documents]

    class Willing(Last):
        honours = frozenset({"sources"})

    with pytest.raises(summkit.SummkitError, match=r'honours = \{"sources"\}'):
        Last().summarize_together(REPORTS)
    (sentence,) = Willing().summarize_together(REPORTS, sentences=1).sentences
    assert REPORTS[sentence.source][sentence.start : sentence.end] == sentence.text


def test_of_copies_that_differ_in_form_the_same_one_is_read_in_any_order():
    titled = f"Storm hits valley\n\n{REPORTS[0]}"
    copies = [" ".join(titled.split()), titled.upper(), titled]
    expected = METHOD.summarize_together([titled, REPORTS[1]], words=60).text
    assert {METHOD.summarize_together([*each, REPORTS[1]], words=60).text for each in permutations(copies)} == {
        expected
    }


def test_fewer_sentences_than_asked_for_are_explained_and_news_is_no_repeat():
    summary = METHOD.summarize_together(REPORTS, sentences=15)
    assert summary.warnings == ["The digest has 13 of the 15 sentences asked for. The rest add too little."]
    texts = ["The Harwick bridge closed on Monday.", "The Harwick bridge reopened on Friday."]
    assert sorted(texts_of(METHOD.summarize_together(texts, sentences=2))) == texts


@pytest.mark.parametrize(
    ("focus", "text"),
    [("الاسعار", "ارتفعت الأسعار في المدينة هذا الشهر."), ("налогами", "Совет решил повысить налоги в новом году.")],
)
def test_a_source_in_another_script_keeps_its_stems_and_changes_no_english_choice(focus, text):
    summary = METHOD.summarize_together([*REPORTS, text], sentences=1, focus=focus)
    assert summary.text == text
    assert (
        METHOD.summarize_together([*REPORTS, text], sentences=2).text
        == METHOD.summarize_together(REPORTS, sentences=2).text
    )
