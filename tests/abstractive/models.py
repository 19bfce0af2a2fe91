"""Tiny abstractors, with weights large enough that their output depends on every part."""

import numpy as np
import torch

from summkit.config.validation import resolve
from summkit.summarizer import Summarizer
from summkit.summarizer.models.assets import Assets
from summkit.testing import write_tiny_backbone

WORDS = ["ferry", "apple", "engine", "tide"]


def write_lively_backbone(folder, family, **settings):
    scale = {"initializer_factor": 3.0} if family == "t5" else {"init_std": 0.5}
    return write_tiny_backbone(folder, family, **scale, **settings)


def abstractor(backbone, gate_bias=0.0, **options):
    torch.manual_seed(0)
    fusion = {"type": "gated", "start": "random", "gate_bias": gate_bias}
    config = {
        "type": "abstractive",
        "backbone": str(backbone),
        "max_source_tokens": 48,
        "topic_model": {"type": "flow", "topics": 3, "hidden_size": 8},
        "encoder_fusion": fusion,
        "decoder_fusion": fusion,
        "generation": {"max_tokens": 16},
    }
    model = resolve(Summarizer, config | options).build(Assets({"topics": WORDS}))
    model.initialize(None)
    return model.eval()


def random_rows(count, seed=0):
    generator = np.random.default_rng(seed)
    return [
        {
            "source_ids": np.append(generator.integers(4, 36, generator.integers(12, 40)), 2),
            "target_ids": np.append(generator.integers(4, 36, generator.integers(1, 9)), 2),
            "bag_words": np.arange(len(WORDS)),
            "bag_counts": generator.integers(0, 9, len(WORDS)),
        }
        for _ in range(count)
    ]
