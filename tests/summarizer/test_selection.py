"""An extract reads as a passage, whichever summarizer chose it."""

import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import summkit
from summkit.data.shard import Shard
from summkit.documents.formats.reading import read_document
from summkit.extractive.methods.extract_search import ExtractSearch, Room
from summkit.summarizer import Length, Sentence, Summarizer, Summary
from summkit.testing.planted import THEMES
from summkit.text import Candidates
from summkit.text.structure.outline import prose_candidates
from tests.helpers import DOC, SENTENCES

WORDS = [word for words in THEMES.values() for word in words]
OPENINGS = ["We saw a", "We saw a", "However, we saw a", "These had a", "We list:"]
TITLED = f"The ferry and the pump\n\n{DOC}"


@st.composite
def documents(draw):
    """Each sentence has its own words, and one in every few stands alone."""
    openings = ["We saw a", *draw(st.lists(st.sampled_from(OPENINGS), max_size=12))]
    own = (
        " ".join(f"{word}{n}" for word in draw(st.lists(st.sampled_from(WORDS), min_size=3, max_size=9, unique=True)))
        for n in range(13)
    )
    return [f"{opening} {next(own)}." if opening[-1] != ":" else opening for opening in openings]


def dangling(sentences, picks):
    return [n for n in picks if sentences[n].startswith(("However", "These")) and n - 1 not in picks]


@pytest.mark.parametrize("name", ["coverage", "lexrank"])
@given(documents(), st.integers(1, 4))
def test_no_sentence_leans_while_others_are_to_be_had(name, sentences, count):
    summary = summkit.load(name).summarize(sentences, sentences=count)
    picks = [sentences.index(each.text) for each in summary.sentences]
    assert len(picks) == min(count, sum(each != "We list:" for each in sentences))
    assert "We list:" not in summary.text
    assert not dangling(sentences, picks) or sum(each.startswith("We saw") for each in sentences) < count


@given(documents(), st.integers(0, 100), st.sampled_from([Length(), Length(sentences=2), Length(words=30)]))
def test_the_rerankers_search_keeps_a_passage(sentences, seed, length):
    reference = " ".join(random.Random(seed).choices(sentences, k=3))
    body = prose_candidates(Candidates.split(sentences, summkit.load().splitter, [reference]), True, True)
    shard = Shard.tokenize([body])
    room = Room.of(body, length, range(len(body.spans)), len(body.spans))
    picks = ExtractSearch.against(shard.sources[0], shard.summaries[0]).best(room)
    assert picks and not dangling(body.sentences, picks) and np.sum(room.costs[picks]) <= room.limit


def test_a_good_sentence_brings_its_neighbour():
    sentences = [
        "Gulls nest on roofs.",
        "Engineers tested a ferry pump.",
        "However, the ferry pump valve and the ferry pump seal failed.",
        "Rain fell all day.",
    ]
    assert summkit.load().summarize(sentences, sentences=2).text.splitlines() == sentences[1:3]


def test_a_budget_takes_no_near_repeat():
    text = f"A harbour pump failed in Monday's storm. {SENTENCES[2]} In Monday's storm a harbour pump had failed."
    assert summkit.load().summarize(text, words=100).text.count("harbour pump") == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["- faster ferries on the north route", "- two new pumps in service", "- fares frozen until next May"],
        ["Ada: is the ferry running today", "Ben: no, a pump has failed", "Ada: then I will drive there"],
        ["Ferries", "Pumps", "Fares"],
    ],
)
def test_bullets_and_turns_still_get_a_summary(lines):
    found = summkit.load().summarize("\n".join(lines), sentences=2).text.splitlines()
    assert len(found) == 2 and set(found) <= {line.removeprefix("- ") for line in lines}


def test_a_baseline_takes_plain_text_as_it_is_but_not_a_file():
    Path("a.md").write_text(f"# {TITLED}")
    method = summkit.load("lead")
    assert method.summarize(TITLED, sentences=9).text.splitlines() == ["The ferry and the pump", *SENTENCES]
    assert method.summarize(summkit.read("a.md"), sentences=9).text.splitlines() == SENTENCES


