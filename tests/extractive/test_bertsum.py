"""The document-level pre-trained encoder, beside transformers' own tokenizers and networks."""

import json
import shutil
from contextlib import nullcontext
from itertools import chain

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import summkit
from summkit.config.validation import resolve
from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.extractive.encoded import Encoded
from summkit.extractive.extractor import Classifier
from summkit.extractive.pretrained.windows import DocumentWindows, mean_states
from summkit.extractive.sentence_encoders import SentenceEncoder
from summkit.runtime.devices.hardware import Hardware
from summkit.runtime.errors import SummkitError
from summkit.summarizer.models.assets import Assets
from summkit.testing import check_component, check_model
from summkit.testing.planted import THEMES
from summkit.text import Candidates, Request
from tests.helpers import DOC, tiny_setup

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", "a", "Notably", *chain(*THEMES.values())]
PADDING, _, CLS, SEP = range(4)
SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
SPECIAL = {"pad_token_id": PADDING, "bos_token_id": CLS, "eos_token_id": SEP}
# As deberta-v3-base has them. Its config class declares only the first three.
DEBERTA = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "position_biased_input": False}
DEBERTA |= {"position_buckets": 8, "share_att_key": True, "norm_rel_ebd": "layer_norm"}
FAMILIES = {
    "bert": SIZES,
    "roberta": SIZES | SPECIAL | {"type_vocab_size": 1},
    "deberta-v2": SIZES | DEBERTA,
    "modernbert": SIZES | SPECIAL | {"cls_token_id": CLS, "sep_token_id": SEP, "num_hidden_layers": 2},
    "albert": SIZES | {"embedding_size": 8},
    "electra": SIZES | {"embedding_size": 8},
    "t5": {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2},
}


def word_tokenizer():
    tokenizer = Tokenizer(models.WordLevel({word: id for id, word in enumerate(dict.fromkeys(WORDS))}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.add_special_tokens(WORDS[:4])
    templates = "[CLS] $A [SEP]", "[CLS] $A [SEP] $B:1 [SEP]:1"
    tokenizer.post_processor = processors.TemplateProcessing(*templates, [("[CLS]", CLS), ("[SEP]", SEP)])
    return tokenizer


def write_encoder(folder, family="bert"):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, vocab_size=len(WORDS), **FAMILIES[family])
    config.initializer_range = 0.3  # So that a token's state depends on the others.
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    word_tokenizer().save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "PreTrainedTokenizerFast"}))
    return str(folder)


@pytest.fixture(scope="module")
def encoder_folder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


def bertsum(checkpoint, **options):
    return {"model.sentence_encoder": {"type": "bertsum", "checkpoint": checkpoint, "max_tokens": 32, **options}}


def built(checkpoint, reads_focus=False):
    encoder = resolve(SentenceEncoder, bertsum(checkpoint)["model.sentence_encoder"]).build(8)
    encoder.reads_focus = reads_focus
    encoder.attach(Assets())
    encoder.initialize()
    return encoder.eval()


def vectors(encoder, *documents):
    with torch.no_grad():
        return mean_states(encoder.network, featurize(Shard.tokenize(documents), encoder.featurizers(60)))


def sentences_of(*lengths):
    generator = np.random.default_rng(0)
    return [" ".join(generator.choice(WORDS[7:], length)) for length in lengths]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("focus", [None, "Notably a"])
def test_a_sentence_is_its_mean_state_in_its_window(family, focus, tmp_path):
    folder, sentences = write_encoder(tmp_path, family), sentences_of(9, 12, 4, 11, 3)
    network, tokenizer, expected = transformers.AutoModel.from_pretrained(folder), word_tokenizer(), []
    for window in (sentences[:3], sentences[3:]):
        encoding = tokenizer.encode(*filter(None, [focus, " ".join(window)]))
        inputs = {"input_ids": torch.tensor([encoding.ids])}
        if family in ("bert", "albert", "electra"):
            inputs["token_type_ids"] = torch.tensor([encoding.type_ids])
        states = (network.encoder if family == "t5" else network)(**inputs)[0][0, 4 if focus else 1 : -1]
        expected += [each.mean(0) for each in states.split([len(sentence.split()) for sentence in window])]
    expected = torch.stack([mean / mean.square().mean().sqrt() for mean in expected])
    documents = Candidates.split(sentences_of(2)), Candidates.split(sentences, request=Request(focus))
    torch.testing.assert_close(vectors(built(folder, True), *documents)[1:], expected, atol=1e-4, rtol=1e-4)


def test_a_model_that_learned_no_queries_is_not_shown_one(encoder_folder):
    encoder, sentences = built(encoder_folder), sentences_of(5, 6)
    plain, asked = (vectors(encoder, Candidates.split(sentences, request=Request(each))) for each in (None, "Notably"))
    assert torch.equal(plain, asked)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=12), st.integers(0, 40), st.integers(16, 64))
def test_windows_fit_and_have_every_sentence_once(lengths, focus_words, size):
    tokenizer, sentences, half = word_tokenizer(), sentences_of(*lengths), (size - 3) // 2
    document = Candidates.split(sentences, request=Request("a " * focus_words or None))
    windows = DocumentWindows("", 60, size, True).of(document, tokenizer)
    opening = [CLS, *[WORDS.index("a")] * min(focus_words, half), *[SEP] * bool(focus_words)]
    assert all(len(each.ids) <= size and (each.opening, each.closing) == (opening, [SEP]) for each in windows)
    expected = [word_tokenizer().encode(each).ids[1:-1][:half] for each in sentences]
    assert [sentence for each in windows for sentence in each.sentences] == expected


