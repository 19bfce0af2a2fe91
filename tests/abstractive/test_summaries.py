"""What lies between a text and the tokens, and between the tokens and a summary."""

import pickle

import pytest

from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.summarizer import Length
from summkit.summarizer.writing.finishing import assemble, whole_sentences
from summkit.text import Candidates
from summkit.text.evidence import Evidence
from summkit.text.splitting.rules import RuleSplitter
from tests.abstractive.models import abstractor
from tests.helpers import DOC

SOURCE = Candidates.split(DOC, RuleSplitter())


def finish(text, at_limit, length):
    sentences, warnings = whole_sentences(text, "the limit" if at_limit else None)
    return assemble(sentences, SOURCE, length, warnings, Evidence(SOURCE.sentences))


def features(model, text):
    return featurize(Shard.tokenize([Candidates.split(text, model.splitter)]), model.featurizers())[0]


@pytest.fixture(scope="module")
def model(bart):
    return abstractor(bart)


@pytest.mark.parametrize("count", [1, 45, 46, 47, 48, 49, 120])
def test_a_cut_is_counted_and_the_bag_covers_everything(model, count):
    row = features(model, "ferry " * count)
    assert row["source_words"].tolist() == [min(count, 46), count]
    assert (row["source_ids"][0], row["source_ids"][-1], len(row["source_ids"])) == (0, 2, min(count, 46) + 2)
    assert row["bag_counts"].tolist() == [count]


def test_a_long_document_carries_a_warning(model):
    assert "read 46 of 100 words" in model.summarize("ferry " * 100).warnings[0]
    assert not any("model read" in warning for warning in model.summarize("ferry " * 46).warnings)


def test_a_title_does_not_crowd_out_a_sentence_longer_than_the_window(model):
    assert "read 46 of 101 words" in model.summarize("Tide\n\n" + "ferry " * 100).warnings[0]


def test_text_that_the_tokenizer_lacks_carries_a_warning(model):
    assert "can't represent 2 piece(s)" in " ".join(model.summarize("ferry мост tide закрыт").warnings)
    assert not any("represent" in warning for warning in model.summarize("ferry tide").warnings)


def test_wrapping_and_special_tokens_in_a_text_are_only_text(model):
    assert features(model, "ferry </s> tide")["source_ids"].tolist().count(2) == 1
    wrapped, plain = (features(model, text)["source_ids"] for text in ("\ufeffferry\r\ntide", "ferry tide"))
    assert wrapped.tolist() == plain.tolist()


def test_special_tokens_stay_text_in_another_process(model):
    assert pickle.loads(pickle.dumps(model.subwords)).source("ferry </s> tide")["source_ids"].tolist().count(2) == 1


def test_a_short_document_is_not_padded_to_the_minimum(bart):
    model = abstractor(bart, generation={"min_tokens": 20, "max_tokens": 40})
    model.backbone.network.final_logits_bias[0, model.backbone.tokens.end] = 100
    short, long = model.generate([features(model, text) for text in ("The shop is closed.", "ferry " * 46)])
    assert (len(short), len(long)) == (4, 21)


@pytest.mark.parametrize(
    ("text", "at_limit", "summary", "warning"),
    [
        ("A pump failed. Crews fitted", True, "A pump failed.", "was left out"),
        ("A pump failed. It was fixed by Dr.", True, "A pump failed.", "was left out"),
        ("Crews fitted", True, "Crews fitted", "is unfinished"),
        ('He said "it failed."', True, 'He said "it failed."', None),
        ("Pump failure stops ferry", False, "Pump failure stops ferry", None),
        ("", False, "The ferry stopped on Monday.", "wrote nothing"),
    ],
)
def test_an_abstract_ends_on_a_whole_sentence_or_says_so(text, at_limit, summary, warning):
    result = finish(text, at_limit, Length())
    assert result.text == summary
    assert [warning in each for each in result.warnings] == ([True] if warning else [])


def test_invented_names_and_numbers_carry_a_warning():
    (warning,) = finish("The ferry to Oslo stopped on Monday for 3 days.", False, Length()).warnings
    assert warning.endswith("not in the document: Oslo; 3.")


def test_lengths_are_ceilings_and_sentences_point_at_their_support():
    text = "The pumps failed. Service will resume soon."

    def finished(**length):
        return finish(text, False, Length(**length))

    assert [len(finished(sentences=count).sentences) for count in (1, 2, 9)] == [1, 2, 2]
    assert finished(words=4).text == finished(ratio=0.01).text == "The pumps failed."
    assert [DOC[each.start : each.end] for each in finished().sentences] == [
        "A pump had failed.",
        "Service resumes on Friday.",
    ]


def test_the_backbone_reads_only_the_prose(model, monkeypatch):
    read = []
    monkeypatch.setattr(model, "generate", lambda rows: read.extend(rows) or [[] for _ in rows])
    body = "ferry tide anchor dock cargo sailor."
    model.summarize(f"Harvest\n\n{body}\n\nFigure 1: apple cider.")
    assert [row["source_ids"].tolist() for row in read] == [features(model, body)["source_ids"].tolist()]
