"""A focus, with the summarizers that need no training."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import summkit
from summkit.summarizer import Length, Sentence, Summarizer, Summary, Writer
from summkit.summarizer.focus.words import _ONWARD, _around
from summkit.text import Candidates, Request
from summkit.text.rules.focus_words import asks_for_a_fact, english_subject
from tests.helpers import DOC, SENTENCES, summary_of

SUBJECTS = {
    "wall": [
        "Rivertown will build a flood wall along the north bank of the river.",
        "The wall will stand two metres high and protect four hundred homes near the river.",
        "Engineers chose concrete panels for the wall after tests in the spring.",
        "Concrete panels resisted the river better than timber or earth banks did.",
    ],
    "funding": [
        "Funding for the scheme was agreed at the end of a long evening.",
        "A national grant will pay nine million of the twelve million needed.",
        "A loan over twenty years will pay the three million that the grant leaves.",
        "Local taxes will rise by one percent to repay the loan.",
    ],
    "otters": [
        "Otters breed in the reed beds beside the old mill.",
        "Ecologists counted eleven otters and two holts in the reed beds last year.",
        "Noisy work must stop near the holts while the cubs are young.",
        "Ecologists will move the reed beds upstream before any digging starts.",
    ],
}
REPORT = "\n\n".join(" ".join(sentences) for sentences in SUBJECTS.values())
METHODS = ["coverage", "lexrank", "lead"]


def picks(summary):
    return [each.text for each in summary.sentences]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("limit", [{"sentences": 1}, {"sentences": 2}, {"words": 30}])
@pytest.mark.parametrize(
    ("focus", "subject"), [("How is it funded?", "funding"), ("OTTER", "otters"), ("walls", "wall")]
)
def test_the_summary_comes_from_the_passage(method, limit, focus, subject):
    summary = summkit.load(method).summarize(REPORT, focus=focus, **limit)
    assert picks(summary) and set(picks(summary)) <= set(SUBJECTS[subject])
    assert not summary.warnings and summary.focus == focus


def test_it_takes_the_answer_and_not_every_match():
    """The answer lacks the word, and a stray line far away has it."""
    stray = "A leaflet that mentions funding lies in the library."
    filler = " ".join(f"Parish {name} held its summer fair on the green." for name in "Ash Birch Elm Fir Oak".split())
    text = f"{stray} {filler}\n\n{REPORT.replace('A loan', 'More funding from a loan')}"
    found = picks(summkit.load().summarize(text, focus="funding", sentences=3))
    assert SUBJECTS["funding"][1] in found and stray not in found


@pytest.mark.parametrize("method", METHODS)
def test_a_heading_stands_for_its_section(cli, method):
    sections = zip(("Design", "Finance", "Wildlife"), SUBJECTS.values(), strict=True)
    Path("plan.md").write_text("".join(f"## {name}\n\n{' '.join(each)}\n\n" for name, each in sections))
    row = summary_of(cli, "plan.md", "-m", method, "--focus", "wildlife", "--sentences", 2)
    assert len(set(row["summary"].splitlines()) & set(SUBJECTS["otters"])) == 2


def test_a_speaker_is_found_though_the_text_lacks_the_name(cli):
    cues = zip(("Ann", "Bob", "Ann"), (each[0] for each in SUBJECTS.values()), strict=True)
    lines = (f"00:0{n}:00.000 --> 00:0{n}:09.000\n<v {name}>{text}\n" for n, (name, text) in enumerate(cues))
    Path("talk.vtt").write_text("\n".join(["WEBVTT\n", *lines]))
    row = summary_of(cli, "talk.vtt", "--focus", "What did Bob say?", "--sentences", 1)
    assert (row["summary"], row["warnings"]) == (f"Bob: {SUBJECTS['funding'][0]}", [])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("focus", "said"),
    [
        ("What about zebra migration?", "doesn't say: it does not mention 'zebra', 'migration'."),
        ("Where was it?", "only common words"),
        ("of the", "only common words"),
        ("otters in Norway", "mention 'norway', so the summary may miss the focus"),
        ("WHO", "mention 'WHO'"),
    ],
)
def test_a_focus_that_the_document_lacks_is_said(method, focus, said):
    (warning,) = summkit.load(method).summarize(f"{REPORT} Nobody knows who came.", focus=focus).warnings
    assert said in warning


@pytest.mark.parametrize(
    ("focus", "words"),
    [
        ("Summarize the whole meeting.", []),
        ("What is the plot of the story?", []),
        ("meeting rooms", ["meeting", "rooms"]),
        ("What did the team think of Gavin's 2024 budget?", ["gavin", "2024", "budget"]),
        ("Who is on the team?", ["team"]),
        ("What does the WHO say?", ["WHO"]),
        ("WHAT IS THE COST?", ["cost"]),
        ("What happened in May?", ["May"]),
        ("Who is Will?", ["Will"]),
        ("What about the mine?", ["mine"]),
        ("Where was the meeting?", ["meeting"]),
        ("Costs Of The Wall", ["costs", "wall"]),
        ("socie\u0301te\u0301", ["société"]),
        ("vitamin D", ["vitamin", "d"]),
    ],
)
def test_the_words_that_name_the_subject(focus, words):
    assert english_subject(focus) == words


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "focus", ["zebras", "What is the price of concrete panels?", "Do otters in Norway eat salmon?"]
)
def test_what_the_document_does_not_say_is_declined(cli, method, focus):
    Path("plan.txt").write_text(" ".join(SUBJECTS["wall"] + SUBJECTS["otters"]))
    row = summary_of(cli, "plan.txt", "-m", method, "--focus", focus)
    assert (row["answered"], row["ranked_by"], row["summary"], row["sentences"]) == (False, "words", "", [])
    assert row["warnings"][0].startswith("The document doesn't say")


def test_no_writer_is_asked_what_the_documents_do_not_say():
    class Unwilling(Writer):
        def write(self, text, words, focus):
            raise AssertionError(text)

    assert Unwilling().summarize(REPORT, focus="zebras").answered is False
    assert Unwilling().summarize_together(REPORT.split("\n\n"), focus="zebras").answered is False


def test_a_general_question_is_never_declined():
    for focus in (
        "What is the plot?",
        "key points",
        "Worum geht es in dem Text?",
        "Summarize the discussion about otters",
    ):
        summary = summkit.load().summarize(REPORT, focus=focus)
        assert summary.answered and summary.sentences and not summary.warnings
    assert summkit.load().summarize(REPORT).answered is None


def test_evaluate_scores_the_best_sentences_of_an_unanswered_focus(cli):
    Path("rows.jsonl").write_text(json.dumps({"document": REPORT, "summary": SUBJECTS["wall"][0]}))
    cli("evaluate", "lead", "rows.jsonl", "--focus", "zebras", "--sentences", 1, "--predictions", "out.jsonl")
    row = json.loads(Path("out.jsonl").read_text())
    assert (row["answered"], row["summary"]) == (False, SUBJECTS["wall"][0])


@pytest.mark.parametrize(
    ("focus", "is_question"),
    [
        ("How tall is the wall?", True),
        ("tell me who pays", True),
        ("Was kostet die Mauer?", True),
        ("walls", False),
        ("What about the wall?", False),
        ("What did Ann say about the wall?", False),
        ("Describe the wall?", False),
    ],
)
def test_a_question_is_told_from_a_subject(focus, is_question):
    assert asks_for_a_fact(focus) == is_question


def test_a_question_of_how_long_prefers_a_period():
    rules = ["Staff keep records in the records room.", "We keep all of the older records for seven years."]
    found = summkit.load().summarize(f"{REPORT} {' '.join(rules)}", focus="How long do we keep records?", sentences=1)
    assert found.text == rules[1]


TABLE = [["Site", "Height", "Builder"], ["North bank", "2 m", "Stone & Co"], ["Old mill", "3 m", "Ames"]]


def table_file(suffix):
    path = Path(f"plan{suffix}")
    if suffix == ".md":
        rows = [TABLE[0], ["-"] * 3, *TABLE[1:]]
        path.write_text(f"{DOC}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows))
    elif suffix == ".html":
        rows = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in TABLE)
        path.write_text(f"<article><p>{DOC}</p><table>{rows}</table><p>{SUBJECTS['funding'][1]}</p></article>")
    else:
        if suffix == ".docx":
            (file := pytest.importorskip("docx").Document()).add_paragraph(DOC)
            table = file.add_table(3, 3)
        else:
            file = pytest.importorskip("pptx").Presentation()
            for _ in range(2):
                slide = file.slides.add_slide(file.slide_layouts[1])
                slide.placeholders[1].text = DOC
            table = slide.shapes.add_table(3, 3, 0, 5_000_000, 900_000, 900_000).table
        for row, column in np.ndindex(3, 3):
            table.cell(row, column).text = TABLE[row][column]
        file.save(path)
    return path


@pytest.mark.parametrize("suffix", [".md", ".html", ".docx", ".pptx"])
def test_a_row_answers_under_its_header(suffix):
    document = summkit.read(table_file(suffix))
    for method in METHODS:
        summary = summkit.load(method).summarize(document, focus="How high is it at the old mill?", sentences=2)
        assert summary.text == "Site; Height; Builder\nOld mill; 3 m; Ames"
        assert all(document[each.start : each.end] == each.text for each in summary.sentences)
    assert "Ames" not in summkit.load().summarize(document, sentences=20).text


def test_a_key_figure_or_a_caption_answers():
    figures, caption = "## Revenue\n\n## £7.9 million\n\n## Staff\n\n## 412", "Figure 2: Badgers at the weir in 2021."
    Path("report.md").write_text(f"{REPORT}\n\n{figures}\n\n{caption}")
    for focus, answer in (("What was the revenue?", "Revenue; £7.9 million"), ("badgers", caption)):
        assert summkit.load().summarize(Path("report.md"), focus=focus, sentences=1).text == answer


def test_other_scripts_match():
    text = "Мост закрыт на ремонт до весны. Школа открыла новый бассейн для детей. Автобусы идут в объезд города."
    assert summkit.load().summarize(text, focus="бассейны", sentences=1).text.startswith("Школа")
    text = "新的学校将在九月开学。去年经济增长了百分之五。大桥因维修而关闭。"
    assert "增长" in summkit.load().summarize(text, focus="经济为何增长？", sentences=1).text
    assert not summkit.load().summarize(text.replace("经济", "GDP"), focus="gdp").warnings
    assert summkit.load().summarize("La société a vendu son usine.", focus="été").warnings


@pytest.mark.parametrize(
    ("focus", "said"),
    [("", "leave the focus out"), (" ?\n", "is empty"), (["a"], "one text"), ("a " * 2000, "limit is 2,000")],
)
def test_a_bad_focus_is_refused_at_once(focus, said):
    with pytest.raises(summkit.SummkitError, match=said):
        summkit.load().summarize_many([], focus=focus)


@pytest.mark.parametrize("method", METHODS)
def test_the_only_sentence_with_the_word_is_kept(method):
    for word, sentence in (("taxes", SUBJECTS["funding"][3]), ("digging", SUBJECTS["otters"][3])):
        for count in (1, 2, 3):
            assert sentence in picks(summkit.load(method).summarize(REPORT, focus=word, sentences=count))


@pytest.mark.parametrize("word", ["sales", "US", "Paris", "May", "Will", "insurance"])
def test_words_that_recur_elsewhere_do_not_outweigh_the_match(word):
    text = """The company opened a new plant in Ohio. The plant employs four hundred people.
    The board approved a dividend in March. Shareholders welcomed the dividend. In May a fire destroyed the warehouse.
    Insurance covered most of the damage. Sales in the US doubled. Will Turner became finance chief.
    The meeting was held in Paris."""
    assert word.lower() in summkit.load().summarize(text, focus=word, sentences=1).text.lower()


@pytest.mark.parametrize("method", METHODS)
def test_sentences_that_lean_or_are_long_still_beat_other_subjects(method):
    opening = f"The council met on Monday to hear {', '.join(f'speaker {n}' for n in range(20))} and the mayor."
    badgers = [
        "However, badgers have dug deep setts under the planned line of the footpath.",
        "Therefore the badgers need a licence from the ministry before anyone moves them.",
    ]
    text, model = f"{REPORT}\n\n{opening} {' '.join(badgers)}", summkit.load(method)
    assert picks(model.summarize(text, focus="badgers", words=20)) in ([badgers[0]], [badgers[1]])
    cut = model.summarize(text, focus="badgers", words=11)
    assert "badgers" in cut.text and "No sentence on the subject fits in 11 words" in cut.warnings[0]
    assert "badgers" in model.summarize(text, focus="badgers", ratio=0.05).text


@pytest.mark.parametrize("method", METHODS)
def test_a_generous_limit_is_not_filled_with_other_subjects(method):
    found = set(picks(summkit.load(method).summarize(REPORT, focus="otters", words=500)))
    assert found >= set(SUBJECTS["otters"]) and not found & set(SUBJECTS["wall"])


@pytest.mark.parametrize("limit", [{"words": 40}, {"sentences": 1}])
def test_a_focus_is_found_in_run_on_text(limit):
    text = " ".join([*SUBJECTS["wall"] * 9, *SUBJECTS["otters"], *SUBJECTS["funding"]]).replace(".", "").lower()
    assert "otters" in summkit.load().summarize(text, focus="otters", **limit).text


def test_the_end_of_a_book_is_in_reach():
    chapters = [f"Chapter {n}\n\n" + " ".join(SUBJECTS["wall"] * 30) for n in range(1, 6)]
    text = "\n\n".join([*chapters, " ".join(SUBJECTS["otters"])])
    for method in METHODS:
        assert set(picks(summkit.load(method).summarize(text, focus="otters", sentences=2))) < set(SUBJECTS["otters"])


def test_one_batch_holds_different_requests():
    method, focuses = summkit.load(), ["otters", None, "funding"]
    documents = [Candidates.split(REPORT, method.splitter, request=Request(focus)) for focus in focuses]
    together = list(method.summarize_documents(documents, Length(sentences=2)))
    assert together == [method.summarize(REPORT, focus=focus, sentences=2) for focus in focuses]
    assert len({each.text for each in together}) == 3


def test_a_plugin_must_declare_that_it_follows_a_focus():
    class Opening(Summarizer):
        splitter = summkit.load().splitter

        def summarize_batch(self, documents, length):
            return [Summary([Sentence(each.sentences[0], *each.spans[0], 1.0)]) for each in documents]

    class Declared(Opening):
        honours = frozenset({"focus"})

    class Derived(Declared):
        pass

    for plugin in (Opening(), Derived()):
        assert plugin.summarize(DOC, sentences=1).text == SENTENCES[0]
        with pytest.raises(summkit.SummkitError, match="can't follow a focus"):
            plugin.summarize(DOC, focus="pump")
    assert Declared().summarize(REPORT, focus="otters").text in SUBJECTS["otters"]


def test_nearby_mentions_fade_as_the_formula_says():
    generator = np.random.default_rng(0)
    places, counts = generator.uniform(0, 0.4, 300).cumsum(), generator.poisson(0.1, 300).astype(float)
    distances = places[:, None] - places
    exact = np.exp(-np.where(distances > 0, distances / _ONWARD, -distances * _ONWARD)) @ counts
    assert _around(counts, places) == pytest.approx(exact, rel=0.25, abs=0.1)


PIECES = [*SUBJECTS["otters"], *SUBJECTS["wall"], "However, it failed.", "Otters", "\n\n", "* * *", "They left.", "7"]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join),
    st.sampled_from(["otters", "failed", "7", "the", "What is it about?", "zebra wall"]),
    st.sampled_from(METHODS),
    st.sampled_from([{}, {"sentences": 2}, {"words": 1}, {"words": 25}, {"ratio": 0.01}]),
)
def test_any_focus_keeps_the_limits_and_the_offsets(text, focus, method, limit):
    summary = summkit.load(method).summarize(text, focus=focus, **limit)
    assert all(text[each.start : each.end] == each.text for each in summary.sentences)
    assert len(summary.text.split()) <= limit.get("words", 1000)
    assert len(summary.sentences) <= limit.get("sentences", 100)
    assert bool(summary.sentences) == summary.answered
