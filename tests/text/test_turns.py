"""A sentence of a chat never crosses a turn, and always shows its own speaker."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summkit
from tests.helpers import DOC, summary_of

METHODS = {name: summkit.load(name) for name in ("coverage", "lexrank", "lead")}
TURNS = [
    ("Annie", "are you coming to the harbour"),
    ("Christine", "I have caught a cold. My nose is blocked and my throat is sore."),
    ("Annie", "Oh no! I will bring you some soup"),
    ("Christine", "that would be very kind of you"),
]


@pytest.mark.parametrize(
    ("form", "between"),
    [
        ("{}: {}", "\n"),
        ("{}: {}", "\r\n\r\n"),
        ("{}:{}", "\n"),
        ("{}: {}", " "),
        ("{}:\n{}", "\n\n"),
        ("[10:02] {}: {}", "\n"),
        ("31/12/2026, 10:02 - {}: {}", "\n"),
        ("{} (10:02): {}", "\n"),
        ("<{}> {}", "\n"),
        ("[{}]: {}", "\n"),
        ("- {}: {}", "\n"),
        ("10:10:22 From {} to Everyone:\n\t{}", "\n"),
        ("10:10:22 From {} (Finance) to Everyone:\n\t{}", "\n"),
        ("10:10:22\t{}:\t{}", "\n"),
        ("2026-12-31T10:02:00Z {}: {}", "\n"),
        ("{}  10:02 AM\n{}", "\n\n"),
        ("{} — Today at 10:02\n{}", "\n"),
    ],
)
def test_every_way_of_writing_a_chat_gives_its_speakers(form, between):
    chat = between.join(form.format(*turn) for turn in TURNS)
    summary = METHODS["lead"].summarize(chat, sentences=9)
    assert [each.speaker for each in summary.sentences] == ["Annie", *["Christine"] * 2, *["Annie"] * 2, "Christine"]
    assert summary.text.splitlines()[2] == "Christine: My nose is blocked and my throat is sore."


@pytest.mark.parametrize("name", ["chat.txt", "chat.md"])
def test_every_output_shows_the_speaker(cli, name):
    Path(name).write_text("\n".join(f"{speaker}: {words}" for speaker, words in TURNS))
    asked, said = [name, "--focus", "throat", "--sentences", 1], "My nose is blocked and my throat is sore."
    assert cli("summarize", *asked).out == f"Christine: {said}\n"
    row = summary_of(cli, *asked)
    assert (row["summary"], row["sentences"][0]["speaker"]) == (f"Christine: {said}", "Christine")
    assert f'{said}</a> <span class="place" dir="auto">Christine<' in cli("summarize", *asked, "--format", "html").out
    Path("other.txt").write_text(DOC)
    digest = json.loads(cli("summarize", "other.txt", *asked, "--together", "--format", "jsonl").out)
    assert digest["summary"] == f"Christine: {said}"


def test_a_trained_extractor_shows_the_speakers(trained):
    chat = "\n".join(f"{speaker}: {words}" for speaker, words in TURNS)
    lines = trained.load().summarize(chat, sentences=6).text.splitlines()
    assert lines == METHODS["lead"].summarize(chat, sentences=6).text.splitlines()


@pytest.mark.parametrize(
    "text",
    [
        "Background: Pumps fail. They cost a lot.\nMethods: We counted them. It took a year.",
        f"{DOC}\nThe crew asked for two things: rest and pay.\nThey got one thing: rest. That was all.",
        f"Author: Jane Doe\nPlace: Leith\nWeather: rain\n\n{DOC}",
        f"Action: Order a pump.\n\n{DOC}\n\nDecision: Agreed.\n\nAction: Pay.\n\nDecision: Deferred.\n\n{DOC}",
    ],
)
def test_other_labels_are_no_speakers(text):
    assert not any(each.speaker for each in METHODS["lead"].summarize(text, sentences=9).sentences)


@pytest.mark.parametrize("name", ["Guest 2", "mum mobile", "To Uyen", "Smith, Jo", "Jo 🌸"])
def test_a_speaker_of_one_turn_may_have_any_name(name):
    chat = "\n".join(f"{speaker}: {words}" for speaker, words in [*TURNS, (name, "I can drive. My car is outside.")])
    assert (
        METHODS["lead"].summarize(chat, sentences=9).text.endswith(f"{name}: I can drive.\n{name}: My car is outside.")
    )


def test_a_clause_that_comes_twice_is_no_speaker():
    text = "\n".join(
        f"There is an old Latin saying: {each}" for each in ("Make haste slowly.", "Practice makes perfect.")
    )
    assert not any(each.speaker for each in METHODS["lead"].summarize(text).sentences)


def test_a_story_goes_on_in_its_own_voice_after_a_quoted_chat():
    story = "\n\n".join([DOC * 5, *(f"{speaker}: {words}" for speaker, words in TURNS), "I never brought the soup."])
    *_, spoken, told = METHODS["lead"].summarize(story, sentences=99).sentences
    assert (spoken.speaker, told.speaker, told.text) == ("Christine", None, "I never brought the soup.")


SAID = st.lists(
    st.sampled_from(["we met at #", "Bring # along.", "is # here?", "See #, Dr.", "(not #", "#!"]),
    min_size=1,
    max_size=3,
)


@given(st.lists(SAID, min_size=2, max_size=8), st.sampled_from(sorted(METHODS)), st.integers(3, 40))
def test_words_stay_with_their_speaker_and_within_the_limit(turns, method, words):
    names = ["Ann", "Bob Lee"]
    chat = "\n".join(f"{names[n % 2]}: {' '.join(said)}".replace("#", f"dock{n % 2}") for n, said in enumerate(turns))
    summary = METHODS[method].summarize(chat, words=words)
    assert 0 < len(summary.text.split()) <= words
    for line in summary.text.splitlines():
        speaker = names.index(line.partition(":")[0])
        assert line.count(":") == 1 and f"dock{1 - speaker}" not in line
