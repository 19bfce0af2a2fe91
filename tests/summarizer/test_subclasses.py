"""What a subclass of `Summarizer` or of `Language` can rely on."""

import dataclasses
import re

import pytest

import summkit
from summkit.summarizer import Candidates, Length, Options, Sentence, Summarizer, Summary
from summkit.text import Document, Language
from summkit.text.document import MAX_CHARACTERS

TEXT = "The harbour pump failed on Monday. Engineers fitted a new valve to the pump within a day."


class Opening(Summarizer):
    def summarize_batch(self, documents, length):
        texts = (" ".join(each.text.split()[: length.word_budget(each.text)]) for each in documents)
        return [Summary([Sentence(text, 0, len(text), 1.0)]) for text in texts]


def test_a_summarizer_that_selects_for_itself_can_turn_a_ratio_into_words():
    assert Opening().summarize(TEXT, ratio=0.25).text == "The harbour pump failed"
    assert Length(ratio=0.29).word_budget("word " * 100) == 29


def test_it_follows_only_what_its_own_class_honours():
    class Focused(Opening):
        honours = frozenset({"focus"})

    class Changed(Focused):
        pass

    assert Focused().summarize(TEXT, focus="valve").focus == "valve"
    with pytest.raises(summkit.SummkitError, match="Changed can't follow a focus"):
        Changed().summarize(TEXT, focus="valve")


def test_a_language_needs_to_keep_only_its_code():
    @Language.register("x-clauses")
    class Clauses(Language):
        stop_words = frozenset({"the"})

        def __init__(self, code):
            self.code = code

        def sentence_ends(self, passage):
            return [found.end() for found in re.finditer(";", passage)]

    try:
        summary = summkit.load("lead").summarize("The pump failed; it was old", language="x-clauses", sentences=1)
    finally:
        del Language._registry[Language]["x-clauses"]
    assert (summary.text, summary.language) == ("The pump failed;", "x-clauses")


@pytest.mark.parametrize(
    ("language", "lines", "picked"),
    [
        ("en", ["What kind of pump is this?", "A pump in the town harbour", "and a good deal more besides"], [2]),
        ("de", ["Was ist das für eine Pumpe?", "Eine Pumpe im Hafen der Stadt", "und noch viel mehr dazu"], [0, 1, 2]),
    ],
)
def test_the_language_says_whether_a_question_makes_short_lines_headings(language, lines, picked):
    summary = summkit.load().summarize("\n\n".join(lines), language=language, sentences=3)
    assert summary.text.splitlines() == [lines[index] for index in picked]


def test_a_blank_language_is_detected():
    summary = summkit.load().summarize(Document(TEXT, language=""))
    assert (summary.language, summary.warnings) == (None, [])


def test_a_document_that_is_too_large_has_a_number_only_among_several():
    large = "a" * (MAX_CHARACTERS + 1)
    with pytest.raises(summkit.SummkitError, match=r"^The document has 10,000,001 characters"):
        Opening().summarize(large)
    with pytest.raises(summkit.SummkitError, match=r"^Document 1 has 10,000,001 characters"):
        list(Opening().summarize_many([TEXT, large]))


@pytest.mark.parametrize("public", [Candidates, Document, Options, Sentence, Summary])
def test_the_reference_describes_every_field(public):
    described = re.findall(r"^ +(\w+): \S", public.__doc__, re.MULTILINE)
    assert described == [each.name for each in dataclasses.fields(public)]
