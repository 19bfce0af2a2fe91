"""A newcomer's mistakes in a plugin get a message that says what to change."""

from pathlib import Path

import pytest

import summkit
from summkit import SummkitError
from summkit.documents import Place
from summkit.extractive.methods import Coverage
from summkit.summarizer import Ranker, Writer
from summkit.text.document import Mark

TEXT = "A pump failed on Monday. We will buy a new pump before winter."
RANKER = "from summkit.summarizer import Ranker\n{}\nclass Mine(Ranker):\n    def {}(self, candidates):\n        {}\n"


@pytest.mark.parametrize(
    ("decorator", "method", "model", "said"),
    [
        ('@Ranker.register("misnamed")', "scores", "misnamed", "Mine must define score."),
        ('@Ranker.register("failing")', "score", "failing", "has no attribute 'text' (mine.py, line 5). Try --debug."),
        ('@Ranker.register("lexrank")', "score", "lexrank", "'lexrank' is taken by the class LexRank"),
        (
            "@Ranker.register",
            "score",
            "mine",
            'register takes a name, as in @Ranker.register("mine") (mine.py, line 2)',
        ),
        ("", "score", "mine", "registers no class"),
        ('@Ranker.register("named")', "score", "mine.py", "--plugin, and the name that it registers"),
    ],
)
def test_a_ranker(cli, decorator, method, model, said):
    Path("mine.py").write_text(RANKER.format(decorator, method, "return [each.text for each in candidates.sentences]"))
    assert said in cli("summarize", "--plugin", "mine.py", "-m", model, stdin=TEXT.encode(), fails=True).err


def test_only_a_plugin_that_is_not_found_is_told_what_a_plugin_is():
    Path("broken.py").write_text("x = 1\nimport no_such_library\n")
    with pytest.raises(SummkitError, match=r"'no_such_library' \(broken\.py, line 2\)\.$"):
        summkit.load(plugins=["broken.py"])
    with pytest.raises(SummkitError, match="A plugin is a module's name"):
        summkit.load(plugins=["no_such_plugin"])


def test_a_writer_without_all_three_parameters():
    with pytest.raises(SummkitError, match=r"Short must define write\(self, text, words, focus\)"):

        class Short(Writer):
            def write(self, text, words):
                return text


@pytest.mark.filterwarnings("ignore:Overriding")
def test_a_class_may_be_defined_again_as_in_a_notebook():
    for sign, first_word in ((1, "We"), (-1, "A")):

        @Ranker.register("by_length")
        class ByLength(Ranker):
            direction = sign

            def score(self, candidates):
                return [self.direction * len(each) for each in candidates.sentences]

        assert summkit.load("by_length").summarize(TEXT, sentences=1).text.split()[0] == first_word


def test_a_subclass_of_the_default_method_is_ranked_by_its_own_scores():
    class Reversed(Coverage):
        def score(self, candidates):
            return [-each for each in super().score(candidates)]

    assert Reversed().summarize(TEXT, sentences=1).text != Coverage().summarize(TEXT, sentences=1).text


def test_a_time_is_a_number():
    with pytest.raises(SummkitError, match="times are in seconds"):
        summkit.Document(TEXT, marks=[Mark(0, Place(start_time="0:00:01"))])


def test_a_speakers_name_is_no_invention_though_subtitles_keep_it_out_of_the_text():
    class Reporter(Writer):
        def write(self, text, words, focus):
            return "Both Maria and Zed say that a pump failed."

    Path("talk.vtt").write_text(f"WEBVTT\n\n00:01.000 --> 00:04.000\n<v Maria>{TEXT}\n")
    assert Reporter().summarize(Path("talk.vtt")).warnings == ["These names or numbers are not in the document: Zed."]


def test_a_document_without_references_has_none():
    class Counting(Ranker):
        def score(self, candidates):
            return [len(candidates.references)] * len(candidates.sentences)

    assert Counting().summarize(TEXT, sentences=1).sentences[0].score == 0
    rows = [{"document": TEXT, "summary": ""}, {"document": TEXT, "summary": "A pump failed on Monday."}]
    assert summkit.evaluate("oracle", rows).rouge1 == 100
