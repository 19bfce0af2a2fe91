"""The overview, from Python and from the command. The texts are model-written."""

import math
import pickle
from itertools import pairwise
from pathlib import Path

import pytest
from lxml import html

import summkit
from summkit.summarizer import Ranker, Writer
from tests.chat.conftest import server  # noqa: F401
from tests.faithfulness.conftest import judged  # noqa: F401
from tests.helpers import parse_rows, summary_of, write_rows
from tests.languages.samples import SAMPLES, article
from tests.report.test_summary_page import MARKUP

PARTS = {
    "Ferries": (
        "The island ferry carried more passengers than in any earlier year. "
        "A second island ferry will sail on summer weekends. Passengers asked for a later crossing on Fridays. "
        "The island ferry missed only four crossings, all in one storm."
    ),
    "Flood wall": (
        "The new flood wall now protects the old town from spring tides. "
        "Engineers raised the flood wall by one metre beside the fish market. "
        "The concrete for the flood wall came from a local quarry. The old town stayed dry all winter."
    ),
    "Mooring fees": (
        "The mooring fees for yachts will rise by a tenth in April. Fishing boats pay the same mooring fees as before. "
        "Owners of yachts can pay the mooring fees each quarter. The berths for visiting yachts were full in August."
    ),
}


def report(copies=1):
    parts = (f"## {heading}\n\n" + f"{text}\n\n" * copies for heading, text in PARTS.items())
    return f"# The harbour's year\n\n{''.join(parts)}"


LONG_REPORT = report(14)


@pytest.fixture
def document():
    Path("year.md").write_text(report())
    return summkit.read("year.md")


def assert_covers(overview, text):
    starts, ends = zip(*((each.start, each.end) for each in overview.sections), strict=True)
    assert [*starts, len(text)] == [0, *ends] and all(a < b for a, b in pairwise(starts))
    for section in overview.sections:
        assert all(section.start <= each.start < each.end <= section.end for each in section.sentences)


def test_every_part_is_the_documents_own_and_points_at_its_place(document):
    overview = summkit.load().overview(document)
    assert overview.title == document[slice(*overview.title_span)] == "The harbour's year"
    assert str(overview.extent) == f"{len(document.text.split())} words"
    assert overview.title not in overview.summary.text and type(overview.summary) is summkit.summarizer.Summary
    assert {"island ferry", "flood wall", "mooring fees"} <= set(overview.key_phrases[:4])
    assert [document[slice(*span)] for span in overview.key_phrase_spans] == overview.key_phrases
    assert [each.heading for each in overview.sections] == list(PARTS)
    for section in overview.sections:
        (sentence,) = section.sentences
        assert section.summary == document[sentence.start : sentence.end] and section.summary in PARTS[section.heading]
        assert section.summary not in overview.summary.text
    assert_covers(overview, document)
    assert pickle.loads(pickle.dumps(overview)) == overview  # As it comes back from a worker.


def test_the_three_formats_show_the_same_overview(document, cli):
    overview, row = summkit.load().overview(document), summary_of(cli, "year.md", "--overview")
    assert cli("summarize", "year.md", "--overview").out == f"{overview}\n"
    assert row == overview.to_row("year.md") | {"document": document.text} and row["summary"] == overview.summary.text
    assert row["sections"][1].keys() == {"heading", "start", "end", "summary", "sentences", "heading_start"}
    page = html.fromstring(cli("summarize", "year.md", "--overview", "--format", "html").out)
    links = page.xpath("//div[contains(@class, 'summary')]//a")
    lines = [part for each in overview.sections for part in (each.heading, each.summary)]
    assert [each.text for each in links] == [row["title"], *row["summary"].split("\n"), *row["key_phrases"], *lines]
    assert all(
        each.text in str(overview) and each.text in overview._repr_html_().replace("&#x27;", "'") for each in links
    )
    for link in links:
        assert link.text in page.get_element_by_id(link.get("href")[1:]).text


def test_a_length_is_that_of_the_short_summary(document):
    overview = summkit.load().overview(document, sentences=1)
    assert len(overview.sentences) == 1 and len(overview.sections) == 3


def test_a_long_document_fits_a_screen_and_names_every_heading():
    tail = "and the crew wrote down all that they had seen on the way, " * 5
    text = "".join(f"## Voyage {n}\n\nThe ship reached island {n} before dark, {tail}as usual.\n\n" for n in range(95))
    Path("log.md").write_text(text)
    overview = summkit.load().overview(document := summkit.read("log.md"))
    assert sum(math.ceil(len(line) / 100) or 1 for line in str(overview).split("\n")) <= 40 and "…" in str(overview)
    assert [name for s in overview.sections for name in (s.heading, *s.joined)] == [f"Voyage {n}" for n in range(95)]
    assert all(each.summary.endswith("as usual.") for each in overview.sections)
    assert_covers(overview, document)


