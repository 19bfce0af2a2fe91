"""A plain fine-tune of the families that run through transformers' own `forward` and `generate`."""

import io
import json
import pickle
import shutil
from pathlib import Path

import pytest
import sentencepiece
import torch
import transformers

import summkit
from summkit.runtime.devices.hardware import Hardware
from summkit.testing import write_tiny_backbone
from summkit.testing.planted import THEMES
from tests.abstractive.models import abstractor
from tests.abstractive.test_families import LIKE_BART, LIKE_BERT, LIKE_T5
from tests.helpers import write_rows

WORDS = [word for words in THEMES.values() for word in words]
PAIRS = [("ferry tide anchor dock cargo ferry tide", "cargo"), ("dock tide", "tide dock")]
PLAIN = {"topic_model": None, "encoder_fusion": "none", "decoder_fusion": "none"}
PROPHET = {f"num_{side}_{key}": 2 for side in ("encoder", "decoder") for key in ("layers", "attention_heads")}
PROPHET |= {"hidden_size": 16, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16, "max_position_embeddings": 50}
SETTINGS = {
    "mt5": LIKE_T5,
    "longt5": LIKE_T5 | {"tie_word_embeddings": False},
    "led": LIKE_BART | {"attention_window": 4},
    "pegasus_x": LIKE_BART | {"block_size": 4, "num_global_tokens": 2},
    "bigbird_pegasus": LIKE_BART | {"block_size": 4, "num_random_blocks": 1},
    "marian": LIKE_BART | {"decoder_start_token_id": 1},
    "m2m_100": LIKE_BART,
    "mbart": LIKE_BART,
    "mbart50": LIKE_BART,
    "nllb": LIKE_BART,
    "prophetnet": PROPHET | {"decoder_start_token_id": 2, "init_std": 0.5, "ngram": 1},
    "encoder-decoder": {},
}
CODES = {"m2m_100": "fr", "mbart": "fr_XX", "mbart50": "fr_XX", "nllb": "fra_Latn", "marian": ">>fra<<"}


def write_tokenizer(family):
    special, pieces = ["<s>", "<pad>", "</s>", "<unk>"], [f"▁{word}" for word in WORDS]
    if family in ("marian", "m2m_100"):
        model = io.BytesIO()
        options = {"model_type": "word", "vocab_size": len(set(WORDS)) + 3, "minloglevel": 2, "num_threads": 1}
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(WORDS), model_writer=model, **options)
        Path("spm").write_bytes(model.getvalue())
        Path("vocab").write_text(json.dumps({each: n for n, each in enumerate([*special, *pieces, ">>fra<<"])}))
        if family == "marian":
            return transformers.MarianTokenizer("spm", "spm", "vocab")
        return transformers.M2M100Tokenizer("vocab", "spm")
    if family == "prophetnet":
        Path("vocab").write_text("\n".join(["[PAD]", "[UNK]", "[SEP]", "[X_SEP]", "[MASK]", *WORDS]))
        return transformers.ProphetNetTokenizer("vocab")
    if family == "encoder-decoder":
        words = ["[PAD]", "[UNK]", "[SEP]", "[CLS]", "[MASK]", *WORDS]
        return transformers.BertTokenizer({each: n for n, each in enumerate(words)})
    if family == "nllb":
        return transformers.NllbTokenizer({each: n for n, each in enumerate([*special, *"▁ferytidanchokg"])}, [])
    if family in ("mbart", "mbart50"):
        kind = transformers.MBartTokenizer if family == "mbart" else transformers.MBart50Tokenizer
        return kind(vocab=[(each, 0.0) for each in special + pieces])
    return transformers.AutoTokenizer.from_pretrained(write_tiny_backbone(Path("words"), "t5"))


def write_checkpoint(family):
    write_tokenizer(family).save_pretrained("m")
    if family == "encoder-decoder":
        halves = (transformers.BertConfig(**LIKE_BERT, initializer_range=0.5) for _ in range(2))
        config = transformers.EncoderDecoderConfig.from_encoder_decoder_configs(*halves)
    else:
        kind = {"mbart50": "mbart", "nllb": "m2m_100"}.get(family, family)
        config = transformers.AutoConfig.for_model(kind, **SETTINGS[family] | {"vocab_size": 256})
    torch.manual_seed(0)
    network = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if family == "mt5":  # As published, it has a head of its own.
        network.lm_head.weight = torch.nn.Parameter(torch.randn_like(network.lm_head.weight))
    network.save_pretrained("m")
    return "m"


def plain(family, **options):
    return abstractor(write_checkpoint(family), **PLAIN | {"language_code": CODES.get(family)} | options)


