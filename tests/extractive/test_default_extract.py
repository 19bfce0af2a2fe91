"""The default extract tells a reader what a document is and says. The texts are model-written."""

import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summkit
from summkit.text.document import Block, Document, Mark, Place
from summkit.text.rules.notices import is_notice
from summkit.text.rules.speech import without_noises
from summkit.text.splitting.rules import RuleSplitter

METHOD = summkit.load()
PUMPS = [
    "Harbour pumps move sea water out of the dry dock at every tide.",
    "Salt wears the seals of harbour pumps within two years.",
    "Worn seals let sea water into the motors of the pumps.",
    "Flooded motors have closed the dry dock on nine days since March.",
    "Ceramic seals resist salt far longer than rubber seals do.",
    "Crews can fit ceramic seals to harbour pumps in one shift.",
    "Spare motors cost more than a whole set of ceramic seals.",
    "Dock managers in Bergen changed their seals last winter.",
]
AGENDA = """Marsh End Town Council

Regular Meeting Agenda

Tuesday, March 3, 2026

Members of the public may address the Town Council on any item for up to three minutes. In compliance with the Americans
with Disabilities Act, the Town Council provides assistance at the meeting. Please use the side door of the Town Hall.

1. Call to Order
2. Roll Call
3. Approval of the minutes of February 3
4. Award of the contract to repave Mill Lane
5. Public hearing on the rezoning of the old dairy
6. Purchase of a second fire engine
7. Adjournment
"""
MAILS = {
    "b.eml": (
        "Ada Marsh",
        "2 Mar 2026 09:00",
        "I propose that we move the office on Friday 13 March. The lease starts that week.",
    ),
    "c.eml": (
        "Ben Okoro",
        "2 Mar 2026 11:00",
        "Thanks for this. That won't work, because the auditors are in the office on the 13th.",
    ),
    "a.eml": (
        "Ada Marsh",
        "3 Mar 2026 08:00",
        "Good point. Then let's move on Friday 20 March instead. I have told the landlord about the boxes.",
    ),
    "d.eml": ("Cy Lund", "3 Mar 2026 09:00", "Great, thanks!"),
}


def lines(text, **options):
    return METHOD.summarize(text, **options).text.splitlines()


def slides(*pages):
    """Make a deck whose pages each have a heading and then items."""
    text, blocks, marks = "", [], []
    for number, page in enumerate(pages, start=1):
        marks.append(Mark(len(text), Place(number)))
        for place, line in enumerate(page):
            blocks.append(
                Block("item" if place else "heading" if number > 1 else "title", len(text), len(text) + len(line))
            )
            text += f"{line}\n\n"
    return Document(text, blocks, pages[0][0], marks=marks, is_slides=True)


@pytest.mark.parametrize(
    "purpose",
    [
        "This guide explains how to keep a small boatyard in good repair.",
        "The purpose of this memo is to ask for a larger budget.",
        "In this post, I compare two kinds of gasket.",
        "I am writing to complain about the noise at night.",
    ],
)
def test_it_opens_with_the_statement_of_purpose(purpose):
    text = " ".join([*PUMPS[:2], purpose, *PUMPS[2:]])
    assert lines(text)[0] == purpose
    assert len(lines(text, sentences=9)) == 9  # What leads up to it is left out only where there is enough else.


def test_a_file_opens_with_its_definition_or_its_standfirst():
    defines = "Tidewatch is a trial of two kinds of gasket in nine boatyards."
    standfirst = "The dry dock has long been thought safe from the sea water that harbour pumps move out of it."
    Path("trial.md").write_text(f"# Design\n\n{defines}\n\n{' '.join(PUMPS)}")
    Path("news.md").write_text(f"# Floods\n\n## {standfirst}\n\n{' '.join(PUMPS)}")
    assert lines(Path("trial.md"))[0] == defines
    assert lines(Path("news.md"), sentences=9)[0] == standfirst


def test_a_disclaimer_is_no_statement_of_purpose():
    assert lines(" ".join([PUMPS[0], "This guide is not a contract of any kind.", *PUMPS[1:]]))[0] == PUMPS[0]


def test_an_article_has_its_title_unless_a_length_is_set():
    body = "\n\n".join(f"{each[:-1]}, as the survey of pier {n} found." for n in range(3) for each in PUMPS)
    Path("new.md").write_text(f"# Why Leith Keeps Flooding\n\n{body}")
    assert lines(Path("new.md"))[0] == "Why Leith Keeps Flooding"
    assert len(lines(Path("new.md"))) == 4
    assert "Why Leith Keeps Flooding" not in lines(Path("new.md"), sentences=3)


