"""Made-up documents of the size of news articles, for a machine that has no corpus."""

import json
from itertools import product
from pathlib import Path

import numpy as np

_SYLLABLES = [first + second for first, second in product("bdfgklmnprtvz", "aeiou")]
WORDS = ["".join(each) for each in product(_SYLLABLES[:32], repeat=3)][:30_000]
"""The commonest first."""
CUE = "notably"
_THEMES = 20
_COMMON_WORDS = 100
_HELD_OUT = 64


def write_news(folder: Path, documents: int) -> Path:
    """Words follow Zipf's law, with a theme for each document. Its summary shortens the sentences that have the cue."""
    generator = np.random.default_rng(0)
    shares = np.cumsum(1 / np.arange(1, len(WORDS) + 1))
    themes = [[*WORDS[:_COMMON_WORDS], *generator.permutation(WORDS[_COMMON_WORDS:]).tolist()] for _ in range(_THEMES)]

    def row() -> str:
        words, count = themes[generator.integers(_THEMES)], generator.integers(15, 50)
        ranks = (shares.searchsorted(generator.random(size) * shares[-1]) for size in generator.integers(8, 36, count))
        sentences = [[words[rank] for rank in each] for each in ranks]
        chosen = sorted(generator.choice(count, generator.integers(3, 5), replace=False))
        for number in chosen:
            sentences[number][0] = CUE
        summary = "\n".join(" ".join([*sentences[number][:14], "."]) for number in chosen)
        return json.dumps({"document": "\n".join(" ".join([*each, "."]) for each in sentences), "summary": summary})

    folder.mkdir(parents=True)
    held_out = min(_HELD_OUT, documents // 8)
    for split, size in {"train": documents, "validation": held_out, "test": held_out}.items():
        (folder / f"{split}.jsonl").write_text("".join(row() + "\n" for _ in range(size)))
    return folder
