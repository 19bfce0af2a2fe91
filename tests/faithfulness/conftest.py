import pytest
import torch
import transformers

from summkit.metrics import entailment
from summkit.text.evidence import content_stems

WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] . the a ferry pump stop ##ped failed crews on monday new one".split()


@pytest.fixture(scope="session")
def classifier(tmp_path_factory):
    """A tiny random BERT with the labels of entailment."""
    folder = tmp_path_factory.mktemp("classifier")
    transformers.BertTokenizer(vocab={word: n for n, word in enumerate(WORDS)}, model_max_length=32).save_pretrained(
        folder
    )
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    labels = dict(enumerate(["CONTRADICTION", "ENTAILMENT", "NEUTRAL"]))
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(WORDS), id2label=labels, initializer_range=0.5, **sizes)
    transformers.BertForSequenceClassification(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def judged(monkeypatch):
    """The pairs that a stand-in is given. To it, a claim follows if the premise has all of its content words."""
    pairs = []

    def judge(new):
        pairs.extend(new)
        return [0.95 if content_stems(claim) <= content_stems(premise) else 0.05 for premise, claim in new]

    monkeypatch.setattr(entailment, "load_entailment", lambda *_: judge)
    return pairs
