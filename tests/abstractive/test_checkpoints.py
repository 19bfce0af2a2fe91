"""Published checkpoints as MODEL, and the route for documents that are longer than they read."""

import io
import json
import logging
from pathlib import Path

import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

import summkit
from summkit.summarizer.models.locations import is_checkpoint
from summkit.testing.planted import THEMES
from summkit.text import Candidates
from tests.abstractive.models import random_rows, write_lively_backbone

SETTINGS = {"num_beams": 3, "min_length": 6, "max_length": 22, "no_repeat_ngram_size": 2, "length_penalty": 2.0}
WORDS = st.sampled_from([word for words in THEMES.values() for word in words])


def publish(folder, **stated):
    path = folder / "generation_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"_from_model_config": False} | stated))
    return folder


def another_family(folder):
    """One that the abstractor's own decoder doesn't know."""
    write_lively_backbone(folder, "bart")
    stored = json.loads((folder / "config.json").read_text())
    config = transformers.MBartConfig(**{key: stored[key] for key in stored if key != "model_type"})
    torch.manual_seed(0)
    transformers.MBartForConditionalGeneration(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("family", ["bart", "pegasus", "t5", "mbart"])
def test_the_checkpoints_own_settings_are_the_defaults(family):
    folder = another_family(Path("m")) if family == "mbart" else write_lively_backbone(Path("m"), family)
    theirs, rows = transformers.AutoModelForSeq2SeqLM.from_pretrained(publish(folder, **SETTINGS)), random_rows(2)
    for overrides, options in (({}, {}), ({"model.generation.beams": 1}, {"num_beams": 1})):
        expected = [theirs.generate(torch.from_numpy(row["source_ids"])[None], **options)[0, 1:] for row in rows]
        assert summkit.load(folder, overrides=overrides, precision="fp32").generate(rows) == [
            each.tolist() for each in expected
        ]


@pytest.mark.parametrize("stated", [{}, {"repetition_penalty": 3.0}, {"suppress_tokens": list(range(4, 20))}])
def test_only_a_setting_that_our_search_lacks_leaves_the_work_to_transformers(stated):
    folder, rows = publish(write_lively_backbone(Path("m"), "bart"), **SETTINGS, **stated), random_rows(2)
    theirs, ours = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder), summkit.load(folder, precision="fp32")
    assert (ours.backbone is None) == bool(stated)
    assert ours.generate(rows) == [theirs.generate(torch.tensor(r["source_ids"])[None])[0, 1:].tolist() for r in rows]


def test_an_old_key_in_the_config_brings_no_advice_for_its_publisher():
    path = write_lively_backbone(Path("m"), "bart") / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"force_bos_token_to_be_generated": True}))
    logger = transformers.logging.get_logger("transformers.generation.configuration_utils")
    logger.warning_once.cache_clear()
    logger.addHandler(handler := logging.StreamHandler(io.StringIO()))
    try:
        summkit.load("m")
    finally:
        logger.removeHandler(handler)
    assert "forced_bos_token_id" not in handler.stream.getvalue()


def test_a_short_document_is_not_padded_with_inventions(cli):
    folder = publish(write_lively_backbone(Path("m"), "bart"), min_length=56, max_length=60)
    result = cli("summarize", "-m", folder, stdin=b"The shop is closed.")
    assert result.out == "The shop is closed.\n"
    assert "shorter than the model's shortest summary" in result.err


def test_what_is_taken_for_a_checkpoint(bart, trained):
    Path("models").mkdir()
    assert all(map(is_checkpoint, ["facebook/bart-large-cnn", "t5-small", str(bart)]))
    assert not any(map(is_checkpoint, ["leed", "runs/typo", "models/typo", "./a/b", "a/b/c", str(trained.folder)]))


def test_a_model_that_cannot_write_is_refused(cli):
    transformers.BertConfig().save_pretrained("bert")
    assert "not an encoder-decoder" in cli("summarize", "-m", "bert", stdin=b"Yes.", fails=True).err


@pytest.fixture(scope="module")
def model(bart):
    return summkit.load(bart, overrides={"model.max_source_tokens": 20})


@settings(max_examples=30)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=5).map(lambda words: " ".join(words) + "."), min_size=1))
def test_the_window_is_filled_with_whole_sentences_in_order(model, sentences):
    document = Candidates.split(sentences, model.splitter)
    row, _ = model.subwords.refill(model.features([document])[0], document, model.selector)
    read = [f"{each.strip()}." for each in model.subwords.decode(row["source_ids"].tolist()).split(".")[:-1]]
    remaining = iter(sentences)
    assert all(each in remaining for each in read)
    assert row["source_words"].tolist() == [len(" ".join(read).split()), len(document.text.split())]
    assert read == sentences or 20 - 6 < len(row["source_ids"]) <= 20


def test_the_end_of_a_long_document_reaches_the_backbone(bart, trained, monkeypatch):
    text = "The tide dock. " * 100 + "Notably ferry crane."  # Also past what the extractor was trained to read.
    for extractor, reaches, warning in ((trained.folder, True, "chosen by"), (None, False, "read the first")):
        model, read = summkit.load(bart, overrides={"model.extractor": extractor and str(extractor)}), []
        monkeypatch.setattr(model, "generate", lambda rows, read=read: read.extend(rows) or [[5, 2]])
        assert warning in model.summarize(text).warnings[0]
        assert ("Notably ferry crane." in model.subwords.decode(read[0]["source_ids"].tolist())) == reaches


@pytest.mark.parametrize(("name", "message"), [("oracle", "only in evaluate"), ("absent", "not a run folder")])
def test_an_impossible_extractor(bart, name, message):
    with pytest.raises(summkit.SummkitError, match=message):
        summkit.load(bart, overrides={"model.extractor": name})