@pytest.mark.filterwarnings("ignore:Recommended", "ignore::FutureWarning")
@pytest.mark.parametrize("family", SETTINGS)
def test_tokens_loss_and_search_are_those_of_transformers(family):
    ours, code = plain(family, generation={"max_tokens": 12, "beams": 2}), CODES.get(family)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained("m")
    languages = {"src_lang": code, "tgt_lang": code} if code and family != "marian" else {}
    tokenizer = transformers.AutoTokenizer.from_pretrained("m", **languages)
    options = {"num_beams": 2, "max_new_tokens": 12, "no_repeat_ngram_size": 3, "early_stopping": True}
    if languages:
        token = tokenizer.convert_tokens_to_ids("__fr__" if family == "m2m_100" else code)
        options["decoder_start_token_id" if family == "mbart" else "forced_bos_token_id"] = token
    if family == "encoder-decoder":
        theirs.config.update({"decoder_start_token_id": 3, "pad_token_id": 0})
        options |= {"decoder_start_token_id": 3, "pad_token_id": 0, "eos_token_id": 2}
    subwords = pickle.loads(pickle.dumps(ours.subwords))
    rows = [subwords.source(source) | subwords.target(target) for source, target in PAIRS]

    def encoded(pairs):
        sources = [f"{code} {source}" if family == "marian" else source for source, _ in pairs]
        batch = tokenizer(sources, text_target=[target for _, target in pairs], padding=True, return_tensors="pt")
        inputs = {"input_ids": batch.input_ids, "attention_mask": batch.attention_mask}
        if family == "led":
            inputs["global_attention_mask"] = torch.zeros_like(batch.input_ids).index_fill(1, torch.tensor(0), 1)
        return inputs, batch.labels.masked_fill(batch.labels == tokenizer.pad_token_id, -100)

    for row, pair in zip(rows, PAIRS, strict=True):
        inputs, labels = encoded([pair])
        assert row["source_ids"].tolist() == inputs["input_ids"][0].tolist()
        assert row["target_ids"].tolist() == labels[0].tolist()
        assert subwords.decode(labels[0].tolist()) == pair[1]
        assert ours.generate([row]) == theirs.generate(**inputs, **options)[:, 1:].tolist()
    (inputs, labels), term = encoded(PAIRS), ours.supervised_terms(rows, 0)["task"]
    assert term.total.item() / term.count == pytest.approx(theirs(**inputs, labels=labels).loss.item(), rel=1e-5)
    assert len(list(ours.backbone.parameters())) == len(list(theirs.parameters()))


@pytest.mark.parametrize(("family", "scale"), [("mt5", 10), ("m2m_100", 1), ("bigbird_pegasus", 1)])
def test_it_trains_and_its_archive_needs_no_checkpoint(family, scale):
    rows = [{"document": f"dock {n}. " + "ferry tide. " * n, "summary": "ferry cargo"} for n in range(1, 21)]
    overrides = {"model.backbone": write_checkpoint(family), "model.language_code": CODES.get(family)}
    overrides |= {"stages.supervised.max_steps": 2, "model.generation.max_tokens": 6, "precision": "fp32"}
    run = summkit.train("finetune", data=write_rows(Path("pairs.jsonl"), rows), overrides=overrides)
    before = transformers.AutoModelForSeq2SeqLM.from_pretrained("m").get_output_embeddings().weight.clone()
    shutil.rmtree("m")
    model = summkit.load(run.folder, precision="fp32")
    assert 0 < (model.backbone.network.get_output_embeddings().weight - before).abs().max() < 0.01
    assert model.rate_scale == scale
    assert "__" not in model.summarize("ferry tide. " * 20).text
    with pytest.raises(summkit.SummkitError, match="language_code can't be de"):
        summkit.load(run.folder, overrides={"model.language_code": "de"})


def test_a_slow_tokenizer_cuts_to_the_positions_and_counts_the_words():
    model = plain("prophetnet", max_source_tokens=None, generation={"max_tokens": 48})
    row = model.subwords.source("ferry " * 60) | model.subwords.target("tide " * 60)
    assert [len(row["source_ids"]), row["source_ids"][-1], *row["source_words"]] == [48, 2, 47, 60]
    assert model.supervised_terms([row], 0)["task"].total.isfinite()


def test_a_target_ends_even_if_its_tokenizer_adds_no_end():
    path = Path(write_checkpoint("mt5"), "tokenizer.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"post_processor": None}))
    ids = abstractor("m", **PLAIN).subwords.target("ferry " * 60)["target_ids"]
    assert (len(ids), ids[-1]) == (16, 2)


@pytest.mark.parametrize(
    ("family", "options", "message"),
    [
        ("mbart", {"language_code": None}, "model.language_code.*one of: ar_AR"),
        ("nllb", {"language_code": "fr"}, "one of: ace_Arab"),
        ("mt5", {"language_code": "fr"}, "has no language tokens"),
        ("mt5", {"topic_model": {"type": "flow"}}, "topic_model is only for bart, pegasus, t5"),
    ],
)
def test_a_wrong_option_is_explained(family, options, message):
    with pytest.raises(summkit.SummkitError, match=message):
        plain(family, **options)


@pytest.mark.parametrize("family", ["t5", "encoder-decoder"])
def test_a_checkpoint_does_not_choose_its_attention_which_could_be_code_to_download(family):
    folder = write_tiny_backbone(Path("m"), family) if family == "t5" else write_checkpoint(family)
    stored = json.loads(Path(folder, "config.json").read_text())
    stored.get("encoder", stored)["attn_implementation"] = "no_such_attention"
    Path(folder, "config.json").write_text(json.dumps(stored))
    assert abstractor(folder, **PLAIN).generate([{"source_ids": torch.tensor([5, 6, 2]).numpy()}])[0]


def test_int8_is_refused():
    with pytest.raises(summkit.SummkitError, match="int8 is only for"):
        plain("mt5").place(Hardware(torch.device("cpu"), int8=True))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "bert", "is_encoder_decoder": False}, "not an encoder-decoder"),
        ({"decoder": {"model_type": "gpt2"}}, "another vocabulary"),
        ({"decoder_start_token_id": 999}, "fails on a short text"),
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}, "custom code"),
    ],
)
def test_a_checkpoint_that_cannot_work_is_refused_and_its_code_is_not_run(change, message):
    path = Path(write_checkpoint("encoder-decoder"), "config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    Path("m/own.py").write_text("open('ran', 'w').close()")
    with pytest.raises(summkit.SummkitError, match=message):
        abstractor("m", **PLAIN)
    assert not Path("ran").exists()
