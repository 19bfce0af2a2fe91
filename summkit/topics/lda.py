"""Latent Dirichlet allocation (Blei, Ng and Jordan 2003)."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.distributions import Dirichlet, kl_divergence
from torch.nn import functional

from summkit.config import Count, Positive
from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, TopicOutput
from summkit.topics.classical import Classical, Sample, infer_shapes


@TopicModel.register("lda")
class Lda(Classical):
    """LDA, fitted by gensim and frozen. `alpha` is by default 1 / topics."""

    word_shapes: Tensor
    """(topics, vocabulary): the parameters of each topic's Dirichlet posterior."""

    def __init__(self, assets: Assets, *, passes: Count = 3, alpha: Positive | None = None, **common: Any) -> None:
        super().__init__(assets, **common)
        self.passes = passes
        self.alpha = alpha or 1 / self.topics
        self.register_buffer("word_shapes", torch.ones(self.topics, len(self.vocabulary)))

    def fit_settings(self) -> Any:
        return [self.passes, self.alpha]

    def fit(self, sample: Sample) -> None:
        from gensim.models import LdaModel

        model = LdaModel(
            sample,
            self.topics,
            dict(enumerate(self.vocabulary.words)),
            alpha=self.alpha,
            passes=self.passes,
            chunksize=int(np.clip(len(sample) // 10, 8, 2000)),  # Ten updates a pass, also on a small corpus.
            eval_every=None,
            random_state=sample.seed,
        )
        self.word_shapes.copy_(torch.from_numpy(model.state.get_lambda()))

    def forward(self, bags: Tensor) -> TopicOutput:
        totals = self.word_shapes.sum(1, keepdim=True)
        shapes = infer_shapes(bags, (self.word_shapes.digamma() - totals.digamma()).exp(), self.alpha)
        # Checking their arguments would make the host wait for a GPU.
        kl = kl_divergence(
            *(Dirichlet(each, validate_args=False) for each in (shapes, torch.full_like(shapes, self.alpha)))
        )
        return self.output(bags, functional.normalize(shapes, p=1, dim=1), self.word_shapes / totals, kl)