def test_a_trained_extractor_is_readable_only_if_asked(trained):
    assert len(summkit.load(trained).summarize(TITLED, sentences=9).sentences) == 5
    summary = summkit.load(trained, overrides={"model.readable": True}).summarize(TITLED, sentences=9)
    assert summary.text.splitlines() == SENTENCES
    assert len(summary.document_scores) == 5 and summary.document_scores[0] == 0


def test_a_plugin_of_the_first_release_gets_a_files_body():
    class First(Summarizer):
        splitter = summkit.load().splitter

        def summarize_batch(self, documents, length):
            return [Summary([Sentence(each.sentences[0], *each.spans[0], 1.0)]) for each in documents]

    Path("a.md").write_text(f"# {TITLED}")
    assert First().summarize(read_document(Path("a.md"), "utf-8")).text == SENTENCES[0]


@pytest.mark.parametrize("length", [{"sentences": 4}, {"words": 120}])
@pytest.mark.parametrize("model", ["coverage", "lexrank", "trained"])
def test_a_books_summary_draws_on_every_quarter(model, length, trained):
    draw = random.Random(0)
    chapters = (" ".join(f"We saw {' '.join(draw.sample(WORDS, 8))}." for _ in range(40)) for _ in range(8))
    book = "\n\n".join(f"Chapter {number}\n\n{text}" for number, text in enumerate(chapters, start=1))
    summarizer = (
        summkit.load(trained, overrides={"model.readable": True}) if model == "trained" else summkit.load(model)
    )
    summary = summarizer.summarize(book, **length)
    assert {(book.count("Chapter", 0, each.start) - 1) // 2 for each in summary.sentences} == {0, 1, 2, 3}
    assert not summary.warnings


def test_sentences_that_differ_only_in_their_figures_still_fill_a_budget():
    text = " ".join(f"The harbour ferry carried {number} passengers across the bay." for number in range(100, 150))
    assert len(summkit.load().summarize(text, words=45).sentences) == 5


@pytest.mark.parametrize(
    "text",
    [
        "J.K. Rowling, an author, moved to Edinburgh in 1993. Tours show her cafes.",
        "Photo: Ada Marsh\nGulls nest on roofs.\nTours show her cafes.",
        "Trademarks\n\nA name can be owned. Tours show her cafes.",
        "Sources\n\nThe Nile rises in Burundi. Tours show her cafes.",
        ">50% of visitors come by ferry. Tours show her cafes.",
        "Reporting by hospitals is now the law. We acknowledge the risk. Tours show her cafes.",
        "The following Tuesday a farm sold olives and figs. Tours show her cafes.",
        "3.5 Million visitors paid their\n  fares in March. Tours show her cafes.",
    ],
)
def test_prose_that_looks_like_something_else_can_be_picked(text):
    found = summkit.load().summarize(f"{DOC}\n\n{text}\n\nRain fell all day.", sentences=20).text
    prose = text.removeprefix("Photo: Ada Marsh").removeprefix("Trademarks").removeprefix("Sources")
    assert found.split() == f"{DOC} {prose} Rain fell all day.".split()


def test_one_stop_hides_no_other_text():
    method, lines = summkit.load(), [each.rstrip(".") for each in SENTENCES]
    assert set(method.summarize([*lines, "Thanks."], sentences=3).text.splitlines()) < set(lines)
    run_on = method.summarize("Good morning to you.\n\n" + "we went to the shop and " * 300, sentences=3)
    assert "shop" in run_on.text and "without a sentence end" in run_on.warnings[0]
    assert method.summarize("# Ferry\n\n...", sentences=1).text == "# Ferry"


def test_lower_cased_prose_among_capitalized_references():
    references = "\n\n".join(f"[{n}] A. Marsh. Pumps at Sea. Marine Letters, {2000 + n}." for n in range(1, 6))
    prose = "\n".join(SENTENCES).lower()
    found = summkit.load().summarize(f"{prose}\n\nReferences\n\n{references}", sentences=9)
    assert found.text.splitlines() == prose.splitlines()