def test_a_handbook_gives_its_title_its_purpose_and_its_chapters():
    names = ["Chapter 1 Mooring", "Chapter 2 Fuel and Waste", "Chapter 3 Storm Drills", "Chapter 4 Harbour Dues"]
    purpose = "This handbook sets out the duties of harbour masters in small ports."
    body = "\n\n".join(f"{each[:-1]} at berth {n}." for n in range(9) for each in PUMPS)
    chapters = (f"## {name}\n\n{body.replace('berth', name.split()[2])}" for name in names)
    Path("book.md").write_text("\n\n".join(["# The Harbour Master's Handbook", purpose, *chapters]))
    found = lines(Path("book.md"))
    assert found[:2] == ["The Harbour Master's Handbook", purpose]
    assert [line for line in found if line.startswith("Chapter")] == names
    assert len(METHOD.summarize(Path("book.md"), words=60).text.split()) <= 60
    assert len(lines(Path("book.md"), sentences=4)) == 4


def test_an_agenda_gives_the_meeting_its_date_and_its_business():
    found = lines(AGENDA)
    assert " ".join(found[:-3]) == "Marsh End Town Council Regular Meeting Agenda Tuesday, March 3, 2026"
    assert found[-3:] == [line[3:] for line in AGENDA.splitlines()[-4:-1]]


def test_an_agenda_may_be_a_table_and_lack_the_word():
    items = ["Call to order", "Closure of the Mill Lane school", "A bond for the new library", "Adjournment"]
    rows = "".join(f"| {n}.0 | {item} | Lee |\n" for n, item in enumerate(items, start=1))
    Path("board.md").write_text(
        "# Marsh End School Board\n\nMarch 3, 2026\n\n"
        + AGENDA.split("\n\n")[3]
        + f"\n\n| Item | Subject | By |\n|-|-|-|\n{rows}"
    )
    found = METHOD.summarize(Path("board.md")).text
    assert all(each in found for each in ["School Board", "March 3, 2026", *items[1:3]])
    assert not any(each in found for each in ["public", "Please", items[0], items[3]])


def test_a_notice_without_a_sentence_gives_its_lines():
    title = "Marsh End Harbour Board Monthly Meeting Schedule for 2026"
    facts = ["Held Every Second Thursday", "Town Hall, Mill Lane", "Open To The Public", "Doors Open At Six"]
    Path("notice.md").write_text("\n\n".join([f"# {title}", *facts]))
    assert lines(Path("notice.md")) == [title, *facts]


def test_news_about_an_agenda_is_no_agenda():
    assert lines("The mayor's harbour agenda\n\n" + "\n\n".join(PUMPS)) == lines(
        "The mayor's harbour plan\n\n" + "\n\n".join(PUMPS)
    )


def test_a_talk_gives_its_title_and_findings_and_not_its_thanks():
    findings = ["Ceramic seals last three times as long as rubber", "Fitting them pays back within a year"]
    deck = slides(
        ["Salt Wear in Pump Seals", "Ada Marsh and Ben Okoro", "University of Leith"],
        ["Motivation", "Pump seals fail in sea water", "Each failure closes the dock"],
        ["Test rig", "Twelve pump seals in a salt bath", "run_rig --hours=900 && plot", "Leaks were logged daily"],
        ["Conclusions", *findings],
        ["Thanks", "The pump seals group at Leith", "Cy Lund, Di Park, Ed Moss, Flo Reyes"],
    )
    summary = METHOD.summarize(deck)
    assert summary.sentences[0].text == "Salt Wear in Pump Seals"
    assert set(findings) <= set(summary.text.splitlines())
    assert lines(deck, words=40)[0] == "Salt Wear in Pump Seals"
    assert all(1 < each.page < 5 and "&&" not in each.text for each in summary.sentences[1:])


def test_release_notes_give_the_latest_release():
    def release(version, part):
        return f"## {version}\n\n" + "".join(f"- Fixed the {part} when {each.lower()}\n" for each in PUMPS * 2)

    Path("news.md").write_text(
        "\n".join(["# Changelog\n", release("2.1.0", "gauge"), release("2.0.0", "siren"), release("1.9.0", "siren")])
    )
    found = lines(Path("news.md"))
    assert found[:2] == ["Changelog", "2.1.0"]
    assert all("gauge" in line for line in found[2:]) and len(found) > 3


def test_a_meeting_gives_its_proposals_and_decisions_and_no_filler():
    chatter = ["Ada: {vocalsound} Oh , right .", "Ben: Okay, I think everyone is here.", "Cy: Yeah , um , yeah ."]
    decision = "Ada: So we decided to order the ceramic seals for the north pump."
    talk = [f"{name}: {each}" for n, each in enumerate(PUMPS) for name in [("Ben", "Cy")[n % 2]]]
    meeting = "\n".join([*chatter * 12, *talk, *chatter * 12, f"{decision} {{vocalsound}}", *chatter])
    assert decision in lines(meeting, sentences=2)
    assert set(lines(meeting, sentences=30)) <= {*talk, decision}


