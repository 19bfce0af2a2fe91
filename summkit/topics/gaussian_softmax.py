"""The Gaussian-softmax neural topic model (Miao, Grefenstette and Blunsom 2017)."""

from torch import Tensor

from summkit.topics.base import TopicModel, Topics
from summkit.topics.embedded import Embedded


@TopicModel.register("gsm")
class GaussianSoftmax(Embedded):
    """The extractor's: each word comes from one topic, and the mixture is the softmax of a Gaussian draw."""

    def decode(self, latent: Tensor) -> tuple[Topics, Tensor]:
        mixture, topic_words = self.to_mixture(latent).softmax(1), self.word_logits().softmax(1)
        return Topics(mixture, topic_words), (mixture @ topic_words + 1e-12).log()
