"""A focus that is matched by its meaning. Tiny models stand in, and the real ones are tried if downloaded."""

import hashlib
import threading
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

import summkit
from summkit.runtime.errors import called_from
from summkit.runtime.processes import forked_map
from summkit.summarizer.focus import models as focus_models
from summkit.summarizer.focus import similarity
from summkit.summarizer.focus.network import Network
from summkit.summarizer.focus.reader import Reader
from tests.servers import serving
from tests.steering.test_focus import REPORT, SUBJECTS

ALIKE = ["otters ecologists holts cubs wildlife", "funding grant loan taxes money", "wall concrete barrier", "zebras"]
WORDS = ["[UNK]", "[CLS]", "[SEP]", "unanswerable", *" ".join(ALIKE).split()]
SIZES = {"vocab_size": len(WORDS), "hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 32}


def saved(model, folder):
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    if isinstance(model.config, transformers.BertConfig):
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    model.eval().save_pretrained(folder)
    tokenizer.save(f"{folder}/tokenizer.json")
    return Path(folder).absolute()


@pytest.fixture(scope="module")
def embedder(tmp_path_factory):
    """A model without layers, in which each group of `ALIKE` has its own direction, and other words have none."""
    model = transformers.BertModel(transformers.BertConfig(**SIZES, num_hidden_layers=0))
    with torch.no_grad():
        for name in ("word", "position", "token_type"):
            getattr(model.embeddings, f"{name}_embeddings").weight.zero_()
        for number, group in enumerate(ALIKE):
            for word in group.split():
                model.embeddings.word_embeddings.weight[WORDS.index(word), 2 * number :][:2] = torch.tensor([1, -1])
        model.embeddings.LayerNorm.bias[-1] = 1e-3
    return saved(model, tmp_path_factory.mktemp("embedder"))


@pytest.fixture
def meaning(embedder, monkeypatch):
    for name, value in zip(focus_models.VARIABLES, (embedder, "none", "none"), strict=True):
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(focus_models, "_loaded", {})
    monkeypatch.setattr(focus_models, "_failed", {})


def test_the_network_agrees_with_transformers():
    torch.manual_seed(0)
    config = transformers.BertConfig(**SIZES, num_hidden_layers=2, num_labels=1, initializer_range=0.2)
    model, texts = transformers.BertForSequenceClassification(config), ["otters wall", "money for the concrete wall"]
    judge, embed = Network(saved(model, "judge"), judges=True), Network(saved(model.bert, "embed"))
    for text, vector, logit in zip(texts, embed.embed(texts), judge.judge("loan", texts), strict=True):
        mean = model.bert(torch.tensor([embed.tokenizer.encode(text).ids])).last_hidden_state[0].mean(0)
        assert vector == pytest.approx((mean / mean.norm()).detach().numpy(), abs=0.02)
        pair = judge.tokenizer.encode("loan", text)
        exact = model(torch.tensor([pair.ids]), token_type_ids=torch.tensor([pair.type_ids])).logits.item()
        assert logit == pytest.approx(exact, abs=0.03)


def test_the_reader_agrees_with_transformers():
    from safetensors.torch import save_file

    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0}
    config = transformers.T5Config(
        vocab_size=len(WORDS), **sizes, feed_forward_proj="gated-gelu", tie_word_embeddings=False
    )
    folder = saved(model := transformers.T5ForConditionalGeneration(config), "reader")
    save_file({name: each.clone() for name, each in model.state_dict().items()}, folder / "model.safetensors")
    tokens = torch.randint(len(WORDS), (1, 150))
    exact = model(tokens, decoder_input_ids=torch.tensor([[0]])).logits[0, 0].detach().numpy()
    assert Reader(folder).first_logits(tokens[0].tolist()) == pytest.approx(exact, abs=1e-3)


@pytest.mark.parametrize("method", ["coverage", "lead"])
@pytest.mark.parametrize(("focus", "subject"), [("wildlife", "otters"), ("Where is the money from?", "funding")])
def test_a_focus_needs_none_of_the_documents_words(meaning, method, focus, subject):
    summary = summkit.load(method).summarize(REPORT, focus=focus, sentences=2)
    assert {each.text for each in summary.sentences} < set(SUBJECTS[subject])
    assert (summary.answered, summary.ranked_by, summary.warnings) == (True, "meaning and words", [])


@pytest.mark.parametrize("focus", ["zebras", "Where are the zebras?"])
def test_another_subject_is_declined(meaning, focus):
    summary = summkit.load().summarize(REPORT, focus=focus)
    assert summary.answered is False and not summary.sentences and "doesn't say" in summary.warnings[0]


@pytest.mark.parametrize(("odds", "answered"), [(-9, False), (0, True)])
def test_the_reader_judges_a_question_but_no_subject(meaning, monkeypatch, odds, answered):
    class Fixed:
        def odds(self, question, passage):
            assert SUBJECTS["funding"][1] in passage
            return odds

    monkeypatch.setattr(focus_models.Models, "reader", lambda _: Fixed())
    assert summkit.load().summarize(REPORT, focus="Who signed the grant?").answered == answered
    assert summkit.load().summarize(REPORT, focus="What did they say about the grant?").answered


