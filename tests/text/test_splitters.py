import textwrap
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summkit.config.validation import resolve
from summkit.runtime.errors import SummkitError
from summkit.text import Candidates, Splitter
from summkit.text.splitting.rules import RuleSplitter
from tests.helpers import DOC, SENTENCES


def split(text, **options):
    return [text[start:end] for start, end in RuleSplitter(**options).split(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["FIG. 1 shows a hinge.", "It improves on U.S. Pat. No. 1,234,567 in two ways."],
        ["Rowan et al. [2011] report the same drift (see Fig. 3 and Eq. 2).", "We confirm it."],
        ["The gate stays shut.", "(Staff may use the side door.)", "Visitors wait outside."],
        ["the pump failed .", "crews fixed it ."],
        ["the pump failed.", "crews fixed it, e.g. the valve.", "it runs."],
        ["rowan et al . found drift ( fig . 2 ) .", "we confirm it ."],
        ["he said : `` it works . ''", "mr. rowan of the u.s. navy agreed ."],
        ["Dr. J. R. Rowan met Gov. Ash at 9 a.m. Monday.", "They left for the U.S.", "The trip took 2.5 days."],
        ['"Is it safe?" she asked.', '"No!"', "He waited... and left."],
        ["It was heated to 80° C. for an hour.", "It cooled to 20° C.", "The yield was 5 mg.", "pH was stable."],
        ["Cells were lysed.", "mRNA was extracted.", "It took 40 ms.", "Rowan said no.", "Ash agreed."],
        ["This claims priority to Ser. No. 12/345,678, filed Sept. 3, 2010.", "FIGS. 2A-2C show it."],
        ["E. coli grows fast (Rowan, J. Mol. Biol. 12:3. Reprinted 1990).", "It divides.[4]", "Yeast buds."],
        ["Add 5 cc. Ringer solution to it.", "Make it up to 50 cc.", "The rest is water."],
        ["See example.org/a.b for v1.2.3 of it.", "Мост закрыт.", "Ремонт идёт."],
    ],
)
def test_sentences_on_one_line(sentences):
    assert split(" ".join(sentences)) == sentences


def test_chinese_full_stops():
    assert split("桥关闭了。明天开放！") == ["桥关闭了。", "明天开放！"]


@pytest.mark.parametrize("width", [12, 20, 25, 30, 40, 50, 72])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_hard_wrapped_text(width, newline, mark):
    text = mark + newline.join(textwrap.wrap(DOC, width)) + newline
    assert [" ".join(sentence.split()) for sentence in split(text)] == SENTENCES


def test_a_wrap_before_a_name_or_a_dash_is_soft():
    text = (
        "The harbour board has told the operator\nNorthline that it must replace the pump\n- and soon. Nobody objected."
    )
    assert len(split(text)) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Ferry news\n\n{DOC}", ["Ferry news", *SENTENCES]),
        (f"Ferry news\n{DOC}", ["Ferry news", *SENTENCES]),
        ("To do:\n- fit the pump\n- test it\n* tell crews", ["To do:", "- fit the pump", "- test it", "* tell crews"]),
        ("1. Fit the pump\n2. Test it. Then rest.", ["1. Fit the pump", "2. Test it.", "Then rest."]),
        (
            "- fit the pump that arrived from the\n  depot\n- test it",
            ["- fit the pump that arrived from the\n  depot", "- test it"],
        ),
        ("methods\nwe fitted pumps .\nall of them ran .", ["methods", "we fitted pumps .", "all of them ran ."]),
        (
            "SUMMARY\nThe hinge comprises:\na pin;\ntwo leaves.",
            ["SUMMARY", "The hinge comprises:", "a pin;", "two leaves."],
        ),
    ],
)
def test_headings_bullets_and_lines_stand_alone(text, expected):
    assert split(text) == expected


def test_the_line_breaks_option():
    assert split("A pump\nhad failed.", line_breaks="always") == ["A pump", "had failed."]
    assert split("News\nA pump failed.\n\nMore", line_breaks="never") == ["News\nA pump failed.", "More"]


@pytest.fixture(scope="module", params=Splitter.list_available())
def splitter(request):
    return resolve(Splitter, request.param).build()


PIECES = [*"\n\n\r .!?\"'()-•…。\ufeff\t\x85", "Fig.", "al", "U.S.", "The", "pump", " . ", " 1. ", "''", "[2]", "é"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(st.characters(exclude_categories=["Cs"])))
def test_spans_are_ordered_and_lose_only_white_space(splitter, text):
    previous, outside = 0, ""
    for start, end in splitter.split(text):
        assert previous <= start < end
        assert text[start:end] == text[start:end].strip()
        outside += text[previous:start]
        previous = end
    assert not (outside + text[previous:]).replace("\ufeff", "").strip()


PHRASES = [
    "The pump failed",
    " the valve 12",
    " in (see",
    ")",
    " Dr",
    " Fig",
    " J",
    " etc",
    " biotechnol",
    "-al",
    " iv",
]


@given(
    st.lists(st.sampled_from([*PHRASES, *[". The", ". Smith", ". 3", ". it"] * 2, *PIECES]), min_size=12).map("".join)
)
def test_the_short_cut_for_plain_stops_changes_nothing(text):
    with mock.patch("summkit.text.splitting.rules._PLAIN_AFTER", len(text)):
        expected = split(text)
    assert split(text) == expected


def test_over_a_million_characters(splitter):
    assert len(splitter.split("The tide rose. " * 70_000)) == 70_000


def test_a_list_is_taken_as_already_split():
    document = Candidates.split(["One. Two.", " ", " Three"], RuleSplitter())
    assert document.text == "One. Two.\n \n Three"
    assert document.sentences == ["One. Two.", "Three"]


def test_a_document_past_the_limit_is_refused():
    with pytest.raises(SummkitError, match="10,000,001 characters"):
        Candidates.split("a" * 10_000_001, RuleSplitter())