def test_a_special_token_in_a_document_is_text(encoder_folder):
    (row,) = featurize(Shard.tokenize([Candidates.split(["a [SEP] a"])]), built(encoder_folder).featurizers(60))
    assert row["window_ids"].tolist().count(SEP) == 1


def test_it_passes_the_harness(encoder_folder):
    check_component("sentence_encoder", "bertsum", checkpoint=encoder_folder, max_tokens=32)


def test_it_takes_another_topic_model_fusion_head_and_a_reranker(encoder_folder):
    parts = {
        "topic_model.type": "flow",
        "fusion.type": "gated",
        "extractor": "classifier",
        "reranker": "expected_rouge",
    }
    overrides = {f"model.{key}": value for key, value in parts.items()} | {"stages.actor_critic": None}
    check_model(bertsum(encoder_folder) | overrides)


def test_the_small_experiment_learns_and_its_archive_needs_no_checkpoint(planted, tmp_path):
    folder = write_encoder(tmp_path / "deberta", "deberta-v2")
    overrides = {"model.sentence_encoder.checkpoint": folder, "model.sentence_encoder.rate_scale": 1}
    overrides |= {"model.sentence_encoder.trained_layers": None, "model.extractor.picks": 2, "model.features": None}
    overrides["stages.supervised"] = {"epochs": 8, "optimizer.lr": 0.005}
    overrides["precision"] = "fp32"
    run = summkit.train("bertsum_small", data=planted, overrides=overrides)
    scores, before = run.results["scores"], summkit.load(run).summarize(DOC)
    assert scores["model"]["rouge2"] > scores["lead_3"]["rouge2"] + 20
    shutil.rmtree(folder)
    assert summkit.load(run).summarize(DOC) == before


@pytest.mark.parametrize("dropout", [False, True])
def test_dropout_can_be_left_out_of_training(encoder_folder, planted, dropout):
    model = tiny_setup(planted, bertsum(encoder_folder, dropout=dropout) | {"model.topic_model.sample": False}).model
    rows = featurize(Shard.tokenize([Candidates.split(sentences_of(5, 6))]), model.input_featurizers())
    with model.inference():  # It must put each part back as it was.
        pass
    assert torch.equal(model.encode(rows).states, model.encode(rows).states) != dropout


@pytest.mark.parametrize(("family", "last"), [("modernbert", "layers.1."), ("t5", "block.0."), ("albert", None)])
def test_only_the_last_layers_train(family, last, tmp_path):
    folder = write_encoder(tmp_path, family)
    if not last:
        transformers.AutoConfig.from_pretrained(folder, num_hidden_layers=3).save_pretrained(folder)
    encoder = resolve(SentenceEncoder, bertsum(folder, trained_layers=1)["model.sentence_encoder"]).build(8)
    with nullcontext() if last else pytest.raises(SummkitError, match="has no separate layers"):
        encoder.attach(Assets())
        assert all(each.requires_grad == name.startswith(last) for name, each in encoder.network.named_parameters())


def test_bf16_on_a_cpu_gives_nearly_the_same_and_leaves_fp32_as_it_was(encoder_folder):
    encoder, documents = built(encoder_folder), [Candidates.split(sentences_of(*each)) for each in ([9, 7], [2])]
    exact = vectors(encoder, *documents)
    with Hardware(torch.device("cpu"), bf16=True).autocast():
        assert 0 < (vectors(encoder, *documents) - exact).abs().max() < 0.2
    assert torch.equal(vectors(encoder, *documents), exact)


def test_a_checkpoint_without_its_weights_or_for_pictures_is_refused(tmp_path):
    folder = write_encoder(tmp_path / "short")
    config = transformers.AutoConfig.from_pretrained(folder, num_hidden_layers=2)
    config.save_pretrained(folder)
    with pytest.raises(SummkitError, match="lacks 16 of its encoder's weights"):
        built(folder)
    transformers.ViTModel(transformers.ViTConfig(image_size=8, patch_size=4, **SIZES)).save_pretrained(folder)
    with pytest.raises(SummkitError, match="can't be used as an encoder of text"):
        built(folder)


def test_a_stored_config_can_choose_no_kernel(encoder_folder, tmp_path):
    first = Assets()
    spec = resolve(SentenceEncoder, bertsum(encoder_folder)["model.sentence_encoder"])
    spec.build(8).attach(first)
    first.files["encoder.json"] |= dict.fromkeys(["attn_implementation", "_attn_implementation"], "someone/kernel")
    for name, content in first.files.items():
        (tmp_path / name).write_text(json.dumps(content))
    (encoder := spec.build(8)).attach(Assets(folder=tmp_path))
    assert "someone" not in str(vars(encoder.network.config))


@pytest.mark.parametrize(("options", "counts"), [({}, [2, 1]), ({"surplus": 0.3}, [3, 1]), ({"picks": 4}, [4, 2])])
def test_the_classifier_takes_what_its_chances_add_up_to_or_a_fixed_number(options, counts):
    classifier, mask = Classifier(4, block_trigrams=False, **options), torch.arange(6) < torch.tensor([[6], [2]])
    classifier.score[2].weight.data.zero_()
    classifier.score[2].bias.data.fill_(np.log(0.4 / 0.6))
    assert [each.count for each in classifier.rank(Encoded(torch.ones(2, 6, 4), mask, [{}, {}]))] == counts
