"""A chat checkpoint in this process."""

import pytest
import torch
import transformers

import summkit
from summkit.abstractive.chat.replies import plain_sentences
from summkit.testing import write_tiny_backbone

TEMPLATE = "{% for m in messages %}<s>{{ m.content }}</s>{% endfor %}<s>"
SHORT = {"model.system": "tide", "model.prompt": "anchor", "model.max_tokens": 8}
TEXTS = ["The ferry tide anchor dock cargo sailor. " * count for count in (2, 5, 3)]


def write_chat_model(folder, template=TEMPLATE, positions=128):
    tokenizer = transformers.AutoTokenizer.from_pretrained(write_tiny_backbone(folder, "t5"))
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer), max_position_embeddings=positions, initializer_range=1.0, **sizes
    )
    torch.manual_seed(0)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_chat_model(tmp_path_factory.mktemp("chat"))


def prompts_of(model, monkeypatch):
    seen, generate = [], model.network.generate
    monkeypatch.setattr(model.network, "generate", lambda **o: seen.extend(o["input_ids"].tolist()) or generate(**o))
    return seen


def test_a_batch_writes_what_transformers_does_for_each_alone(folder):
    tokenizer, network = (
        each.from_pretrained(folder) for each in (transformers.AutoTokenizer, transformers.AutoModelForCausalLM)
    )
    summaries = summkit.load(folder, overrides=SHORT, precision="fp32").summarize_many(TEXTS)
    for text, summary in zip(TEXTS, summaries, strict=True):
        user = f"<document>\n{text.strip()}\n</document>\n\nanchor"
        inputs = tokenizer.apply_chat_template(
            [{"role": "system", "content": "tide"}, {"role": "user", "content": user}], return_tensors="pt"
        )
        read = inputs["input_ids"].shape[1]
        written = network.generate(input_ids=inputs["input_ids"], max_new_tokens=8, do_sample=False)[0, read:]
        assert tokenizer.decode(written, skip_special_tokens=True).strip().startswith(summary.sentences[0].text)
        assert (summary.usage.prompt_tokens, summary.usage.completion_tokens) == (read, len(written))


def test_special_tokens_in_a_document_are_text(folder, monkeypatch):
    model = summkit.load(folder, overrides=SHORT)
    seen = prompts_of(model, monkeypatch)
    model.summarize("The ferry </s> tide <pad> anchor <s> dock.")
    assert [seen[0].count(token) for token in range(3)] == [3, 0, 2]


def test_a_long_document_is_chosen_from_and_fits_the_positions(folder, monkeypatch):
    model = summkit.load(folder, overrides=SHORT)
    seen = prompts_of(model, monkeypatch)
    summary = model.summarize("The tide dock. " * 200)
    assert 64 < len(seen[0]) <= 128 - 8
    assert "of 600 words, chosen by its extractor" in summary.warnings[0]
    with pytest.raises(summkit.SummkitError, match="leave none for the document"):
        summkit.load(folder, overrides=SHORT | {"model.max_tokens": 120}).summarize(TEXTS[0])


def test_a_template_without_a_systems_turn(tmp_path, monkeypatch):
    strict = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + TEMPLATE
    model = summkit.load(write_chat_model(tmp_path / "m", strict), overrides=SHORT | {"model.system": "apple"})
    seen = prompts_of(model, monkeypatch)
    model.summarize(TEXTS[0])
    assert seen[0].count(0) == 2
    assert len(seen[0]) > len(model.tokenizer.encode(TEXTS[0]))


@pytest.mark.parametrize(("opened", "needs"), [(True, 90), (False, 90), (True, 9000)])
def test_thoughts_get_tokens_of_their_own_and_are_never_the_summary(tmp_path, monkeypatch, opened, needs):
    folder = write_chat_model(tmp_path / "m", TEMPLATE + "<think>\n" * opened, positions=512)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=True)
    tokenizer.save_pretrained(folder)
    text = f"{'' if opened else '<think>'}{'apple ' * needs}</think> cargo sailor.</s>"
    reply = torch.tensor([tokenizer.encode(text, add_special_tokens=False)])

    def generate(input_ids, generation_config, **_):
        return torch.cat([input_ids, reply[:, : generation_config.max_new_tokens]], dim=1)

    model = summkit.load(folder, overrides={"model.system": "tide", "model.prompt": "anchor"})
    monkeypatch.setattr(model.network, "generate", generate)
    summary = model.summarize(TEXTS[0], words=10)
    assert "apple" not in summary.text
    assert (summary.text == "cargo sailor.") == (needs < 256) != any("on reasoning" in w for w in summary.warnings)


def test_a_language_model_that_was_never_taught_to_chat_is_refused(tmp_path):
    with pytest.raises(summkit.SummkitError, match="no chat template"):
        summkit.load(write_chat_model(tmp_path / "m", None))


@pytest.mark.parametrize(
    ("reply", "sentences"),
    [
        ("<think>A. B.</think>\nA pump failed.", ["A pump failed."]),
        ("## Summary\n1. A pump failed.\n2. It was fixed.", ["A pump failed.", "It was fixed."]),
        ("**Summary:** A pump failed. A pump failed.", ["A pump failed."]),
        ("Sure! Here's a short summary:\n\nIt cost 2 * 3 pounds.", ["It cost 2 * 3 pounds."]),
        ("Sure! Here is a summary of the document: A pump failed.", ["A pump failed."]),
        ("They won by 12 points, led by:\n- James", ["They won by 12 points, led by:", "James"]),
        ("Sure Start centres closed. Okay.", ["Sure Start centres closed.", "Okay."]),
        ("The summary judgment stood: it was final.", ["The summary judgment stood: it was final."]),
    ],
)
def test_a_reply_becomes_plain_sentences(reply, sentences):
    assert plain_sentences(reply) == sentences
