from pathlib import Path

import pytest

from tests.documents.reading import refusal
from tests.helpers import blocks, summary_of

VTT = """WEBVTT

NOTE Checked by nobody.

intro
00:01.500 --> 00:03.000 align:start
<v Ada Marsh>The ferry <i>stopped</i> on

00:03.000 --> 00:05.000
<v Ada Marsh>Monday. A pump

00:05.000 --> 01:00:06.250
<v Ada Marsh>had failed.

01:00:07.000 --> 01:00:09.000
<v Ben>[Music] Crews &amp; divers came.
"""
SRT = """1
00:00:01,500 --> 00:00:03,000
Ada Marsh: The ferry <i>stopped</i> on...

2
00:00:03,000 --> 00:00:05,000
...Monday. A pump
3
00:00:05,000 --> 01:00:06,250

had failed.

4
01:00:07,000 --> 01:00:09,000
{\\an8}Ben: Crews & divers came.
"""


@pytest.mark.parametrize(("name", "text", "end"), [("a.vtt", VTT, "\n"), ("a.srt", SRT, "\r\n")], ids=["vtt", "srt"])
def test_sentences_have_times_and_speakers(cli, name, text, end):
    Path(name).write_text(text, encoding="utf-8-sig", newline=end)
    sentences = summary_of(cli, name, "--sentences", 9)["sentences"]
    assert [(each["text"], each["start_time"], each["end_time"], each["speaker"]) for each in sentences] == [
        ("The ferry stopped on Monday.", 1.5, 5, "Ada Marsh"),
        ("A pump had failed.", 3, 3606.25, "Ada Marsh"),
        ("Crews & divers came.", 3607, 3609, "Ben"),
    ]
    assert "Ben, 1:00:07" in cli("summarize", name, "--sentences", 9, "--format", "html").out


def test_rolling_captions_say_each_line_once():
    lines = ["the ferry stopped", "on monday when", "a pump failed"]
    cues = (f"00:0{n}.000 --> 00:0{n + 1}.000\n" + "\n".join(lines[max(n - 1, 0) : n + 1]) for n in range(3))
    Path("a.vtt").write_text("WEBVTT\n\n" + "\n\n".join(cues))
    assert blocks("a.vtt") == [("turn", " ".join(lines))]


def test_broken_times_are_named():
    Path("a.srt").write_text(SRT.replace("00:00:03,000 -->", "00:00:03 ->"))
    assert "a.srt, line 6" in refusal("a.srt")
    Path("a.srt").write_text("Only words.")
    assert "has no subtitles" in refusal("a.srt")


def test_a_cue_of_only_dots_is_passed_over():
    lines = ["The ferry stopped...", "...", "...on Monday."]
    Path("a.vtt").write_text("WEBVTT" + "".join(f"\n\n0:0:{n}.0 --> 0:0:{n + 1}.0\n{x}" for n, x in enumerate(lines)))
    assert blocks("a.vtt") == [("turn", "The ferry stopped on Monday.")]


def test_an_interjection_cuts_no_sentence():
    lines = ["Ann Lee (she/her): The ferry stopped", "bob: Mhm.", "Ann Lee (she/her): on Monday."]
    Path("a.vtt").write_text("WEBVTT" + "".join(f"\n\n0:0:{n}.0 --> 0:0:{n + 1}.0\n{x}" for n, x in enumerate(lines)))
    assert blocks("a.vtt") == [("turn", "The ferry stopped on Monday."), ("turn", "Mhm.")]