@pytest.mark.parametrize("focus", ["Where is the money from?", "Describe the funding"])
def test_the_reranker_has_the_last_word(meaning, monkeypatch, focus):
    class Fond:
        def judge(self, question, texts):
            return np.array([40.0 * (wanted in text) - 20 for text in texts])

    monkeypatch.setattr(focus_models.Models, "reranker", lambda _: Fond())
    passages = [SUBJECTS["funding"][0], *SUBJECTS["wall"] * 4, SUBJECTS["funding"][1].replace("grant", "funding body")]
    for wanted in passages[0], passages[-1]:
        assert summkit.load().summarize(" ".join(passages), focus=focus, sentences=1).text == wanted


def test_a_command_keeps_a_long_documents_vectors(meaning, cli, monkeypatch):
    monkeypatch.setenv("SUMMKIT_CACHE", "cache")
    monkeypatch.setattr(similarity, "_LONG", 5)
    with called_from("http"):
        summkit.load().summarize(REPORT, focus="wildlife")
    assert not summkit.cache()
    similarity._vectors.cache_clear()
    first = cli("summarize", "-", "--focus", "wildlife", stdin=REPORT.encode())
    similarity._vectors.cache_clear()
    embed, embedded = Network.embed, []
    monkeypatch.setattr(Network, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    assert cli("summarize", "-", "--focus", "wildlife", stdin=REPORT.encode()).out == first.out
    assert embedded and SUBJECTS["wall"][0] not in embedded
    assert len(summkit.cache(clear=True)) == 1


def test_a_huge_document_is_read_near_the_words_and_says_so(meaning, monkeypatch):
    monkeypatch.setattr(similarity, "MOST_SENTENCES", 4)
    summary = summkit.load().summarize(REPORT, focus="otters", sentences=1)
    assert summary.text in SUBJECTS["otters"] and "not for the other 8" in summary.warnings[0]


def test_half_a_character_is_read(meaning):
    assert summkit.load().summarize("The otters \ud83d swim here.", focus="wildlife").answered


def test_a_loaded_model_works_in_a_fork(meaning):
    def answer(focus):
        return summkit.load().summarize(REPORT, focus=focus).text

    expected = [answer("wildlife"), answer("money")]
    assert list(forked_map(answer, ["wildlife", "money"], 2)) == expected


def test_a_named_model_that_fails_is_an_error(meaning, embedder, monkeypatch):
    monkeypatch.setenv("SUMMKIT_RERANKER", str(embedder))
    with pytest.raises(summkit.SummkitError, match=r"SUMMKIT_RERANKER is set, but .* not a cross-encoder"):
        summkit.load().summarize(REPORT, focus="Where is the money from?")


@pytest.fixture
def hub(meaning, embedder, monkeypatch, tmp_path):
    """A stand-in for the Hub, which has the tiny embedder under every name, and answers while it is set."""
    from huggingface_hub import constants

    def answer(request):
        up.wait()
        content = (embedder / request.path.rpartition("/")[2]).read_bytes()
        return 200, content, {"ETag": hashlib.sha1(content).hexdigest(), "X-Repo-Commit": "a" * 40}

    up = threading.Event()
    with serving(answer) as url:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        settings = {"ENDPOINT": url, "HUGGINGFACE_CO_URL_TEMPLATE": template, "HF_HUB_CACHE": str(tmp_path / "hub")}
        for name, value in (settings | {"HF_HUB_OFFLINE": False}).items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.delenv("SUMMKIT_EMBEDDER")
        yield up
        up.set()


def test_the_default_model_is_downloaded_once(hub, capsys):
    hub.set()
    assert summkit.load().summarize(REPORT, focus="wildlife").answered
    assert "Downloading sentence-transformers/all-MiniLM-L6-v2" in capsys.readouterr().err
    hub.clear()
    focus_models._loaded.clear()
    assert summkit.load().summarize(REPORT, focus="wildlife").answered


def test_a_silent_hub_leaves_the_words_and_a_warning(hub, monkeypatch):
    monkeypatch.setattr(focus_models, "_PATIENCE_SECONDS", 0.1)
    for _ in range(2):
        summary = summkit.load().summarize(REPORT, focus="otters")
        assert summary.ranked_by == "words" and summary.answered
        assert "words alone" in summary.warnings[0] and "no answer in 0.1 seconds" in summary.warnings[0]
        hub.set()  # It is not asked again so soon.


def test_the_real_models(meaning, monkeypatch):
    for variable, name in focus_models._ENGLISH.items():
        copies = Path.home() / f".cache/huggingface/hub/models--{name.replace('/', '--')}"
        weights = next(copies.glob("snapshots/*/model.safetensors"), None) or pytest.skip(f"needs a copy of {name}")
        monkeypatch.setenv(variable, str(weights.parent))
    summary = summkit.load().summarize(REPORT, focus="How tall is the barrier going to be?", sentences=1)
    assert summary.text == SUBJECTS["wall"][1]
    assert summkit.load().summarize(REPORT, focus="What colour is the wall?").answered is False
