import numpy as np
import pytest
import torch

from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.extractive.encoded import Encoded
from summkit.extractive.extractor import Classifier
from summkit.extractive.pointer import OverlapPointer
from summkit.extractive.sentence_features import Centrality, FeatureInputs, Section, TopicCloseness
from summkit.text import Candidates
from summkit.text.splitting.rules import RuleSplitter
from summkit.text.vocabulary import Vocabulary
from summkit.topics import Topics

REPEATING = ["The old pump failed.", "Crews said the old pumps failed.", "Service resumes on Friday."]


def shard(text):
    return Shard.tokenize([Candidates.split(text, RuleSplitter())])


def encoded(extractor, states):
    rows = featurize(shard(REPEATING), extractor.featurizers(60))
    return Encoded(torch.tensor(states)[None, :, None], torch.ones(1, 3, dtype=torch.bool), rows)


def test_a_section_is_known_by_its_heading():
    text = "It began well.\n\n2. Methods\n\nWe mixed it. We waited.\n\nResults\n\nIt set.\n\nMethod notes\n\nNone."
    ((buckets, headings, *_),) = Section.measure(shard(text))
    assert headings.tolist() == [False, True, False, False, True, False, True, False]
    assert buckets[0] == 0
    assert set(buckets[[1, 2, 3, 6, 7]]) == {buckets[1]} != {buckets[4]} == {buckets[5]}


def test_centrality_counts_the_content_words_that_recur():
    ((_, recurring, _, new, *_),) = Centrality.measure(shard(["The pump failed.", "The pump leaked.", "Rain fell."]))
    assert recurring.tolist() == [0.5, 0.5, 0]
    assert new.tolist() == [1, 0.5, 1]


def test_closeness_is_the_cosine_to_the_documents_mixture():
    feature = TopicCloseness(FeatureInputs(2, Vocabulary(["pump", "apple"])))
    feature.project.weight.data = torch.eye(2)
    rows = featurize(shard(["A pump.", "An apple.", "Neither."]), feature.featurizers(60))
    closeness = feature(rows, Topics(torch.tensor([[0.8, 0.2]]), torch.eye(2)))[:, 0] / 2
    assert closeness.tolist() == pytest.approx(np.array([0.8, 0.2, 0]) / np.hypot(0.8, 0.2))


@pytest.mark.parametrize(("block", "order"), [(True, [0, 2, 1]), (False, [0, 1, 2])])
def test_the_classifier_blocks_repeated_trigrams(block, order):
    classifier = Classifier(1, block_trigrams=block)
    classifier.score = torch.nn.Identity()
    (ranking,) = classifier.rank(encoded(classifier, [2.0, 1.0, 0.0]))
    assert (ranking.order, ranking.count) == (order, 2)


def test_the_overlap_pointer_sees_what_a_pick_repeats():
    pointer = OverlapPointer(1)
    pointer.weigh = torch.nn.Linear(5, 1, bias=False)
    pointer.weigh.weight.data = torch.eye(5)[:1]
    after_the_first = pointer.bonus(encoded(pointer, [0.0] * 3))(torch.tensor([[[[True, False, False, False]]]]))
    assert (after_the_first / 4).expm1().flatten().tolist() == pytest.approx([0, 4 / 6, 0, 0])
