"""What speech recognizers and meeting programs save as .txt or .docx is read as subtitles are."""

from pathlib import Path

import docx
import pytest

import summkit
from tests.documents.reading import read
from tests.documents.test_cases import CASES

TURNS = [
    ("Marsh, Ada", 3, "The ferry stopped on Monday because a pump had failed."),
    ("Ben Okoro (Guest)", 12, "We fitted a new pump overnight.\nIt cost four thousand pounds."),
    ("Marsh, Ada", 65, "Service resumes on Friday morning."),
    ("Cé van der Berg", 70, "I will tell the passengers today."),
]
PREAMBLE = [
    "Ferry-20260512_090000-Meeting Recording",
    "May 12, 2026, 9:00AM",
    "31m 4s",
    "Marsh, Ada started transcription",
]


def spoken(document):
    found = summkit.load("lead").summarize(document, sentences=99).sentences
    return [(each.speaker, each.start_time, each.text) for each in found]


@pytest.mark.parametrize("name", ["a.txt", "a.docx"])
@pytest.mark.parametrize(
    ("form", "last"),
    [
        ("0:{m}:{s}.0 --> 0:{m}:{s}.920\n{name}\n{words}", None),
        ("\n{name}   {m}:{s:02}\n{words}", "Marsh, Ada stopped transcription"),
        ("\n{name}   {m}:{s:02}\n{words}", "Marsh, Ada Transkription beendet"),
        ("{name}   {m}:{s:02} {words}", None),
        ("{name}\n{m} minutes {s} seconds{m}:{s:02}\n{name} {m} minutes {s} seconds\n{words}", None),
        ("[{name}] 00:{m:02}:{s:02}\n{words}", None),
        ("{name}\n{m:02}:{s:02}\n{words}", None),
        ("00:{m:02}:{s:02} {name}\n{words}", None),
    ],
)
def test_a_meeting_has_its_speakers_and_times(name, form, last):
    paragraphs = [form.format(name=who, m=at // 60, s=at % 60, words=words) for who, at, words in TURNS]
    paragraphs = [*PREAMBLE, *paragraphs, last] if last else paragraphs
    Path("a.txt").write_text("\n\n".join(paragraphs), newline="\r\n")
    file = docx.Document()
    for each in paragraphs:
        file.add_paragraph(each)
    file.save("a.docx")
    assert spoken(read(name)) == [(who, at, line) for who, at, words in TURNS for line in words.split("\n")]


@pytest.mark.parametrize(
    "form", ["[00:{:06.3f} --> 00:{:06.3f}]  {}", "[00:00:{:06.3f} --> 00:00:{:06.3f}]   {}", "[{:.2f}s -> {:.2f}s] {}"]
)
def test_a_recognizers_ranges_become_the_times_of_whole_sentences(form):
    lines = ["The ferry stopped on", "Monday. A pump", "had failed."]
    ranges = (form.format(2 * n, 2 * n + 2, line) for n, line in enumerate(lines))
    Path("a.txt").write_text("\n".join(["Detected language: English", *ranges]))
    assert spoken(read("a.txt")) == [(None, 0, "The ferry stopped on Monday."), (None, 2, "A pump had failed.")]


@pytest.mark.parametrize(
    "text",
    [
        "Welcome   9:00\nThe chair opens.\n\nBreak   10:30\nTea is served.\n\nBreak   15:00 PM\nTea again.",
        "00:00 Intro\nWe say hello.\n03:12 Pumps\nWe talk of pumps.\n09:40 Fares\nWe talk of fares.",
        "Leeds 0:02\nYork 0:40\nLeeds 1:10\nYork 1:50",
        "Annie  10:02\nare you coming\nBen  10:03\nyes\nAnnie  10:04\ngood",
        "Room A   9:00\nYoga meets.\nRoom B   10:00\nThe choir sings.\nRoom A   11:00\nChess is played.",
        "John 3:16\nOne verse.\nJohn 4:24\nAnother verse.",
        "We met at 0:30\nand left.\nWe met at 1:30\nand stayed.",
    ],
)
def test_other_text_with_times_stays_as_it_is(text):
    Path("a.txt").write_text(text)
    assert read("a.txt").text == text


def test_whispers_text_reads_as_its_subtitles_do():
    source = (CASES / "whisper_timestamps.txt").read_text()
    Path("a.vtt").write_text("WEBVTT\n" + source.replace("[", "\n").replace("]  ", "\n"))
    found = spoken(read(CASES / "whisper_timestamps.txt"))
    assert found == spoken(read("a.vtt"))
    assert found[2] == (
        None,
        5,
        "A wheel goes out of true when some spokes are tighter than the spokes on the other side.",
    )


def test_whisperx_gives_speakers_without_times():
    Path("a.txt").write_text("[SPEAKER_00]: The ferry\n[SPEAKER_00]: stopped today.\n[SPEAKER_01]: A pump failed.\n")
    assert spoken(read("a.txt")) == [
        ("SPEAKER_00", None, "The ferry stopped today."),
        ("SPEAKER_01", None, "A pump failed."),
    ]


def test_a_meeting_that_is_pasted_has_its_speakers():
    turns = [*TURNS, (*TURNS[1][:2], "The bill has been paid.")]
    text = "\n\n".join(f"{who}   {at // 60}:{at % 60:02}\n{words}" for who, at, words in turns)
    assert {speaker for speaker, *_ in spoken(text)} == {"Marsh, Ada", "Ben Okoro", "Cé van der Berg"}