def test_a_text_without_headings_is_divided_where_its_subject_changes():
    stretches = ["\n\n".join([text] * copies) for text, copies in zip(PARTS.values(), (6, 20, 10), strict=True)]
    overview = summkit.load().overview(text := "\n\n".join(stretches))
    assert [text[each.start : each.end].strip() for each in overview.sections] == stretches
    assert [each.heading.split(", ")[0] for each in overview.sections] == ["island ferry", "flood wall", "mooring fees"]
    assert overview.title is None


def test_a_section_without_a_sentence_lists_its_items_and_no_bare_cells():
    lists = "## Stores\n\nWe keep:\n\n- Rope\n- Diesel\n- Paint\n\n"
    lists += "## Boats\n\nThey lie here:\n\n| Boat | Berth |\n|-|-|\n| Heron | North |\n"
    Path("year.md").write_text(report() + lists)
    *_, stores, boats = summkit.load().overview(Path("year.md")).sections
    assert stores.summary == "Rope; Diesel; Paint" and boats.summary == ""


def test_subtitles_have_minutes_and_times_and_no_speaker_is_a_key_phrase():
    texts = [text for text in PARTS.values() for _ in range(12)]
    cues = (
        f"00:{n:02}:00.000 --> 00:{n:02}:50.000\n<v Marta Lind>Um, yeah, Marta Lind here. {t}\n\n"
        for n, t in enumerate(texts)
    )
    Path("talk.vtt").write_text("WEBVTT\n\n" + "".join(cues))
    overview = summkit.load().overview(Path("talk.vtt"))
    assert overview.extent.minutes == 36
    assert [(each.start_time, each.speaker) for each in overview.sections] == [(0, None), (720, None), (1440, None)]
    assert "[0:12:00]" in str(overview)
    assert not {"marta", "lind", "um", "yeah"} & set(" ".join(overview.key_phrases).lower().split())


def test_a_threads_sections_are_its_mails_by_sender_and_date():
    mails = zip(("Ada", "Ben", "Cem"), ("Plans", "Re: Plans", "Re: Plans"), PARTS.values(), strict=True)
    Path("plans.mbox").write_text(
        "".join(
            f"From x Mon Mar  2 09:00:00 2026\nFrom: {name} <{name}@example.org>\nSubject: {subject}\n"
            f"Date: {day} Mar 2026 09:15:00 +0000\n\n{text}\n\n"
            for day, (name, subject, text) in enumerate(mails, start=2)
        )
    )
    overview = summkit.load().overview(Path("plans.mbox"))
    assert [(each.heading, each.speaker) for each in overview.sections] == [
        (name, name) for name in ("Ada", "Ben", "Cem")
    ]
    assert overview.title == "Plans" and "\nBen [2026-03-03 09:15]\n" in str(overview)
    assert overview.sections[1].summary in PARTS["Flood wall"]


def test_a_long_part_of_a_talk_lists_its_slides():
    topics = {
        "Boats": ["Ferries", "Tugs", "Yachts", "Barges"],
        "Shore": ["Walls", "Cranes", "Sheds", "Roads"],
        "Money": ["Fees", "Grants", "Wages", "Loans"],
    }
    frames = (
        f"\\section{{{name}}}\n"
        + "".join(
            f"\\begin{{frame}}{{{each}}}\nAll of the {each.lower()} were checked in May.\n\\end{{frame}}\n"
            for each in slides
        )
        for name, slides in topics.items()
    )
    Path("talk.tex").write_text("\\documentclass{beamer}\n\\begin{document}\n" + "".join(frames) + "\\end{document}\n")
    found = summkit.load().overview(Path("talk.tex")).sections
    assert {each.heading: each.summary.split("; ") for each in found} == topics


def test_no_two_key_phrases_are_nearly_the_same():
    text = (
        "The harbour board met in May. The harbour boards of both islands agreed on a vessel traffic service. "
        "The vessel traffic service (VTS) will open soon. The VTS needs a radar. A radar for the VTS is on order."
    )
    phrases = [each.lower() for each in summkit.load().overview(text).key_phrases]
    assert sum("board" in each for each in phrases) == sum(each == "vts" or "traffic" in each for each in phrases) == 1
    assert not any(verb in each for each in phrases for verb in ("agreed", "needs", "open"))


@pytest.mark.parametrize("code", ["de", "fr", "hi", "ja", "ru", "zh"])
def test_key_phrases_stand_in_the_text_in_any_language(code):
    overview = summkit.load().overview(text := article(code))
    assert 3 <= len(overview.key_phrases) <= 10
    assert [text[slice(*span)] for span in overview.key_phrase_spans] == overview.key_phrases
    assert max(map(len, overview.key_phrases)) < min(max(map(len, SAMPLES[code]["sentences"])) / 2, 41)


