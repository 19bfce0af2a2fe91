"""Abstracts of a given length, with a stand-in writer whose output can be traced to its input."""

from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summkit
from summkit.summarizer.model import Traits
from summkit.summarizer.writing.finishing import polished, whole_sentences
from summkit.summarizer.writing.planning import Capacity, Draft
from summkit.summarizer.writing.sources import SourceSelector, divided
from summkit.summarizer.writing.writer import WritingSummarizer
from summkit.text import Candidates
from summkit.text.evidence import gist, is_repeat
from summkit.text.splitting.rules import RuleSplitter
from summkit.text.structure.outline import prose_candidates
from tests.abstractive.models import abstractor, write_lively_backbone


def sentence(number):
    """Ten words, of which five stand nowhere else."""
    name = "".join("bcdfghklmn"[int(digit)] + "a" for digit in str(number))
    return f"A {name}ton crew {name}ed {name}er {name}ic {name}ish goods on board."


def text_of(count):
    return " ".join(map(sentence, range(count)))


class Echo(WritingSummarizer):
    """Writes the first two sentences of what it is given, and `extra`."""

    traits = Traits(readable=True)

    def __init__(self, extra="", extractor="coverage"):
        self.splitter = RuleSplitter()
        self.selector = extractor and SourceSelector(summkit.load(extractor), extractor)
        self.extra, self.jobs = extra, []

    def capacity(self):
        return Capacity(writes=20, reads=100, compression=2)

    def write_drafts(self, jobs, length, advance):
        self.jobs += jobs
        return [
            Draft(
                " ".join([*job.candidates.spoken(job.part)[:2], self.extra]),
                len(" ".join(job.candidates.spoken(job.part)).split()),
            )
            for job in jobs
        ]


@given(st.integers(1, 120), st.integers(1, 300), st.sampled_from(["coverage", None]))
def test_the_length_is_reached_and_never_passed(count, words, extractor):
    summary = Echo(extractor=extractor).summarize(text_of(count), words=words)
    size, reachable = len(summary.text.split()), min(words, 8 * count)
    assert min(0.8 * reachable, reachable - 12) <= size <= words
    assert len({each.text for each in summary.sentences}) == len(summary.sentences)
    assert any("words asked for" in each for each in summary.warnings) == (size < min(0.8 * words, words - 11))


@pytest.mark.parametrize("extractor", ["lexrank", None])
def test_the_parts_come_from_all_over_and_stay_in_order(extractor):
    text = text_of(100)
    starts = [each.start for each in Echo(extractor=extractor).summarize(text, words=480).sentences]
    assert starts == sorted(starts)
    assert starts[-1] > 0.8 * len(text)


@pytest.mark.parametrize("extra", ["Click here for more transfer news.", "A crew on board had goods from Oslo."])
def test_what_the_model_adds_to_a_part_is_left_out(extra):
    assert extra not in Echo(extra).summarize(text_of(60), words=200).text


def test_what_every_part_says_is_said_once():
    summary = Echo(sentence(0).replace(" on board", "")).summarize(text_of(60), words=100)
    assert summary.text.count(" baton") == 1 < len(summary.sentences)


def test_a_short_source_is_not_padded():
    summary = Echo().summarize(text_of(6), words=200)
    assert len(summary.text.split()) <= 60
    assert "only 60 words to draw on" in summary.warnings[-1]


def test_a_writer_that_has_nothing_new_is_not_asked_forever():
    writer = Echo()
    writer.write_drafts = lambda jobs, *_: writer.jobs.extend(jobs) or [Draft(sentence(0), 10) for _ in jobs]
    summary = writer.summarize(text_of(60), words=100)
    assert (summary.text, len(writer.jobs) <= 12) == (sentence(0), True)
    assert "nothing more that was new" in summary.warnings[-1]


def test_without_a_length_in_words_there_is_one_draft():
    writer = Echo()
    writer.summarize(text_of(60), sentences=9)
    assert [job.part for job in writer.jobs] == [None]


@given(st.lists(st.integers(1, 60), min_size=1, max_size=40), st.integers(1, 12))
def test_parts_are_runs_that_leave_nothing_out(sizes, count):
    document = Candidates.split(["word " * size for size in sizes], RuleSplitter())
    parts = divided(document, list(range(len(sizes))), count)
    assert list(chain(*parts)) == list(range(len(sizes)))
    assert all(parts)
    assert len(parts) <= count


def test_a_part_ends_with_its_section():
    sections = ["Methods", text_of(4), "Results", " ".join(map(sentence, range(4, 10)))]
    body = prose_candidates(Candidates.split("\n\n".join(sections), RuleSplitter()), readable=True, with_headings=False)
    assert list(map(len, divided(body, list(range(10)), 2))) == [4, 6]


def test_each_part_has_its_own_text_and_the_whole_documents_topics(tmp_path, monkeypatch):
    model, read = abstractor(write_lively_backbone(tmp_path, "bart")), []
    monkeypatch.setattr(model, "generate", lambda rows, search=None: read.extend(rows) or [[]] * len(rows))
    model.summarize(" ".join(f"The ferry {word} came." for word in map(sentence, range(30))), words=40)
    assert len(read) > 1
    assert all(row["bag_counts"].tolist() == [30] and len(row["source_ids"]) <= 48 for row in read)


def test_like_sentences_of_one_draft_are_both_kept():
    writer, text = Echo(), "The drug lowered blood pressure in men. The drug lowered blood pressure in women."
    writer.write_drafts = lambda jobs, *_: [Draft(text, 1000) for _ in jobs]
    assert len(writer.summarize(f"{text} {text_of(9)}", words=15).sentences) == 2


@pytest.mark.parametrize(
    ("later", "repeats"),
    [
        ("Northern region sales rose by 5 percent.", True),
        ("Sales in the northern region rose 40 percent.", False),
        ("Sales in the northern region didn't rise 5 percent.", False),
    ],
)
def test_another_number_or_a_denial_is_no_repeat(later, repeats):
    assert is_repeat(gist(later), gist("Sales in the northern region rose 5 percent.")) == repeats


def test_parts_that_are_all_about_something_else_are_not_printed():
    writer = Echo()
    writer.write_drafts = lambda jobs, *_: [Draft("I am sorry, I cannot help.", 10) for _ in jobs]
    summary = writer.summarize(text_of(60), words=100)
    assert all(each.text in text_of(60) for each in summary.sentences)
    assert any("its own sentences" in each for each in summary.warnings)


def test_parts_of_a_tokenized_source_are_set_as_sentences():
    sentences, _ = whole_sentences("The pump ( see below ) failed. it cost £ 5 . mRNA rose .", None, any_case=True)
    assert list(map(polished, sentences)) == ["The pump (see below) failed.", "It cost £5.", "mRNA rose."]
