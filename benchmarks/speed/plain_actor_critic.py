"""Actor-critic one document at a time, with rewards in plain Python, and one update for a batch."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor

from benchmarks.speed.plain_extractor import PlainExtractor, read, topic_loss
from summkit.data.featurizer import Features


def actor_critic_loss(plain: PlainExtractor, stage: Any, rows: Sequence[Features]) -> Tensor:
    """`stage` gives the critic and the settings. There is one rollout a document."""
    topics = plain.model.topic_model.read(rows, plain.device)
    taken, entropies, values, returns = [], [], [], []
    for row, mixture in zip(rows, topics.topics.mixture, strict=True):
        (states,) = plain.encode([row], mixture[None])
        picks: list[int] = []
        for log_probs in plain.point(states, picks):
            action = int(torch.multinomial(log_probs.exp(), 1) if stage.sample else log_probs.argmax())
            taken.append(log_probs[action])
            entropies.append(-(log_probs.exp() * log_probs).sum())
            if action == len(states):
                break
            picks.append(action)
        values += [stage.critic.value(query)[0, 0] for query in read(stage.critic.reader, states, picks)]
        earned = rewards(row, picks, stage.reward)
        returns += reversed(list(accumulate(reversed(earned), lambda later, now: now + stage.discount * later)))
    targets = torch.tensor(returns, device=plain.device)
    advantages = (targets - targets.mean()) / (targets.std(correction=0) + 1e-6) - torch.stack(values)
    policy = -(advantages.detach() * torch.stack(taken)).mean()
    value, entropy = advantages.square().mean(), torch.stack(entropies).mean()
    return policy + stage.value_weight * value - stage.entropy_weight * entropy + topic_loss(topics)


def rewards(row: Features, picks: list[int], settings: Any) -> list[float]:
    source, summary = _sentences(row, "stem"), _sentences(row, "summary_stem")
    earned = [0.0] * (len(picks) + 1)
    for step, (pick, reference) in enumerate(zip(picks, summary, strict=False)):
        earned[step] = 2 * _longest_common(source[pick], reference) / (len(source[pick]) + len(reference))
    wanted, found, paid = Counter(row["summary_stems"].tolist()), Counter[int](), 0.0
    for step, pick in enumerate(picks):
        found.update(source[pick])
        worth = settings.stop_weight * 2 * (found & wanted).total() / max(found.total() + wanted.total(), 1)
        earned[step if settings.instalments else -1] += worth - paid
        paid = worth
    return earned


def _sentences(row: Features, name: str) -> list[list[int]]:
    stems, edges = row[f"{name}s"].tolist(), accumulate(row[f"{name}_lengths"].tolist(), initial=0)
    return [stems[start:end] for start, end in pairwise(edges)]


def _longest_common(first: list[int], second: list[int]) -> int:
    above = [0] * (len(second) + 1)
    for word in first:
        lengths = [0]
        for column, other in enumerate(second):
            lengths.append(above[column] + 1 if word == other else max(above[column + 1], lengths[column]))
        above = lengths
    return above[-1]
