"""The topic-aware extractor (Song and Jing), and rnn-ext (Chen and Bansal) as its special case."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn

from summkit.config import Count, Fraction, Spec
from summkit.config.registry import is_built_in
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.data.word_vectors import Word2Vec
from summkit.extractive.document_encoders import DocumentEncoder
from summkit.extractive.encoded import Encoded, mean_state
from summkit.extractive.extractor import STOP, Extractor
from summkit.extractive.labels import Labels
from summkit.extractive.long_documents import MOST_AUTO_SENTENCES, describe_cuts, joined, usual_sentences, with_unread
from summkit.extractive.requests import FocusMatches, FocusReader, TopicReader
from summkit.extractive.reranker import Reranker, RerankerInputs
from summkit.extractive.sentence_batch import NO_WORDS, PADDING, SentenceBatch, WordIds, commonest_words
from summkit.extractive.sentence_encoders import SentenceEncoder
from summkit.extractive.sentence_features import FeatureInputs, SentenceFeature
from summkit.fusion import Fused, Fusion, FusionSizes
from summkit.fusion.base import fusion_terms
from summkit.runtime.devices.collating import collated, padded, padded_batches, real_places
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.queries import Focused
from summkit.summarizer.narrowing import most_relevant
from summkit.summarizer.ranking import Ranking, RankingSummarizer
from summkit.summarizer.terms import Terms
from summkit.text import Candidates
from summkit.text.document import MAX_CHARACTERS
from summkit.text.vocabulary import Vocabulary
from summkit.topics import TopicModel
from summkit.topics.sentences import ContentWords
from summkit.topics.steerable import Steerable


@Summarizer.register("extractive")
class NeuralExtractive(RankingSummarizer, Steerable):
    """Encodes sentences, then the document, mixes in its topics, and lets an extractor choose."""

    honours = frozenset({"focus", "sources", "topic"})
    window = 512

    def __init__(
        self,
        assets: Assets,
        *,
        max_sentences: Count | Literal["auto"] = 60,
        max_sentence_tokens: Count = 100,
        vocabulary_size: Count = 30_000,
        min_word_count: Count = 2,
        embedding_size: Count = 128,
        word2vec: Spec[Word2Vec] | None = Spec(),
        sentence_encoder: Spec[SentenceEncoder] = Spec("cnn_mean"),
        features: list[Spec[SentenceFeature]] | None = None,
        document_encoder: Spec[DocumentEncoder] = Spec("bilstm"),
        topic_model: Spec[TopicModel] | None = None,
        fusion: Spec[Fusion] = Spec("none"),
        extractor: Spec[Extractor] = Spec("pointer"),
        reranker: Spec[Reranker] | None = None,
        labels: Spec[Labels] = Spec("recall"),
        dropout: Fraction = 0.0,
        readable: bool = False,
        **common: Any,
    ) -> None:
        super().__init__(assets, **common)
        self._is_limited = max_sentences != "auto"  # A size that was measured on the data bounds only training.
        if max_sentences == "auto":
            max_sentences = int(assets.measured("max_sentences", usual_sentences))
        self.max_sentences = max_sentences
        self.max_sentence_tokens = max_sentence_tokens
        self.traits = replace(self.traits, readable=readable)
        self.labels = labels
        self.word2vec, self.embedding, self.vocabulary = None, None, Vocabulary(NO_WORDS)
        if sentence_encoder.cls.reads_words or reranker:
            self.word2vec = word2vec.build() if word2vec else None
            self.vocabulary = assets.vocabulary(
                "words", lambda corpus: commonest_words(corpus, vocabulary_size, min_word_count)
            )
            self.embedding = nn.Embedding(len(self.vocabulary), embedding_size, padding_idx=PADDING)
            self.embedding.weight.data *= 0.2  # The scale of word2vec's vectors.
        self.dropout = nn.Dropout(dropout)
        self.sentence_encoder = sentence_encoder.build(embedding_size)
        self.sentence_encoder.reads_focus = self.reads_focus
        self.sentence_encoder.attach(assets)
        self.document_encoder = document_encoder.build(self.sentence_encoder.output_size)
        self.hidden_size = self.document_encoder.output_size
        self.fusion = None
        if topic_model:
            self.topic_model = topic_model.build(assets)
            words = len(self.topic_model.vocabulary)
            self.fusion = fusion.build(FusionSizes(self.hidden_size, self.topic_model.topics, words, contexts=1))
        self.extractor = extractor.build(self.hidden_size)
        inputs = FeatureInputs(self.sentence_encoder.output_size, self.topic_model.vocabulary if topic_model else None)
        self.features: Any = nn.ModuleList(feature.build(inputs) for feature in features or ())
        self.reranker = None
        if reranker and self.embedding:
            self.reranker = reranker.build(RerankerInputs(self.vocabulary, self.embedding, self.hidden_size))
        self.topic_reader = TopicReader(inputs.output_size) if self.steered_share else None
        self.focus_reader = FocusReader(inputs.output_size) if self.reads_focus else None

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from super().check(options)
        if options["topic_model"] is None and options["fusion"].type != "none":
            yield f"the fusion '{options['fusion'].type}' needs a topic_model, such as 'gsm'."
        for feature in options["features"] or ():
            if feature.cls.needs_topics and options["topic_model"] is None:
                yield f"the feature '{feature.type}' needs a topic_model, such as 'gsm'."

    @torch.no_grad()
    def initialize(self, corpus: Corpus) -> None:
        if self.word2vec and self.embedding:
            vectors = self.word2vec.vectors(corpus, self.vocabulary, self.embedding.embedding_dim)
            self.embedding.weight.copy_(torch.from_numpy(vectors))
        self.sentence_encoder.initialize()
        if self.reranker:
            self.reranker.initialize(corpus)

    def rate_scales(self) -> dict[nn.Parameter, float]:
        return self.sentence_encoder.rate_scales()

    def describe_cuts(self, corpus: Corpus) -> Iterator[str]:
        max_tokens = self.max_sentence_tokens if self.embedding else MAX_CHARACTERS
        return describe_cuts(corpus, self.max_sentences, max_tokens, self.extractor.max_picks)

    def input_featurizers(self, training: bool = True) -> list[Featurizer]:
        """Return the featurizers of what `encode` reads. Only training cuts long sentences, to bound its cost."""
        most = self.max_sentences if training else self._sentences_at_once
        words = WordIds(self.vocabulary, most, self.max_sentence_tokens if training else None)
        readers = [self.sentence_encoder, *self.features, self.extractor, *filter(None, [self.reranker])]
        asked = {each.name: each for reader in readers for each in reader.featurizers(most)}
        if self.focus_reader:
            asked["focus"] = FocusMatches(most)
        if self.topic_reader:
            asked["content_words"] = ContentWords(self.topic_model.vocabulary, most)
        return [words, *([self.topic_model.bags] if self.topic_model else []), *asked.values()]

    def featurizers(self) -> list[Featurizer]:
        return self._with_joined([*self.input_featurizers(), self.labels.build(self.max_sentences)])

    def focused(self, featurizers: list[Featurizer]) -> list[Featurizer]:
        return [Focused(featurizers, partial(most_relevant, count=self.max_sentences), self.max_sentences)]

    def encode(self, rows: Sequence[Features]) -> Encoded:
        device = self.hardware.device
        batch = SentenceBatch.collate(rows, device)
        words = self.dropout(self.embedding(batch.words)) if self.embedding else None
        sentences = self.dropout(self.sentence_encoder(words, batch))
        output = self.topic_model.read(rows, device) if self.topic_model else None
        if self.focus_reader:
            sentences = sentences + self.focus_reader(sentences, rows)
        if self.topic_reader:
            sentences = sentences + self.topic_reader(sentences, rows, self.topic_model)
        for feature in self.features:
            sentences = sentences + feature(rows, output and output.topics)

        mask, places = collated(real_places, rows, device, "sentence_lengths")
        spread = sentences.new_zeros(mask.numel(), sentences.shape[1]).index_copy(0, places, sentences)
        states = self.dropout(self.document_encoder(spread.view(*mask.shape, -1), mask))
        if self.fusion is None or output is None:
            return Encoded(states, mask, rows)

        context = mean_state(states, mask)[:, None]
        fused = Fused(states, self.fusion(states, output.topics, context), mask, output.topics, context)
        return Encoded(fused.after, mask, rows, output, fusion_terms(self.fusion, fused))

    def side_terms(self, encoded: Encoded, topic_weight: float) -> Terms:
        """Return the terms of the parts that train beside the extractor in every stage."""
        return encoded.topic_terms(topic_weight) | (self.reranker.terms(encoded) if self.reranker else {})

    def supervised_terms(self, rows: Sequence[Features], topic_weight: float) -> Terms:
        return self._supervised_terms(self.encode(self._steered(rows)), topic_weight)

    def _supervised_terms(self, encoded: Encoded, topic_weight: float) -> Terms:
        labels = collated(_padded_labels, encoded.rows, self.hardware.device, self.extractor.max_picks)
        return {"task": self.extractor.loss(encoded, labels), **self.side_terms(encoded, topic_weight)}

    def can_be_audited(self) -> bool:
        """Allow it without plugins, which are promised rows without references, and without learned requests."""
        return self._is_built_in() and not (self.steered_share or self.focus_reader)

    def processes(self) -> int:
        """Ask for a process on each core, since half of its time is Python's, which threads don't share."""
        return torch.get_num_threads() if self.hardware.device.type == "cpu" and self._is_built_in() else 1

    def _is_built_in(self) -> bool:
        return is_built_in(*self.modules(), self.splitter) and not self.parts

    def read_everything(self) -> None:
        self.max_sentences = MAX_CHARACTERS

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        """Keep as many sentences as it can read, if it has learned to follow this kind of request."""
        chosen = super().narrow(candidates, length)
        if candidates.request.given.keys() <= self.traits.learned and 2 * len(chosen.spans) < self.max_sentences:
            return most_relevant(candidates, self.max_sentences)
        return chosen

    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        parts = list(map(self._parts, documents))
        rankings = iter(self._rank_parts(list(chain.from_iterable(parts)), length))
        return [joined(list(islice(rankings, len(each)))) for each in parts]

    @property
    def _sentences_at_once(self) -> int:
        return self.max_sentences if self._is_limited else max(self.max_sentences, MOST_AUTO_SENTENCES)

    def _parts(self, document: Candidates) -> Sequence[Candidates]:
        """Divide a book or a request's passages into parts. Any other text is ranked better in one pass."""
        if not document.outline:
            return [document]
        if document.is_book or document.relevance is not None:
            return document.parts(self.max_sentences)
        return [document] if self._is_limited else document.parts(self._sentences_at_once)

    def _rank_parts(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        unlabelled = [each.but(references=()) if any(each.references) else each for each in documents]
        featurizers = self.input_featurizers(training=False)
        # Validation may ask for the loss of this same pass, for which the rows need labels.
        losses = self.audit.terms if self.audit and self.audit.takes_loss else None
        if losses is not None:
            featurizers.append(self.labels.build(self.max_sentences))
        read, featurize = unlabelled if losses is None else documents, partial(self.featurized, featurizers=featurizers)
        rows = self.audit.rows(read, featurize) if self.audit else featurize(read)
        rankings: dict[int, Ranking] = {}
        with self.inference():
            for group in padded_batches([len(row["sentence_lengths"]) for row in rows], budget=4096):
                encoded = self.encode([rows[index] for index in group])
                if losses is not None:
                    losses.append(self._supervised_terms(encoded, topic_weight=0))
                ranked = self.extractor.rank(encoded)
                if self.reranker:
                    ranked = self.reranker.rerank(encoded, ranked, [unlabelled[index] for index in group], length)
                rankings.update(zip(group, ranked, strict=True))
        return [with_unread(rankings[index], len(document.spans)) for index, document in enumerate(documents)]


def _padded_labels(rows: Sequence[Features], most: int) -> Tensor:
    return padded([np.append(row["labels"][:most], STOP) for row in rows], STOP)[0]
