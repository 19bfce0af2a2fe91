"""Advantage actor-critic training of the extractor (Chen and Bansal 2018)."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from summkit.config import Count, Fraction, NonNegative, Positive, Spec
from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.extractor import Policy, live_steps, taken
from summkit.extractive.model import NeuralExtractive
from summkit.extractive.pointer import Critic
from summkit.extractive.rewards import Reward, rewards_of
from summkit.summarizer.terms import Term, Terms
from summkit.training.group import Group
from summkit.training.optimizers import Optimizer
from summkit.training.stages.base import Stage, Step


@Stage.register("actor_critic")
class ActorCritic(Stage):
    """Samples extracts, and moves the extractor toward those that earn more than a critic expected.

    With `critic_size` null, the only baseline is the mean of the document's other rollouts.
    """

    model: NeuralExtractive

    def __init__(
        self,
        model: NeuralExtractive,
        *,
        reward: Spec[Reward] = Spec("stepwise"),
        discount: Fraction = 0.95,
        rollouts: Count = 1,
        sample: bool = True,
        critic_size: Count | None = 256,
        value_weight: NonNegative = 0.5,
        entropy_weight: NonNegative = 0.0,
        topic_weight: NonNegative = 1.0,
        order: int = 30,
        epoch_range: tuple[Positive, Positive] = (1, 10),
        optimizer: Spec[Optimizer] = Spec("adam", lr=1e-4),
        **common: Any,
    ) -> None:
        super().__init__(model, order=order, epoch_range=epoch_range, optimizer=optimizer, **common)
        self.critic = Critic(model.hidden_size, critic_size) if critic_size else None
        self.reward = reward.build()
        self.reward.attach(model)
        self.discount = discount
        self.rollouts = rollouts
        self.sample = sample
        self.value_weight = value_weight
        self.entropy_weight = entropy_weight
        self.topic_weight = topic_weight

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from super().check(options)
        if options["critic_size"] is None and options["rollouts"] < 2:
            yield "without a critic, rollouts must be at least 2, as each is judged against the others."

    @classmethod
    def check_model(cls, model: Spec[Any], options: Mapping[str, Any]) -> Iterator[str]:
        if not (issubclass(model.cls, NeuralExtractive) and issubclass(model.options["extractor"].cls, Policy)):
            yield "actor-critic needs an extractor that picks step by step, such as 'pointer'."
        reward = options.get("reward")
        if reward and reward.cls.model_type not in (None, model.type):
            yield f"the reward '{reward.type}' needs a model of type '{reward.cls.model_type}'."

    def featurizers(self) -> list[Featurizer]:
        return [*super().featurizers(), *self.reward.featurizers(self.model.max_sentences)]

    def terms(self, rows: Sequence[Features], step: Step) -> Terms:
        policy = self.model.extractor
        assert isinstance(policy, Policy)
        encoded = self.model.encode(rows)
        extracts = policy.roll_out(encoded, self.rollouts, self.sample)
        live = live_steps(extracts)
        rewards = rewards_of(self.reward, rows, extracts)
        returns = standardised(discounted(rewards, self.discount), live, step.group)

        log_probs = policy.log_probs(encoded, extracts)
        advantages = (returns - self.critic(encoded.states, encoded.mask, extracts)) * live if self.critic else returns
        entropy = -(log_probs.exp() * log_probs).sum(-1) * live
        steps, count = live.sum(), len(rows) * self.rollouts
        credit = against_siblings(advantages.detach(), live) if self.critic else against_whole_siblings(returns, live)
        terms = {
            "policy": Term(-(credit * taken(log_probs, extracts)).sum(), steps, weight=1),
            "entropy": Term(entropy.sum(), steps, -self.entropy_weight),
            "reward": Term(rewards.sum(), count),
            "sentences": Term(steps - count, count),
        }
        if self.critic:
            terms["value"] = Term(advantages.square().sum(), steps, self.value_weight)
            # The returns have variance 1, so this is the share of it that the critic accounts for.
            terms["explained_variance"] = Term(steps - advantages.square().sum(), steps)
        return terms | self.model.side_terms(encoded, self.topic_weight)


def discounted(rewards: Tensor, discount: float) -> Tensor:
    """Compute R_t = r_t + discount · R_{t+1}, along the last dimension."""
    steps = torch.arange(rewards.shape[-1], device=rewards.device)
    ahead = steps - steps[:, None]
    return (rewards[..., None, :] * torch.where(ahead >= 0, discount ** ahead.clamp(min=0), 0)).sum(-1)


def against_siblings(advantages: Tensor, live: Tensor) -> Tensor:
    """Subtract the mean advantage of the document's other rollouts at the same step, where there are any.

    That removes what the critic can't know, such as how well this document's summary can be matched at all.
    The others are independent of this rollout's action, so the gradient stays unbiased.
    """
    others = (live.sum(1, keepdim=True) - 1).clamp(min=1)
    return (advantages - (advantages.sum(1, keepdim=True) - advantages) / others) * live


def against_whole_siblings(returns: Tensor, live: Tensor) -> Tensor:
    """Credit every step with its whole extract's return, less the mean of the document's other rollouts.

    Without a critic, later returns can't be compared, as each depends on what its own rollout picked before.
    """
    return against_siblings(returns[..., :1], live[..., :1]) * live


def standardised(returns: Tensor, live: Tensor, group: Group) -> Tensor:
    """Scale to mean 0 and variance 1 over the live steps of the whole batch, on whichever worker they are."""
    values = returns.double() * live
    count, total, squares = group.sum(torch.stack([live.sum(), values.sum(), values.square().sum()]))
    mean = total / count
    deviation = (squares / count - mean**2).clamp(min=0).sqrt()
    return ((values - mean) / (deviation + 1e-6)).float()
