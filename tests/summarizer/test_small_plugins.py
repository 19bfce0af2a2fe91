"""What a ranker or a writer of a few lines gets from the pipeline."""

import re
from pathlib import Path

import pytest

import summkit
from summkit.summarizer import Ranker, Writer

PUMP = ["The harbour pump failed on Monday.", "Engineers fitted a new valve to the harbour pump within a day."]
OTTERS = [
    "Otters have returned to the river.",
    "Volunteers counted fourteen young otters near the old mill weir in May.",
]
TEXT = f"{' '.join(PUMP)}\n\n{' '.join(OTTERS)}"


class Longest(Ranker):
    def score(self, candidates):
        return list(map(len, candidates.sentences))


class Reporter(Writer):
    """Reports the first sentence that it is given. Its constructor doesn't call the base class's."""

    reads = 30

    def __init__(self):
        self.calls = []

    def write(self, text, words, focus):
        self.calls.append((text, words, focus))
        return f"Reports say that {re.split(r'(?<=[.])', text)[0].lower()}"


def test_a_ranker_gets_lengths():
    assert Longest().summarize(TEXT, sentences=2).text.splitlines() == [PUMP[1], OTTERS[1]]
    assert Longest().summarize(TEXT, words=12).text == OTTERS[1]


def test_a_ranker_gets_a_focus():
    assert Longest().summarize(TEXT, focus="valve", sentences=1).text == PUMP[1]


def test_a_ranker_gets_several_documents():
    texts = [" ".join(PUMP), " ".join(OTTERS)]
    digest = Longest().summarize_together(texts, sentences=2)
    assert {(each.source, texts[each.source][each.start : each.end]) for each in digest.sentences} == {
        (0, PUMP[1]),
        (1, OTTERS[1]),
    }


def test_a_ranker_never_picks_a_heading():
    Path("a.md").write_text(
        f"# A heading that is a good deal longer than any of the sentences which stand under it\n\n{TEXT}"
    )
    assert Longest().summarize(Path("a.md"), sentences=1).text == OTTERS[1]


@pytest.mark.parametrize("scores", [[1.0], [1, 2, float("nan"), 3], None, ["a", "b", "c", "d"]])
def test_wrong_scores_name_the_plugin(scores, monkeypatch):
    monkeypatch.setattr(Longest, "score", lambda *_: scores)
    with pytest.raises(summkit.SummkitError, match=r"Longest.score must return one finite number for each of the 4"):
        Longest().summarize(TEXT)


def test_a_writer_is_told_the_length_and_its_sentences_point_at_their_sources():
    writer = Reporter()
    (sentence,) = writer.summarize(" ".join(PUMP), words=10).sentences
    assert writer.calls[0] == (" ".join(PUMP), 10, None)
    assert (sentence.text, sentence.end) == ("Reports say that the harbour pump failed on monday.", len(PUMP[0]))


def test_a_writer_reads_only_what_bears_on_a_focus():
    writer = Reporter()
    writer.summarize(TEXT, focus="otters")
    assert writer.calls == [(" ".join(OTTERS), 100, "otters")]


def test_a_writer_is_never_given_more_than_it_reads():
    writer = Reporter()
    summary = writer.summarize(TEXT)
    assert 15 <= len(writer.calls[0][0].split()) <= 30
    assert "of 36 words, chosen by its extractor" in summary.warnings[0]


def test_a_writer_gets_several_documents():
    digest = Reporter().summarize_together([" ".join(PUMP), " ".join(OTTERS)])
    assert [each.source for each in digest.sentences] == [int("otters" in digest.text)]


def test_a_writer_must_return_text(monkeypatch):
    monkeypatch.setattr(Reporter, "write", lambda *_: ["One."])
    with pytest.raises(summkit.SummkitError, match=r"Reporter.write must return a string"):
        Reporter().summarize(TEXT)


def test_a_ranker_is_registered_as_a_summarizer_with_its_options(cli):
    Path("nth.py").write_text(
        "from summkit.summarizer import Ranker\n"
        "@Ranker.register('nth')\n"
        "class Nth(Ranker):\n"
        "    def __init__(self, *, place: int = 0):\n"
        "        self.place = place\n"
        "    def score(self, candidates):\n"
        "        return [n == self.place for n in range(len(candidates.sentences))]\n"
    )
    try:
        flags = "--plugin", "nth.py", "-m", "nth", "--set", "model.place=2", "--sentences", "1"
        assert cli("summarize", *flags, stdin=TEXT.encode()).out == f"{OTTERS[0]}\n"
    finally:
        Ranker._registry[summkit.summarizer.Summarizer].pop("nth", None)
