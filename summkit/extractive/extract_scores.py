"""ROUGE of sampled extracts, on the device. The host only makes tables of each sentence, before any is picked."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from summkit.data.featurizer import Features
from summkit.data.shard import Sentences
from summkit.extractive.methods.grams import gram_keys
from summkit.extractive.stems import Stems, count_actions, rouge_l_table
from summkit.runtime.devices.collating import collated, padded


def running_rouge(rows: Sequence[Features], extracts: Tensor, order: int) -> Tensor:
    """(batch, rollouts, steps): the F1 in n-grams of that order, of the picks up to each step."""
    counts, sizes, wanted, reference_sizes = collated(_gram_counts, rows, extracts.device, order)
    documents = torch.arange(len(rows), device=extracts.device)[:, None, None]
    hits = counts[documents, extracts].cumsum(2).minimum(wanted[:, None, None]).sum(-1)
    both = sizes[documents, extracts].cumsum(2) + reference_sizes[:, None, None]
    return 2 * hits.double() / both.clamp(min=1)


def stepwise_rouge_l(rows: Sequence[Features], extracts: Tensor) -> Tensor:
    """(batch, rollouts, steps): each pick's F1 against the reference sentence of the same number, if there is one."""
    table = collated(_rouge_l_tables, rows, extracts.device)
    documents = torch.arange(len(rows), device=extracts.device)[:, None, None]
    steps = torch.arange(extracts.shape[2], device=extracts.device).clamp(max=table.shape[1] - 1)
    return table[documents, steps, extracts]


def _gram_counts(rows: Sequence[Features], order: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """How often each action has each of the reference's n-grams, and how many it has in all. Then the reference's."""
    whole = (Sentences(row["summary_stems"], np.array([len(row["summary_stems"])])) for row in rows)
    references = [np.unique(gram_keys(each, order)[0], return_counts=True) for each in whole]
    wanted, _ = padded([np.append(counts, 0) for _, counts in references], 0)
    counts = np.zeros((len(rows), count_actions(rows), wanted.shape[1]), dtype=np.int32)
    sizes = np.zeros(counts.shape[:2], dtype=np.int32)
    for row, (known, _), table, size in zip(rows, references, counts, sizes, strict=True):
        keys, _, sentences = gram_keys(Stems.source(row), order)
        columns = np.searchsorted(known, keys)
        found = np.append(known, -1)[columns] == keys
        np.add.at(table, (sentences[found], columns[found]), 1)
        size[:] = np.bincount(sentences, minlength=len(size))
    return torch.from_numpy(counts), torch.from_numpy(sizes), wanted, wanted.sum(1)


def _rouge_l_tables(rows: Sequence[Features]) -> Tensor:
    """(batch, reference sentences + 1, actions). The last row is for every step past the reference's end."""
    tables = np.zeros((len(rows), max(len(row["summary_stem_lengths"]) for row in rows) + 1, count_actions(rows)))
    for row, table in zip(rows, tables, strict=True):
        scores = rouge_l_table(Stems.source(row), Stems.summary(row), "f1")
        table[: scores.shape[0], : scores.shape[1]] = scores
    return torch.from_numpy(tables)