@pytest.mark.parametrize("text", ["", " \n", "* * *", "Hello", "word " * 3000])
def test_a_text_with_little_in_it_has_an_overview_too(text, cli):
    overview = summkit.load().overview(text)
    assert overview.extent.words == len(text.split()) and len(str(overview)) < 4000
    assert overview.warnings or overview.summary.text == text
    assert overview._repr_html_()


def test_markup_and_control_characters_stay_text(cli):
    Path("a.txt").write_text(f"{MARKUP} The \x1b[2J pump failed. " * 200)
    assert "\x1b" not in cli("summarize", "a.txt", "--overview").out
    assert not html.fromstring(cli("summarize", "a.txt", "--overview", "--format", "html").out).xpath("//script|//img")


def test_a_plugins_ranker_picks_the_sections_sentences(document):
    liked = {"April.": 3, "Fridays.": 2, "market.": 2, "August.": 1}

    class Endings(Ranker):
        def score(self, candidates):
            return [liked.get(each.split()[-1], 0) for each in candidates.sentences]

    overview = Endings().overview(document, sentences=1)
    assert overview.summary.text.endswith("April.")
    assert [each.summary.split()[-1] for each in overview.sections] == ["Fridays.", "market.", "August."]


def test_a_trained_extractor_reads_each_section(document, trained):
    overview = trained.load().overview(document)
    assert all(each.summary and each.summary in PARTS[each.heading] for each in overview.sections)


class Inventor(Writer):
    reads = 30

    def write(self, text, words, focus):
        assert len(text.split()) <= self.reads
        return "Dolphins built the flood wall." if "wall" in text else f"Yes, t{text[1:].partition('.')[0]}. And more."


def test_a_writer_writes_each_section_and_is_verified(document, judged):  # noqa: F811
    ferries, wall, _ = (overview := Inventor().overview(document, verify=True)).sections
    assert ferries.summary.startswith("Yes, the island ferry") and ferries.sentences[0].support > 0.5
    assert wall.summary == "Dolphins built the flood wall." and wall.sentences[0].support < 0.5
    assert "[not supported 5%] Dolphins" in str(overview).partition("Flood wall")[2]
    assert any(each.endswith("(Section 2.)") and "not seem to support" in each for each in overview.warnings)
    assert (
        sum("The model read" in each and "(Section 1, and likewise 2, 3.)" in each for each in overview.warnings) == 1
    )
    wall = Inventor().overview(document, grounded=True).sections[1]
    assert wall.summary in PARTS["Flood wall"] and wall.sentences[0].replacement == "extract"


def test_a_chat_model_is_asked_once_for_each_section(document, server, cli):  # noqa: F811
    row = summary_of(cli, "year.md", "--overview", *server.flags)
    assert [each["summary"] for each in row["sections"]] == [text.partition(".")[0] + "." for text in PARTS.values()]
    assert len(server.requests) == 4 and row["usage"] == {"prompt_tokens": 40, "completion_tokens": 12}


def test_a_table_is_resumed_and_its_summaries_are_not_taken_for_overviews(cli):
    write_rows(Path("in.jsonl"), [{"document": text} for text in PARTS.values()])
    command = ["summarize", "in.jsonl", "-o", "out.jsonl", "--resume"]
    cli(*command)
    assert "Kept 0 finished row(s), and summarized 3" in cli(*command, "--overview").err
    assert "Kept 3 finished row(s), and summarized 0" in cli(*command, "--overview").err
    rows = parse_rows(Path("out.jsonl").read_text())
    assert [row["key_phrases"][0] for row in rows] == ["island ferry", "flood wall", "mooring fees"]


@pytest.mark.parametrize(
    "flags", ["--focus fees", "--topic 1", "--by-topic 2", "--together", "--focus-field q", "--sources-field s"]
)
def test_an_overview_refuses_a_subject_and_several_documents(flags, cli):
    write_rows(Path("in.jsonl"), [{"document": "The pump failed.", "q": "pump", "s": ["It failed."]}])
    refused = cli("summarize", "in.jsonl", "--overview", *flags.split(), fails=True)
    assert f"can't go with {flags.split()[0]}" in " ".join(refused.err.split())


def test_python_refuses_to_pool_or_to_score_overviews():
    with pytest.raises(summkit.SummkitError, match="one whole document"):
        summkit.load().summarize_together(list(PARTS.values()), overview=True)
    with pytest.raises(summkit.SummkitError, match="not an overview"):
        summkit.evaluate("lead", [{"document": "It rained.", "summary": "Rain."}], overview=True)
