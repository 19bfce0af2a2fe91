import pytest
import torch
import transformers

from summkit.abstractive.beam_search import CachedDecoder
from tests.abstractive.models import abstractor, random_rows

CLOSED = -1e4
SETTINGS = [
    {"beams": 1, "min_tokens": 0, "no_repeat_ngram": 0, "length_penalty": 1.0, "early_stopping": False},
    {"beams": 4, "min_tokens": 5, "no_repeat_ngram": 3, "length_penalty": 2.0, "early_stopping": True},
    {"beams": 3, "min_tokens": 0, "no_repeat_ngram": 2, "length_penalty": 0.6, "early_stopping": False},
    {"beams": 8, "min_tokens": 2, "no_repeat_ngram": 1, "length_penalty": 1.0, "early_stopping": False},
]


@pytest.mark.parametrize("settings", SETTINGS)
def test_with_closed_gates_the_output_is_that_of_generate(backbone, settings):
    model, rows = abstractor(backbone, CLOSED, generation=settings | {"max_tokens": 12}), random_rows(8)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(backbone)
    options = {
        "num_beams": settings["beams"],
        "min_new_tokens": settings["min_tokens"],
        "max_new_tokens": 12,
        "no_repeat_ngram_size": settings["no_repeat_ngram"],
        "length_penalty": settings["length_penalty"],
        "early_stopping": settings["early_stopping"],
    }
    ids, mask = model.backbone.pad(rows, "source_ids")
    written, end = theirs.generate(ids, attention_mask=mask, **options)[:, 1:].tolist(), model.backbone.tokens.end
    expected = [each[: each.index(end) + 1] if end in each else each for each in written]
    assert len(set(map(tuple, expected))) > 1
    assert model.generate(rows) == expected


class UncachedDecoder:
    """Decodes every sequence from its start at each step, as training does."""

    def __init__(self, model, memory):
        self.model, self.backbone, self.memory = model, model.backbone, memory
        self.sequences = torch.zeros(len(memory.states), 0, dtype=torch.long)

    def advance(self, tokens):
        self.sequences = torch.cat([self.sequences, tokens.reshape(-1, 1)], dim=1)
        states, _ = self.model.decode(self.memory, self.sequences.roll(-1, dims=1))
        return self.model.backbone.logits(states[:, -1]).view(*tokens.shape, -1)

    def select(self, rows, documents):
        self.sequences, self.memory = self.sequences[rows], self.memory.select(rows)


@torch.no_grad()
def test_with_open_gates_cached_equals_uncached_and_batched_equals_single(backbone):
    model, rows = abstractor(backbone), random_rows(4)
    batched = model.generate(rows)
    assert batched != abstractor(backbone, CLOSED).generate(rows)
    assert batched == [model.generate([row])[0] for row in rows]
    memory = model.encode(rows)[0]
    ranked = model.search(UncachedDecoder(model, memory), [0] * len(rows))
    assert batched == [hypotheses[0][1] for hypotheses in ranked]

    cached, uncached = CachedDecoder(model.backbone, model.decoder_fusion, memory), UncachedDecoder(model, memory)
    for token in (model.backbone.tokens.start, 7, 8, 9):
        tokens = torch.full((len(rows), 1), token)
        torch.testing.assert_close(cached.advance(tokens), uncached.advance(tokens), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("without", ["encoder_fusion", "decoder_fusion"])
def test_the_topics_alone_change_the_output_through_either_gate(bart, without):
    rows, others = ([row | {"bag_counts": bag} for row in random_rows(8)] for bag in ([9, 0, 0, 0], [0, 9, 0, 0]))
    opened, closed = (abstractor(bart, bias, **{without: "none"}) for bias in (9, CLOSED))
    for model in (opened, closed):  # Word k then stands for topic k.
        for layer in (model.topic_model.encoder[0], model.topic_model.mean):
            torch.nn.init.eye_(layer.weight).data *= 5
    assert opened.generate(rows) != opened.generate(others)
    assert closed.generate(rows) == closed.generate(others)


@pytest.mark.parametrize("fusion", ["gated", "concat"])
def test_an_untrained_model_has_the_loss_of_its_backbone(backbone, fusion):
    model, rows = abstractor(backbone, encoder_fusion=fusion, decoder_fusion=fusion), random_rows(4)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(backbone)
    expected = sum(
        theirs(torch.from_numpy(row["source_ids"])[None], labels=torch.from_numpy(row["target_ids"])[None]).loss
        * len(row["target_ids"])
        for row in rows
    )
    terms = model.supervised_terms(rows, topic_weight=0.75)
    torch.testing.assert_close(terms["task"].total, expected, rtol=1e-4, atol=0)
    assert terms["task"].count == terms["topic"].count == sum(len(row["target_ids"]) for row in rows)
    assert (terms["task"].weight, terms["topic"].weight) == (1, 0.75)


def test_label_smoothing_is_for_training_only(bart):
    plain, smoothed, rows = abstractor(bart), abstractor(bart, label_smoothing=0.25), random_rows(1)
    loss = plain.supervised_terms(rows, 0)["task"].total
    assert smoothed.supervised_terms(rows, 0)["task"].total == loss
    states, _ = plain.decode(plain.encode(rows)[0], torch.from_numpy(rows[0]["target_ids"])[None])
    uniform = -plain.backbone.logits(states).log_softmax(-1).mean(-1).sum()
    smoothed.train().topic_model.eval()
    torch.testing.assert_close(smoothed.supervised_terms(rows, 0)["task"].total, 0.75 * loss + 0.25 * uniform)
