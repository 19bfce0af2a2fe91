import shutil
from pathlib import Path

import pytest
import torch
import transformers
from huggingface_hub import get_hf_file_metadata, hf_hub_url

import summkit
from summkit.config.validation import resolve
from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.extractive.sentence_encoders import SentenceEncoder
from summkit.runtime.errors import SummkitError
from summkit.summarizer.models.assets import Assets
from summkit.testing import check_component, write_tiny_backbone
from summkit.text import Candidates
from summkit.text.splitting.rules import RuleSplitter
from summkit.training.group import Group
from summkit.training.reading import load_experiment
from summkit.training.stages import Step
from summkit.training.update import Updater
from tests.helpers import DOC, SENTENCES, tiny_setup

MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = {"type": "cnn", "filters": 4}


@pytest.fixture
def bert(tmp_path):
    folder = write_tiny_backbone(tmp_path / "bert")  # For its tokenizer.
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=64, **sizes)).save_pretrained(folder)
    return str(folder)


def choosing(checkpoint, **options):
    return {"model.sentence_encoder": {"type": "pretrained", "checkpoint": checkpoint, "words": WORDS, **options}}


@pytest.mark.parametrize("fine_tune", [False, True])
def test_it_passes_the_harness(bert, fine_tune):
    check_component("sentence_encoder", "pretrained", checkpoint=bert, words=WORDS, fine_tune=fine_tune)


def test_workers_must_see_a_local_checkpoint(bert, experiment):
    assert load_experiment(experiment, overrides=choosing(bert)).build().folders()[1:] == [Path(bert)]


def test_an_archive_needs_no_checkpoint(bert, experiment):
    run = summkit.train(experiment, overrides=choosing(bert) | {"stages.actor_critic": None, "final_split": None})
    before = summkit.load(run).summarize(DOC)
    shutil.rmtree(bert)
    assert summkit.load(run).summarize(DOC) == before


@pytest.mark.parametrize(("fine_tune", "expected"), [(False, 0), (True, 1e-5)])
def test_fine_tuning_has_its_own_rate(bert, planted, fine_tune, expected):
    setup = tiny_setup(planted, choosing(bert, fine_tune=fine_tune, rate_scale=0.01))
    stage, encoder = setup.stages["supervised"], setup.model.sentence_encoder
    watched = [encoder.network.encoder.layer[0].output.dense.weight, encoder.project.weight]
    before = [weights.detach().clone() for weights in watched]
    dataset = setup.corpus.dataset("train", stage.featurizers())
    updater = Updater(stage)
    updater.update(updater.collate([dataset[row] for row in range(8)]), Step(Group(), 0), 1)
    # Adam's first step moves each weight by its rate.
    moves = [float((new.detach() - old).abs().max()) for new, old in zip(watched, before, strict=True)]
    assert moves == pytest.approx([expected, 1e-3], rel=0.02)


def test_a_limit_past_the_checkpoints_is_named(bert, planted):
    with pytest.raises(SummkitError, match="at most 510"):
        tiny_setup(planted, choosing(bert, max_tokens=600))


def test_minilm_gives_the_vectors_of_its_model_card():
    try:  # Asked once, because transformers would try for minutes.
        get_hf_file_metadata(hf_hub_url(MINI_LM, "config.json"), timeout=5)
    except Exception:
        pytest.skip("needs the Hugging Face Hub")
    encoder = resolve(SentenceEncoder, "pretrained").build(8)
    encoder.attach(Assets())
    encoder.initialize()
    (row,) = featurize(Shard.tokenize([Candidates.split(DOC, RuleSplitter())]), encoder.featurizers(60))

    tokenizer, network = (
        each.from_pretrained(MINI_LM) for each in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    with torch.no_grad():
        means = [network(**tokenizer(each, return_tensors="pt")).last_hidden_state[0].mean(0) for each in SENTENCES]
    expected = torch.cat([mean / mean.square().mean().sqrt() for mean in means])
    assert row["sentence_vectors"] == pytest.approx(expected.numpy(), abs=1e-4)