@pytest.mark.parametrize("together", [True, False])
def test_a_thread_is_in_order_names_its_senders_and_ends_on_the_decision(together):
    form = "From: {} <a@example.org>\nSubject: {}Office move\nDate: {} +0000\n\n{}\n"
    mails = {
        name: form.format(sender, "Re: " * (name != "b.eml"), date, body)
        for name, (sender, date, body) in MAILS.items()
    }
    for name, mail in mails.items():
        Path(name).write_text(mail)
    Path("all.mbox").write_text("".join(f"From a Mon Mar  2 09:00:00 2026\n{mails[name]}\n" for name in sorted(mails)))
    summary = METHOD.summarize_together(map(Path, sorted(mails))) if together else METHOD.summarize(Path("all.mbox"))
    assert summary.text.splitlines() == [
        "Ada Marsh: I propose that we move the office on Friday 13 March.",
        "Ben Okoro: That won't work, because the auditors are in the office on the 13th.",
        "Ada Marsh: Then let's move on Friday 20 March instead.",
    ]
    assert [each.source for each in summary.sentences] == ([1, 2, 0] if together else [None] * 3)


def test_a_mail_is_no_copy_of_the_reply_that_quotes_it():
    head, quoted = "From: {} <a@example.org>\nSubject: Seals\nDate: {} Mar 2026 09:00 +0000\n\n", " ".join(PUMPS)
    Path("a.eml").write_text(head.format("Ada", 2) + quoted)
    history = f"\n\n-----Original Message-----\nFrom: Ada\nSent: 2 March 2026\nTo: Ben\nSubject: Seals\n\n{quoted}"
    Path("b.eml").write_text(head.format("Ben", 3) + f"Order forty seals from Bergen today.{history}")
    digest = METHOD.summarize_together([Path("a.eml"), Path("b.eml")])
    assert {each.speaker for each in digest.sentences} == {"Ada", "Ben"} and not digest.warnings


@pytest.mark.parametrize(
    "debris",
    [
        "The flow of the pumps is q = v a + k p , for each p i .",
        "The seals wear as ∑ wi t in harbour pumps.",
        "The wear of the seals is [equation] in sea water.",
        "The sign on the harbour pumps says: “New seals for sea water.",
        "For more information on harbour pumps and seals, write to the dock.",
        "The seals are sold without warranty of any kind for harbour pumps.",
    ],
)
def test_formulas_and_notices_are_never_picked(debris):
    assert lines(" ".join([debris, *PUMPS]), sentences=30) == PUMPS


def test_a_notice_can_answer_a_question():
    notice = "Members of the public may address the council for three minutes."
    assert lines(" ".join([*PUMPS, notice]), focus="address the council", sentences=1) == [notice]


@pytest.mark.parametrize(
    "sentence",
    [
        "She called the cafe to order lunch.",
        "The board approved the loan in 20 minutes.",
        "The ships are a roll of honour, and the guards later took a roll call.",
        "Let's move on Friday.",
        "People who need insulin pay more each year.",
    ],
)
def test_ordinary_sentences_are_no_notices(sentence):
    assert not is_notice(sentence)


def test_the_letters_of_clauses_are_cut_off_but_not_initials():
    assert lines("\n".join(f"{letter}. {each}" for letter, each in zip("ABC", PUMPS, strict=False))) == PUMPS[:3]
    assert lines("B. Traven wrote a novel about a ship.\nIt sold well in Germany.")[0].startswith("B. Traven")


def test_a_long_summary_draws_on_every_section_though_earlier_ones_score_better():
    draw = random.Random(0)
    words = ["".join(draw.choices("bdfgklmnprt", k=6)) for _ in range(600)]
    sections = (
        " ".join(f"We saw {' '.join(draw.sample(words[200 * n : 200 * n + size], 8))}." for _ in range(40))
        for n, size in enumerate((60, 60, 75))
    )
    Path("port.md").write_text(
        "# Port\n\nIt has three parts.\n\n" + "".join(f"## Pier {n}\n\n{text}\n\n" for n, text in enumerate(sections))
    )
    text, picks = summkit.read("port.md").text, METHOD.summarize(Path("port.md"), words=150).sentences
    assert min(Counter(text.count("Pier", 0, each.start) for each in picks)[n] for n in (1, 2, 3)) >= 3


@given(
    st.lists(
        st.sampled_from(["Ada:", "Yes .", "so", "Pumps", "fail .", "{vocalsound}", "{gap}", "[laughter]", "\n"]),
        max_size=14,
    )
)
def test_only_noises_are_left_out(words):
    text = " ".join(words)
    spans = without_noises(text, RuleSplitter().split(text))
    assert all(start < end for start, end in spans) and list(spans) == sorted(spans)
    kept = " ".join(text[start:end] for start, end in spans).split()
    assert [word for word in kept if word[0] not in "{[" and word != "Ada:"] == [
        word for word in text.split() if word[0] not in "{[" and word != "Ada:"
    ]


LINES = [
    *PUMPS[:4],
    "Agenda",
    "Call to order",
    "2.1.0",
    "1.9.0",
    "Thanks",
    "Chapter 2 Fuel",
    "March 3, 2026",
    "x = y",
    "?",
]
LINES += ["This guide explains how to keep a small boatyard in good repair.", "Ada: Oh , right .", "Adjournment"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["title", "heading", "body", "item", "table"]), st.sampled_from(LINES)), max_size=14
    ),
    st.sampled_from([{}, {"is_slides": True}, {"is_book": True}]),
    st.sampled_from([{}, {"sentences": 1}, {"sentences": 3}, {"words": 4}, {"words": 30}, {"ratio": 0.5}]),
)
def test_any_structure_gives_a_verbatim_extract_within_its_length(parts, kind, length):
    text, blocks, marks = "", [], []
    for number, (role, line) in enumerate([*parts, ("body", PUMPS[4])]):
        marks.append(Mark(len(text), Place(1 + number // 3)))
        blocks.append(Block(role, len(text), len(text) + len(line)))
        text += f"{line}\n\n"
    document = Document(text, blocks, text.partition("\n")[0], marks=marks, **kind)
    summary = METHOD.summarize(document, **length)
    picks = summary.sentences
    assert picks and all(each.text == text[each.start : each.end] for each in picks)
    assert all(one.end <= two.start for one, two in pairwise(picks))
    assert len(picks) <= length.get("sentences", 20) and len(summary.text.split()) <= length.get("words", 500)
    assert METHOD.overview(document, **length).sections[-1].end == len(text)


def test_captions_remarks_and_run_in_headings_are_neither_sections_nor_sentences():
    body, label = " ".join(PUMPS), "Wear of the Seals in Harbour Pumps of the Dry Dock."
    headings = ["Seals", "Table 2: Wear by year", "(In thousands)", "Motors", "Crews"]
    Path("port.md").write_text("# Port\n\n" + "".join(f"## {each}\n\n{label} {body}\n\n" for each in headings))
    assert [each.heading for each in METHOD.overview(Path("port.md")).sections] == ["Seals", "Motors", "Crews"]
    assert label not in lines(Path("port.md"), sentences=9)


def test_a_definition_in_the_introduction_does_not_displace_the_abstract():
    defines = "A pump is a machine that moves water from one place to another."
    Path("paper.md").write_text(
        f"# Pump Seals\n\n## Abstract\n\n{' '.join(PUMPS[:3])}\n\n## Introduction\n\n{defines} {' '.join(PUMPS[3:])}"
    )
    assert lines(Path("paper.md"), sentences=2)[0] in PUMPS[:3]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_an_agendas_overview_lists_its_items_however_its_lines_end(end):
    Path("agenda.txt").write_bytes(AGENDA.replace("\n", end).encode())
    assert [each.heading for each in METHOD.overview(Path("agenda.txt")).sections] == AGENDA.splitlines()[-7:]


def test_a_length_is_filled_from_older_releases_and_in_an_overview_without_the_title():
    draw = random.Random(0)
    words = ["".join(draw.choices("bdfgklmnprt", k=6)) for _ in range(600)]
    changes = ("".join(f"- Fixed the {' '.join(draw.sample(words, 5))}\n" for _ in range(20)) for _ in range(9))
    Path("news.md").write_text(
        "# Changelog\n\n" + "".join(f"## 1.{9 - n}.0\n\n{each}\n" for n, each in enumerate(changes))
    )
    assert len(lines(Path("news.md"), sentences=50)) == 50
    assert [each.text[:5] for each in METHOD.overview(Path("news.md"), sentences=5).sentences] == ["Fixed"] * 5


def test_a_title_answers_a_question_but_a_numbered_heading_is_no_figure():
    Path("guide.md").write_text(f"# Dock workshop, 5 May 2026\n\n## 1. Scope\n\n{' '.join(PUMPS)}")
    assert lines(Path("guide.md"), focus="When is the dock workshop?", sentences=1) == ["Dock workshop, 5 May 2026"]


def test_a_chats_question_can_be_its_point():
    question = "Can you bring the spare pump to the harbour on Friday?"
    chat = f"Ana: {question}\nBo: Sure, I will bring the pump.\nAna: Lovely weather today.\nBo: Very warm indeed."
    assert question in summkit.load().summarize(chat, words=20).text
    prose = f"{question} We will bring the pump. The weather is lovely today."
    assert question not in summkit.load().summarize(prose, words=14).text
